// How the map's terms read on the page.

export const counted = (number, noun, plural = `${noun}s`) =>
  `${number.toLocaleString("en")} ${number === 1 ? noun : plural}`;

export const percent = (share) => `${Math.round(100 * share)}%`;

export const verb = (sign) => (sign > 0 ? "raises" : sign < 0 ? "lowers" : "affects");

/** One of raises, lowers, affects and contested: the name of a link's colour and mark. */
export const kindOf = (link) => (link.contested ? "contested" : verb(link.sign));

export const MARKS = { raises: "+", lowers: "−", affects: "?", contested: "±" };
export const CHANGE_MARKS = { higher: "▲ ", lower: "▼ " };

export const backing = (link) => (link.assumed ? "assumed" : counted(link.support, "source"));

export const joined = (...parts) => parts.filter(Boolean).join(" · ");

/** "a=b=c" gives ["a", "b=c"], or ["a=b", "c"] if it is split at the "last" sign. */
export function splitPair(text, where) {
  const at = where === "last" ? text.lastIndexOf("=") : text.indexOf("=");
  return at < 0 ? [text, ""] : [text.slice(0, at), text.slice(at + 1)];
}
