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

/** A filter's FIELD=VALUE: "a=b=c" gives ["a", "b=c"]. */
export function splitPair(text) {
  const at = text.indexOf("=");
  return at < 0 ? [text, ""] : [text.slice(0, at), text.slice(at + 1)];
}

/** NAME=VALUE for the address. Both may hold "=", so the value's are escaped. */
export const joinSetting = ([name, value]) =>
  `${name}=${value.replace(/[%=]/g, encodeURIComponent)}`;

export function splitSetting(text) {
  const at = text.lastIndexOf("=");
  if (at < 0) return [text, ""];
  return [text.slice(0, at), text.slice(at + 1).replace(/%25|%3D/g, decodeURIComponent)];
}
