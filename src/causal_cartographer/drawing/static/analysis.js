// The Analysis tab: structure, paths, loops, and what has changed.

import * as atlas from "./atlas.js";
import { barChart } from "./charts.js";
import {
  button,
  checkbox,
  field,
  form,
  h,
  later,
  longList,
  note,
  section,
  segmented,
  tag,
} from "./dom.js";
import { figures } from "./explore.js";
import { namePicker } from "./pickers.js";
import { nameButton, quote, signMark } from "./quotes.js";
import * as route from "./route.js";
import { counted, joined, percent, verb } from "./words.js";

export const KEYS = ["part", "start", "end", "loose", "split"];

const PARTS = { changes, paths, loops, structure };
const CUT_SHORT = "The search was cut short, so there may be more.";
const capital = (word) => word[0].toUpperCase() + word.slice(1);

export async function analysisPanel() {
  const { variables, first_date: first, last_date: last } = await atlas.status();
  if (!variables) return note("There is nothing to analyse until documents are added.");
  const asked = Object.keys(PARTS).find((part) => part === route.get("part"));
  const part = asked ?? (first === last ? "structure" : "changes");
  const options = Object.keys(PARTS).map((each) => [each, capital(each)]);
  return [
    segmented("Analysis", options, part, (chosen) => route.go({ part: chosen })),
    PARTS[part](),
  ];
}

function chainCard(chain, verdict) {
  const { variables, steps, sourcing, caveats } = chain;
  const words = [variables[0], steps.map((step) => [" ", signMark(step), " ", step.effect])];
  const told = (step) => [
    h(
      "h4",
      `${step.cause} ${verb(step.sign)} ${step.effect} `,
      h("span.note", counted(step.sources, "source")),
    ),
    quote(step.citations[0]),
  ];
  return h(
    "div.chain",
    button(words, () => route.open({ via: variables }), "name", { title: "Show it on the map" }),
    h(
      "div.row",
      tag(verdict, verb(chain.sign)),
      sourcing !== "undocumented" && tag(sourcing),
      caveats.map((c) => tag(c)),
    ),
    sourcing !== "undocumented" && h("details", h("summary", "Quotes"), steps.map(told)),
  );
}

const pathCard = (chain) =>
  chainCard(chain, chain.sign ? `${verb(chain.sign)} on net` : "net sign unknown");

const looseChoice = () =>
  checkbox(
    "Include chains joined at a generic variable or across distant dates",
    Boolean(route.get("loose")),
    (loose) => route.go({ loose }),
  );

const leftOut = ({ loose }) =>
  loose > 0 && ` ${loose.toLocaleString("en")} loosely joined left out.`;

function paths() {
  const [start, end, loose] = ["start", "end", "loose"].map(route.get);
  const [from, to] = [
    ["From", start],
    ["To", end],
  ].map(([label, value]) => namePicker({ label, value, concepts: true }));
  async function found() {
    const reply = await atlas.get("paths", { start, end, loose });
    const count = reply.total
      ? `${counted(reply.total, "path")}, the best attested first.`
      : `No ${reply.loose ? "well joined " : ""}path leads from one to the other.`;
    return [
      note(count, leftOut(reply), reply.cut_short && ` ${CUT_SHORT}`),
      longList(reply.paths, pathCard),
    ];
  }
  const search = () => route.go({ start: from.input.value, end: to.input.value });
  return [
    form(
      search,
      field("From", from),
      field("To", to),
      looseChoice(),
      h("div.row", h("button.primary", "Find paths")),
    ),
    start && end
      ? later(found(), "Searching…")
      : note("Choose two names to see how one reaches the other."),
  ];
}

function loops() {
  const card = (loop) =>
    chainCard(loop, { 1: "reinforcing", "-1": "balancing" }[loop.sign] ?? "sign unknown");
  const found = atlas
    .get("loops", { loose: route.get("loose"), limit: 30 })
    .then((reply) => [note(reply.summary, leftOut(reply)), longList(reply.loops, card)]);
  return [looseChoice(), later(found, "Searching…")];
}

function changes() {
  const input = h("input", {
    value: route.get("split"),
    placeholder: "the latest month, or 2020-03",
  });
  const row = (shift) =>
    h(
      "details.shift",
      h(
        "summary",
        h("span.grow", shift.name.replace(" -> ", " → ")),
        h("span.number", `${percent(shift.before_share)} → ${percent(shift.recent_share)}`),
      ),
      note(
        `${counted(shift.before, "document")} before, ${shift.recent} since.`,
        !shift.significant && " Chance alone could explain this.",
      ),
      quote(shift.citation),
      shift.kind === "concept" &&
        button("Drivers and effects", () => route.openName(shift.name, "concepts"), "text"),
    );
  async function found() {
    const { before, recent, shifts } = await atlas.get("changes", { split: route.get("split") });
    const period = ({ label, worlds }) => `${label} (${counted(worlds.length, "document")})`;
    const groups = Map.groupBy(shifts, ({ status, kind }) => `${capital(status)} ${kind}s`);
    return [
      note(`Share of documents, ${period(before)} against ${period(recent)}.`),
      shifts.length
        ? [...groups].map(([title, some]) => section(title, null, longList(some, row)))
        : note("Nothing has changed in two sources or more."),
    ];
  }
  const compare = () => route.go({ split: input.value.trim() });
  return [
    form(
      compare,
      h("div.line.bottom", field("What changed since", input), h("button.plain", "Compare")),
    ),
    later(found()),
  ];
}

function structure() {
  return [
    later(atlas.get("stats").then(statistics), "Measuring…"),
    later(
      atlas.get("topics").then((t) => groups("Topics", t)),
      "Finding topics…",
    ),
  ];
}

function statistics(stats) {
  const sizes = (histogram) =>
    Object.entries(histogram).map(([size, count]) => [Number(size), count]);
  const sum = (pairs) => pairs.reduce((total, [, count]) => total + count, 0);
  const weak = sizes(stats.weak_components);
  const inLoops = sizes(stats.strong_components).filter(([size]) => size > 1);
  const recurring = sum(sizes(stats.worlds_per_variable).filter(([worlds]) => worlds > 1));
  if (!stats.variables) return note("The filters leave no variable.");
  return [
    figures([
      [stats.corroborated_links, "links in 2+ sources"],
      [stats.contested_links, "contested"],
      [stats.assumed_links, "assumed"],
      [sum(weak), "components"],
      [percent(weak.at(-1)[0] / stats.variables), "in the largest"],
      [sum(inLoops), "with loops"],
      [stats.density.toPrecision(2), "density"],
      [((2 * stats.links) / stats.variables).toFixed(1), "mean degree"],
      [percent(recurring / stats.variables), "in 2+ documents"],
    ]),
    barChart("Variables by number of links", capped(sizes(stats.degrees))),
    barChart("Variables by number of documents", capped(sizes(stats.worlds_per_variable))),
    leaders("Most linked", Object.entries(stats.hubs), "link"),
    leaders("Bridges", Object.entries(stats.bridges), "community", "communities"),
    groups("Communities", stats.communities),
    section(
      stats.longest_is_exact ? "Longest chains" : "Longest chains found",
      null,
      longList(stats.longest_chains, pathCard),
    ),
  ];
}

/** A histogram with one last bar for its long tail. */
function capped(pairs, last = 12) {
  const bars = Array.from({ length: last + 1 }, (_, size) => [
    size < last ? String(size) : `${last}+`,
    0,
  ]);
  for (const [size, count] of pairs) bars[Math.min(size, last)][1] += count;
  return bars;
}

function leaders(title, pairs, ...nouns) {
  const row = ([name, count]) =>
    h("div.line", nameButton(name, "variables"), h("span.number", counted(count, ...nouns)));
  return (
    pairs.length > 0 &&
    section(
      title,
      null,
      longList(
        pairs.sort((a, b) => b[1] - a[1]),
        row,
        5,
      ),
    )
  );
}

function groups(title, partition) {
  const all = Object.entries(partition.groups).sort((a, b) => b[1].length - a[1].length);
  const row = ([label, names]) =>
    h(
      "div",
      h(
        "div.line",
        nameButton(label, "variables"),
        h("span.number", counted(names.length, "variable")),
      ),
      note(joined(...names.slice(1, 5))),
    );
  return section(title, all.length, longList(all, row, 5));
}
