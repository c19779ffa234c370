// The atlas as the page reads it, from the server or from an exported file.

import * as route from "./route.js";
import * as saved from "./saved.js";
import * as server from "./server.js";

export const { isSaved } = saved;
export const get = isSaved ? saved.get : server.get;

/** Fetches once for each state of the atlas and its filters. A failure is not kept. */
function kept(path) {
  let key, reply;
  return () => {
    if (key !== route.signature([])) {
      key = route.signature([]);
      reply = get(path);
      reply.catch(() => (key = null));
    }
    return reply;
  };
}

export const status = kept("status");
export const names = kept("names");
export const documents = kept("documents");

export const hasConcepts = async () => (await names())[0]?.level === "concepts";

/** The level on show: concepts, unless there are none or variables were asked for. */
export const level = async () =>
  route.get("level") !== "variables" && (await hasConcepts()) ? "concepts" : "variables";

/** The concepts, each of one variable or more. Opened at that level, their neighbours are summed up. */
export async function topNames() {
  const entries = await names();
  if (!(await hasConcepts())) return entries;
  const grouped = new Set(
    entries.flatMap((entry) => (entry.level === "concepts" ? entry.also : [])),
  );
  return entries.filter((entry) => entry.level === "concepts" || !grouped.has(entry.name));
}

/** Catches up with what another program, such as `ctg add`, has done meanwhile. */
export async function catchUp() {
  const [before, now] = await Promise.all([status(), get("status")]);
  if (JSON.stringify(before) !== JSON.stringify(now)) route.refresh();
}
