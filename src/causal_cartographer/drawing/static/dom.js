// Building the page. Strings only ever become text nodes, so no name or quote is read as markup.

const SVG = "http://www.w3.org/2000/svg";

export const byId = (id) => document.getElementById(id);

/** h("p.note", {title: "..."}, "text", child). Children that are null or false are left out. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  return build(element, children);
}

export const svg = (tag, ...children) => build(document.createElementNS(SVG, tag), children);

function build(element, children) {
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null)
      element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

export const button = (label, onclick, look = "plain", attributes = {}) =>
  h(`button.${look}`, { type: "button", onclick, ...attributes }, label);

export const field = (label, control) => h("label.field", h("span", label), control);

export function checkbox(label, checked, onchange) {
  const box = h("input", { type: "checkbox", checked, onchange: () => onchange?.(box.checked) });
  return h("label.check", box, label);
}

/** `options` are [value, label] pairs. */
export function segmented(label, options, current, choose) {
  const choice = ([value, text]) =>
    button(text, () => choose(value), "segment", { "aria-pressed": String(value === current) });
  return h("div.segmented", { role: "group", "aria-label": label }, options.map(choice));
}

export function form(submit, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  return h("form", { onsubmit }, ...children);
}

export const section = (title, count, ...children) =>
  h(
    "section",
    h("h3", title, count != null && h("span.count", count.toLocaleString("en"))),
    children,
  );

export const note = (...text) => h("p.note", text);
export const tag = (text, look = "quiet") => h(`span.tag.${look}`, text);
export const waiting = (text = "Loading…") => h("p.waiting", { role: "status" }, text);

/** An error, with a way out: the names that may have been meant. */
export function failure(error, choose) {
  const offer = (name) => button(name, () => choose(name), "chip");
  const offers = choose && error.nearest?.length > 0 && h("div.row", error.nearest.map(offer));
  return h("div.failure", { role: "alert" }, h("p", error.message), offers);
}

/** A list that shows `step` items at first, and more on request. */
export function longList(items, render, step = 10) {
  const list = h("ul.list");
  const more = button("", () => grow(Math.max(step, 50)), "text");
  function grow(by) {
    const next = items.slice(list.children.length, list.children.length + by);
    list.append(...next.map((item) => h("li", render(item))));
    const left = items.length - list.children.length;
    more.textContent = `Show more (${left.toLocaleString("en")})`;
    more.hidden = left === 0;
  }
  grow(step);
  return h("div", list, more);
}

/** A box that is filled when `content` arrives. */
export function later(content, text) {
  const box = h("div", waiting(text));
  content.then(
    (children) => fill(box, children),
    (error) => fill(box, failure(error)),
  );
  return box;
}

/** Opens a modal dialog, which leaves the page when it is closed. */
export function dialog(title, look, ...children) {
  const close = button("×", () => box.close(), "icon", { "aria-label": "Close" });
  const heading = h("div.dialog-head", h("h2", title), close);
  const box = h(`dialog.${look}`, { "aria-label": title }, heading, h("div.dialog-body", children));
  box.addEventListener("close", () => box.remove());
  box.addEventListener("pointerdown", (event) => event.target === box && box.close());
  document.body.append(box);
  box.showModal();
  box.querySelector("input")?.focus();
  return box;
}
