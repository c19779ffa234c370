// Boxes for choosing a name or a document, and the search box.

import * as atlas from "./atlas.js";
import { combobox, matching } from "./combobox.js";
import * as route from "./route.js";
import { counted, joined } from "./words.js";

const namesOf = (entry) => [entry.name, ...entry.also];

function nameOption({ name, level, worlds, also }) {
  const kind = level === "concepts" && `concept of ${also.length}`;
  return { value: name, level, detail: joined(kind, counted(worlds, "document")) };
}

/** With `concepts`, those are offered too. `favoured()` maps the names to list first to a detail. */
export function namePicker({ concepts = false, favoured = async () => new Map(), ...rest }) {
  async function suggest(text) {
    const first = await favoured();
    const all = (await atlas.names()).filter(({ level }) => concepts || level === "variables");
    const ordered = [
      ...all.filter(({ name }) => first.has(name)),
      ...all.filter(({ name }) => !first.has(name)),
    ];
    const options = matching(ordered, text, namesOf).map(nameOption);
    return options.map((option) => ({
      ...option,
      detail: first.get(option.value) ?? option.detail,
    }));
  }
  return combobox({ suggest, ...rest });
}

export function documentPicker(options) {
  async function suggest(text) {
    const latestFirst = (await atlas.documents()).toReversed();
    return matching(latestFirst, text, ({ id, title, date }) => [id, title, date]).map(
      ({ id, title, date }) => ({ value: id, label: title ?? id, detail: date }),
    );
  }
  return combobox({ suggest, ...options });
}

export function searchBox() {
  async function suggest(text) {
    if (!(await atlas.status()).variables) return [{ label: "The atlas has no variables yet." }];
    const prominentFirst = (await atlas.names()).toSorted((a, b) => b.worlds - a.worlds);
    const found = matching(prominentFirst, text, namesOf, 9).map(nameOption);
    if (atlas.isSaved || !text)
      return found.length ? found : [{ label: "No name has those words." }];
    const more = async () =>
      (await atlas.get("search", { text })).map((value) => ({
        value,
        level: "variables",
        detail: "close in meaning",
      }));
    return [...found, { label: `Search by meaning for “${text}”`, more }];
  }
  async function pick({ value, level }) {
    box.input.value = "";
    const isTop = (await atlas.topNames()).some(
      (entry) => entry.name === value && entry.level === level,
    );
    route.openName(value, isTop ? null : "variables");
  }
  const placeholder = "Search for a concept or variable   /";
  const box = combobox({ label: "Search", placeholder, suggest, pick });
  return box;
}
