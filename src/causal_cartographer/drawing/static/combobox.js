// A text box with a list of suggestions, for mouse, keyboard and screen reader.

import { fill, h } from "./dom.js";

const MOST = 12;
let made = 0;

/**
 * `suggest(text)` gives options {value, label, detail}, and `pick(option)` gets the chosen one.
 * Gives the element; its `input` property is the text box.
 */
export function combobox({ label, placeholder, value, suggest, pick }) {
  const id = `options-${++made}`;
  const list = h("ul.options", { id, role: "listbox", "aria-label": label, hidden: true });
  const input = h("input", {
    role: "combobox",
    "aria-label": label,
    "aria-controls": id,
    "aria-autocomplete": "list",
    "aria-expanded": "false",
    autocomplete: "off",
    spellcheck: "false",
    placeholder,
    value,
  });
  let options = [];
  let active = -1;
  let updated = Promise.resolve();

  function draw(shown, at) {
    [options, active] = [shown, at];
    const row = (option, number) =>
      h(
        "li",
        {
          id: `${id}-${number}`,
          role: "option",
          "aria-selected": String(number === active),
          onclick: () => choose(option),
        },
        h("span", option.label ?? option.value),
        h("small", option.detail),
      );
    fill(list, options.map(row)).hidden = !options.length;
    input.setAttribute("aria-expanded", String(!list.hidden));
    input.setAttribute("aria-activedescendant", active < 0 ? "" : `${id}-${active}`);
    list.children[active]?.scrollIntoView({ block: "nearest" });
  }

  async function update() {
    const text = input.value;
    const found = await suggest(text.trim()).catch((error) => [{ label: error.message }]);
    if (text === input.value && document.activeElement === input) draw(found, text.trim() ? 0 : -1);
  }

  function choose(option) {
    if (option.more)
      return option.more().then(
        (found) => draw(found, 0),
        (error) => draw([{ label: error.message }], -1),
      );
    if (option.value === undefined) return;
    input.value = option.value;
    draw([], -1);
    pick?.(option);
  }

  async function press(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const isOpen = !list.hidden;
    if (!(step || event.key === "Enter" || (event.key === "Escape" && isOpen))) return;
    event.preventDefault();
    await updated;
    if (event.key === "Escape") draw([], -1);
    else if (step && !isOpen) updated = update();
    else if (step)
      draw(options, (Math.max(active, -step) + step + options.length) % options.length);
    else if (options[active]) choose(options[active]);
    else input.form?.requestSubmit();
  }

  for (const type of ["input", "click"]) input.addEventListener(type, () => (updated = update()));
  input.addEventListener("keydown", press);
  input.addEventListener("blur", () => draw([], -1));
  list.addEventListener("mousedown", (event) => event.preventDefault()); // keeps the focus in the box
  list.addEventListener("click", (event) => event.preventDefault()); // or a label would reopen it
  return Object.assign(h("div.combobox", input, list), { input });
}

const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

/** The items with every word of `text` in one of their texts. The first of those is the name. */
export function matching(items, text, textsOf, most = MOST) {
  const wanted = folded(text);
  const words = wanted.split(/\s+/);
  const hasAll = (own) => words.every((word) => own.includes(word));
  const ranks = [[], [], []];
  for (const item of items) {
    item.folded ??= textsOf(item).filter(Boolean).map(folded);
    const [name] = item.folded;
    if (item.folded.some(hasAll)) ranks[name === wanted ? 0 : hasAll(name) ? 1 : 2].push(item);
  }
  return ranks.flat().slice(0, most);
}
