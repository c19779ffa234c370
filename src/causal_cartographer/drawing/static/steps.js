// An answer in words: the conclusion, each step with its quotes, and what was assumed.

import { button, h, longList, note, section, tag } from "./dom.js";
import { quote } from "./quotes.js";
import * as route from "./route.js";
import { backing, counted, joined, percent, verb } from "./words.js";

const STAGES = { abduction: "Inferred", intervention: "Set", prediction: "Predicted" };
const TELLINGS = {
  direct: "stated directly",
  "one document": "told by one document",
  stitched: "stitched across documents",
};

export function outcomeView({ verdict, steps }) {
  const assumptions = verdict?.assumptions ?? [];
  return [
    verdict && verdictView(verdict),
    steps.length > 0 && section("Steps", steps.length, longList(steps, stepView, 40)),
    assumptions.length > 0 &&
      section(
        "Assumptions",
        null,
        h(
          "ul.bullets",
          assumptions.map((line) => h("li", line)),
        ),
      ),
  ];
}

function verdictView({
  status,
  conclusion,
  reason,
  settled_by: settledBy,
  confidence,
  confidence_basis: basis,
  suggested_worlds: worlds,
}) {
  const offer = (world) => button(world, () => route.go({ world }), "chip");
  return h(
    "div.verdict",
    { role: "status" },
    h("p.conclusion", conclusion),
    status !== "failed" && reason && note(reason),
    settledBy.length > 0 && note(`Observing ${settledBy.join(", ")} would settle it.`),
    confidence != null && note(`Confidence ${percent(confidence)}: ${basis}.`),
    worlds.length > 0 && [note("Ask it of a real situation:"), h("div.row", worlds.map(offer))],
  );
}

function stepView({ variable, stage, solver, value, words, account, telling, confidence, links }) {
  const how = joined(
    STAGES[stage] + (solver === "given" ? "" : ` by ${solver}`),
    confidence != null && percent(confidence),
  );
  return h(
    "div.step",
    h("p", h("strong", variable), " ", h(`span.${value.change ?? "same"}`, words)),
    h("div.row", tag(how), telling && tag(TELLINGS[telling])),
    account && note(account),
    links.length > 0 &&
      h("details", h("summary", `Evidence for ${counted(links.length, "link")}`), links.map(cited)),
  );
}

function cited(link) {
  const heading = `${link.cause} ${verb(link.sign)} ${link.effect} (${backing(link)})`;
  return h(
    "div",
    button(heading, () => route.openLink(link, "variables"), "text"),
    link.quotes.map(({ text, ...place }) => quote({ quote: text, ...place })),
  );
}
