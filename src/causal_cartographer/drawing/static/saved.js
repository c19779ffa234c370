// An exported file holds the server's replies, and this answers from them.

const element = document.getElementById("saved");
const data = element && JSON.parse(element.textContent);

export const isSaved = Boolean(data);
export const startScene = data?.start;

const lookUp = (pairs, key) => pairs.find(([name]) => name === key)?.[1];

/** A concept of one variable may have another name than the variable's. */
const cardOf = (name, { names }) =>
  lookUp(names, name) ?? names.find(([, card]) => card.members.includes(name))?.[1];

function around(name, level) {
  const own = cardOf(name, level)?.name;
  return own && (lookUp(level.around, own) ?? { ...level.whole, marked: own });
}

const REPLIES = {
  status: () => data.status,
  names: () => data.names,
  documents: () => data.documents,
  document: ({ world }) => lookUp(data.texts, world),
  "map/main": (_, level) => level.main,
  "map/whole": (_, level) => level.whole,
  "map/around": ({ name }, level) => around(name, level),
  name: ({ name }, level) => cardOf(name, level),
  link: ({ cause, effect }, level) =>
    level.links.find(({ link }) => link.cause === cause && link.effect === effect),
};

export async function get(path, parameters = {}) {
  const level = data.levels[parameters.level] ?? data.levels.variables;
  const reply = REPLIES[path]?.(parameters, level);
  if (!reply) throw new Error("This file does not hold that. The search box lists what it has.");
  return reply;
}
