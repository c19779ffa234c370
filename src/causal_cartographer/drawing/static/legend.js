// The key under the map.

import { h, svg } from "./dom.js";
import { joined } from "./words.js";

const POINT = "M19 2.5 26 6l-7 3.5z";
const BAR = "M23 1h2.5v10H23z";

const KINDS = [
  { label: "raises", look: "raises", head: POINT, has: () => true },
  { label: "lowers", look: "lowers", head: BAR, has: () => true },
  { label: "sign unknown", look: "affects", head: POINT, has: (a) => !a.sign && !a.contested },
  {
    label: "sources disagree",
    look: "contested",
    head: POINT,
    dashes: "7 2 2 2",
    has: (a) => a.contested,
  },
  {
    label: "assumed by the model",
    look: "affects",
    head: POINT,
    dashes: "3 3",
    has: (a) => a.assumed,
  },
];

function sample({ label, look, head, dashes }) {
  const shaft = svg("path", {
    d: "M0 6h23",
    stroke: "currentColor",
    "stroke-width": 1.6,
    "stroke-dasharray": dashes,
  });
  const picture = svg(
    "svg",
    { class: look, width: 27, height: 12 },
    shaft,
    svg("path", { d: head, fill: "currentColor" }),
  );
  return h("span.key", picture, label);
}

export function legend(scene) {
  if (!scene?.nodes.length) return [];
  const swatch = (look, label) =>
    h("span.key", { title: label }, h(`i.swatch.${look}`), h("span", label));
  const groups = scene.legend.map((label, number) => swatch(`group-${number}`, label));
  const hasOthers = groups.length > 0 && scene.nodes.some((node) => node.group == null);
  const sizes = joined(
    scene.style === "dots" && "Size: documents",
    scene.nodes[0].factual != null && "Each box: factual | counterfactual",
    "Thickness: sources",
  );
  return [
    h(
      "div.keys",
      KINDS.filter(({ has }) => scene.arrows.some(has)).map(sample),
      h("span.key.aside", sizes),
    ),
    groups.length > 0 && h("div.keys.groups", groups, hasOthers && swatch("other", "other")),
  ];
}
