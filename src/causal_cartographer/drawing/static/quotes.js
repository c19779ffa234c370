// Quotes, the rows that lead to them, and the source document with the passage marked.

import * as atlas from "./atlas.js";
import { button, dialog, h, note, tag } from "./dom.js";
import * as route from "./route.js";
import { complain } from "./toast.js";
import { backing, joined, kindOf, MARKS, verb } from "./words.js";

export function signMark(link) {
  const kind = kindOf(link);
  const label = link.contested ? "sources disagree" : verb(link.sign);
  return h(`span.sign.${kind}`, { role: "img", "aria-label": label, title: label }, MARKS[kind]);
}

export const nameButton = (name, level, look = "name") =>
  button(name, () => route.openName(name, level), look);

/** One end of a link, with a button for its evidence. */
export function linkRow(link, end, level) {
  const label = `Evidence that ${link.cause} ${verb(link.sign)} ${link.effect}: ${backing(link)}`;
  const evidence = button(backing(link), () => route.openLink(link, level), "text", {
    "aria-label": label,
  });
  return h("div.line", signMark(link), nameButton(link[end], level), evidence);
}

/** `passage` has a quote and, if it is from a document, its world, title, date, start and end. */
export function quote(passage, ...tags) {
  const { world, title, date, modality } = passage;
  const source =
    world &&
    button(joined(date, title ?? world), () => read(world, passage), "text", {
      title: "Read it in the document",
    });
  return h(
    "figure.quote",
    passage.quote && h("blockquote", passage.quote),
    h("figcaption", source, modality === "expected" && tag("expected"), tags),
  );
}

export async function read(world, passage = {}) {
  const card = await atlas.get("document", { world }).catch(complain);
  if (!card) return;
  const leaveFor = (changes) => () => {
    box.close();
    route.open(changes);
  };
  const box = dialog(
    card.title ?? card.id,
    "reader",
    note(joined(card.date, card.source, card.id)),
    card.error && h("p.failure", card.error),
    card.text
      ? h("div.text", marked(card, passage))
      : note("The atlas does not hold this document's text."),
    !atlas.isSaved &&
      h(
        "div.row",
        button("Map its links", leaveFor({ tab: "documents", doc: world })),
        button("Ask what if in it", leaveFor({ tab: "whatif", world })),
      ),
  );
  box.querySelector("mark")?.scrollIntoView({ block: "center" });
}

/** The text with the passage marked, and the document's other quoted passages underlined. */
function marked({ text, spans }, { quote: words, start, end }) {
  const letters = Array.from(text); // offsets count code points, and a string's own indices do not
  if (start == null && words && text.includes(words)) {
    start = Array.from(text.slice(0, text.indexOf(words))).length;
    end = start + Array.from(words).length;
  }
  const cuts = [...new Set([0, letters.length, start ?? 0, end ?? 0, ...spans.flat()])].sort(
    (a, b) => a - b,
  );
  return cuts.slice(1).map((to, number) => {
    const from = cuts[number];
    const piece = letters.slice(from, to).join("");
    if (start != null && start <= from && to <= end) return h("mark", piece);
    return spans.some(([first, last]) => first <= from && to <= last)
      ? h("span.quoted", piece)
      : piece;
  });
}
