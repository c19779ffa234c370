// What is on show lives in the address, so Back works and any view can be shared as a link.

export const FILTERS = ["since", "until", "where", "min_support"];
const SUBJECT = ["name", "cause", "effect", "of", "via", "doc", "view"];

const listeners = [];
const current = () => new URLSearchParams(location.hash.slice(1));
let revision = 0;

export const get = (key) => current().get(key);
export const getAll = (key) => current().getAll(key);

/** A text that changes when any of these keys, the filters or the atlas do. */
export const signature = (keys) => JSON.stringify([revision, [...keys, ...FILTERS].map(getAll)]);

export const filters = () => Object.fromEntries(FILTERS.map((key) => [key, getAll(key)]));

/** Lists become repeated keys, and what is empty is left out. */
export function withValues(parameters, values) {
  for (const [key, value] of Object.entries(values)) {
    parameters.delete(key);
    for (const each of [value].flat()) if (each) parameters.append(key, each);
  }
  return parameters;
}

export function go(changes) {
  const hash = `#${withValues(current(), changes)}`;
  if (hash !== (location.hash || "#")) history.pushState(null, "", hash);
  tell({ drawn: false });
}

/** Goes to a new subject, and leaves the old one behind. */
export function open(changes) {
  go({ ...Object.fromEntries(SUBJECT.map((key) => [key, null])), ...changes });
}

export const openName = (name, level) => open({ tab: null, name, level });
export const openLink = ({ cause, effect }, level) => go({ cause, effect, of: level });

/** Writes down what the page already shows. */
export function record(changes) {
  history.replaceState(null, "", `#${withValues(current(), changes)}`);
  tell({ drawn: true });
}

/** Says that the atlas has changed, so that everything is fetched again. */
export function refresh(changes = {}) {
  revision += 1;
  history.replaceState(null, "", `#${withValues(current(), changes)}`);
  tell({ drawn: false });
}

export function onChange(listener) {
  listeners.push(listener);
}

function tell(event) {
  for (const listener of listeners) listener(event);
}

addEventListener("popstate", () => tell({ drawn: false }));
