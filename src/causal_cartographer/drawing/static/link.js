// A link's evidence: every quote, and the corrections that can be made to it.

import * as atlas from "./atlas.js";
import { button, h, longList, note, segmented, tag } from "./dom.js";
import { edit } from "./edits.js";
import { nameButton, quote } from "./quotes.js";
import * as route from "./route.js";
import { complain } from "./toast.js";
import { backing, counted, joined, kindOf, percent, verb } from "./words.js";

const CLOSED = { cause: null, effect: null, of: null };
const ORIGINS = { assumed: "the model's suggestion", manual: "your edit", imported: "imported" };
const SIGNS = [
  [1, "raises"],
  [-1, "lowers"],
  [null, "unknown"],
];

export const closeLink = () => route.go(CLOSED);

export async function linkPanel() {
  const [cause, effect, level] = ["cause", "effect", "of"].map(route.get);
  const { link, parts } = await atlas.get("link", { cause, effect, level });
  const isRollUp =
    parts.length > 1 || parts[0].link.cause !== link.cause || parts[0].link.effect !== link.effect;
  const weight = link.assumed
    ? "The model suggested this link, and no source states it."
    : joined(counted(link.support, "independent source"), `belief ${percent(link.belief)}`);
  const shown = (part) => evidence(part, isRollUp, parts.length === 1);
  return [
    h("h2.sentence", sentence(link, level)),
    note(weight, " ", link.contested && tag("sources disagree", "contested")),
    isRollUp && note(`It sums up ${counted(parts.length, "link")} between variables.`),
    longList(parts, shown),
  ];
}

const sentence = (link, level) => [
  nameButton(link.cause, level, "inline"),
  " ",
  h(`span.${kindOf(link)}`, verb(link.sign)),
  " ",
  nameButton(link.effect, level, "inline"),
];

function evidence({ link, description, statements }, isRollUp, isOnly) {
  const said = ({ passage, sign, origin }) =>
    quote(
      passage,
      origin in ORIGINS && tag(ORIGINS[origin]),
      sign && sign !== link.sign && tag(`says it ${verb(sign)}`, verb(sign)),
    );
  return h(
    "div.part",
    isRollUp && h("h4", sentence(link, "variables"), " ", h("span.note", backing(link))),
    description && h("p", description),
    longList(statements, said, isOnly ? 8 : 3),
    !atlas.isSaved && corrections(link, isOnly),
  );
}

function corrections({ cause, effect, sign }, isOnly) {
  const apply = (change, after) => edit({ cause, effect, ...change }, after).catch(complain);
  const setSign = (chosen) => apply({ kind: "sign", sign: chosen });
  const reject = () => apply({ kind: "reject" }, isOnly ? CLOSED : {});
  return h(
    "div.row.corrections",
    segmented("Set the sign", SIGNS, sign, setSign),
    button("Reject link", reject),
  );
}
