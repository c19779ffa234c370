// The Documents tab.

import * as atlas from "./atlas.js";
import { matching } from "./combobox.js";
import { button, fill, h, longList, note, tag } from "./dom.js";
import { read } from "./quotes.js";
import * as route from "./route.js";
import { uploadBox } from "./uploads.js";
import { counted, joined } from "./words.js";

export async function documentsPanel() {
  const all = (await atlas.documents()).toReversed();
  const list = h("div");
  const input = h("input", {
    type: "search",
    placeholder: "Title, date or id",
    "aria-label": "Find a document",
  });
  function draw() {
    const found = matching(
      all,
      input.value.trim(),
      ({ id, title, date }) => [title, id, date],
      Infinity,
    );
    fill(list, found.length ? longList(found, row, 30) : note("No document matches."));
  }
  input.addEventListener("input", draw);
  draw();
  return [
    h("h2", counted(all.length, "document")),
    !atlas.isSaved && uploadBox,
    all.length > 0 && [input, list],
  ];
}

function row({ id, title, date, state, links, values }) {
  const facts = joined(date, counted(links, "link"), counted(values, "value"));
  const map = () => route.open({ doc: id });
  return h(
    "div.line",
    h(
      "div.grow",
      button(title ?? id, () => read(id), "name"),
      note(facts, " ", state === "failed" && tag("failed", "lowers")),
    ),
    !atlas.isSaved &&
      links > 0 &&
      button("Map", map, "text", { "aria-label": `Map ${title ?? id}` }),
  );
}
