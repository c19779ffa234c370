// An exported file holds the server's replies, and this answers from them.

const element = document.getElementById("saved");
const data = element && JSON.parse(element.textContent);

export const isSaved = Boolean(data);
export const startScene = data?.start;

const lookUp = (pairs, key) => pairs.find(([name]) => name === key)?.[1];

const REPLIES = {
  status: () => data.status,
  names: () => data.names,
  documents: () => data.documents,
  document: ({ world }) => lookUp(data.texts, world),
  "map/main": (_, level) => level.main,
  "map/whole": (_, level) => level.whole,
  "map/around": ({ name }, level) => lookUp(level.around, name) ?? { ...level.whole, marked: name },
  name: ({ name }, level) => lookUp(level.names, name),
  link: ({ cause, effect }, level) =>
    level.links.find(({ link }) => link.cause === cause && link.effect === effect),
};

export async function get(path, parameters = {}) {
  const level = data.levels[parameters.level] ?? data.levels.variables;
  const reply = REPLIES[path]?.(parameters, level);
  if (!reply) throw new Error("This file does not hold that. The search box lists what it has.");
  return reply;
}
