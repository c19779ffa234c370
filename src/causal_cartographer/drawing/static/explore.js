// The Explore tab: where to start, and one name's drivers, effects and values.

import * as atlas from "./atlas.js";
import { barChart, valueCharts } from "./charts.js";
import { button, h, later, longList, note, section, tag } from "./dom.js";
import { edit, merge, rename } from "./edits.js";
import { linkRow, nameButton, quote } from "./quotes.js";
import * as route from "./route.js";
import { complain } from "./toast.js";
import { counted, joined, percent, verb } from "./words.js";

export async function explorePanel() {
  const name = route.get("name");
  return name
    ? namePanel(await atlas.get("name", { name, level: await atlas.level() }))
    : startPanel();
}

async function startPanel() {
  const status = await atlas.status();
  if (!status.variables)
    return [h("h2", "An empty atlas"), note("Its names and quotes will show here.")];
  const level = await atlas.level();
  const entries =
    level === "concepts"
      ? await atlas.topNames()
      : (await atlas.names()).filter((e) => e.level === level);
  const ranked = entries.toSorted((a, b) => b.worlds - a.worlds);
  const row = (entry) =>
    h(
      "div.line",
      nameButton(entry.name, level),
      h("meter", { value: entry.worlds, max: ranked[0].worlds || 1, "aria-hidden": "true" }),
      h("span.number", { title: "documents" }, entry.worlds.toLocaleString("en")),
    );
  const dates = [...new Set([status.first_date, status.last_date])].filter(Boolean).join(" to ");
  return [
    h("h2", "What the sources say"),
    note(
      dates && `Documents from ${dates}. `,
      "Choose a name for its drivers and effects, or an arrow for its quotes.",
    ),
    figures([
      [status.worlds, "documents"],
      [status.variables, "variables"],
      [status.links, "links"],
    ]),
    section("In the most documents", null, longList(ranked, row, 12)),
  ];
}

export const figures = (pairs) =>
  h(
    "dl.figures",
    pairs.map(([number, label]) => h("div", h("dt", label), h("dd", number.toLocaleString("en")))),
  );

function namePanel(card) {
  const { level, members, values } = card;
  const variable = members.length === 1 ? members[0] : null;
  const other = card.inside.length ? "else " : "";
  const links = (title, rows, end, nothing) =>
    section(
      title,
      rows.length,
      rows.length ? longList(rows, (row) => linkRow(row, end, level), 8) : note(nothing),
    );
  const inner = (link) =>
    button(
      `${link.cause} ${verb(link.sign)} ${link.effect}`,
      () => route.openLink(link, "variables"),
      "name",
    );
  const value = (reading) =>
    h(
      "div",
      h(
        "div.value",
        h(`strong.${reading.trend ?? "flat"}`, reading.words),
        !variable && h("span.note", reading.variable),
      ),
      quote(reading.passage),
    );
  return [
    h(
      "p.kind",
      joined(
        variable ? "Variable" : `Concept of ${members.length} variables`,
        counted(card.worlds, "document"),
      ),
    ),
    h("h2", card.name),
    card.description && h("p", card.description),
    card.formula && h("p", h("code", `= ${card.formula}`)),
    variable && !atlas.isSaved && actions(variable),
    links("Drivers", card.drivers, "cause", `No source says what ${other}moves it.`),
    links("Effects", card.effects, "effect", `No source says what ${other}it moves.`),
    card.inside.length > 0 &&
      section("Links inside it", card.inside.length, longList(card.inside, inner, 5)),
    !variable &&
      section(
        "Variables",
        members.length,
        longList(members, (name) => nameButton(name, "variables"), 5),
      ),
    card.aliases.length > 0 &&
      section(
        "Also called",
        null,
        h(
          "div.row",
          card.aliases.map((a) => alias(variable, a)),
        ),
      ),
    values.length > 0 &&
      section("Values over time", values.length, valueCharts(values), longList(values, value, 4)),
    !atlas.isSaved &&
      new Set(values.map(({ passage }) => passage.date)).size > 2 &&
      later(attention(card.name)),
  ];
}

function actions(name) {
  const suppose = () =>
    route.open({ tab: "whatif", do: `${name}=higher`, target: null, given: null });
  return h(
    "div.row",
    button("What if…", suppose, "primary"),
    button("Rename", () => rename(name)),
    button("Merge", () => merge(name)),
  );
}

function alias(name, other) {
  const split = () => edit({ kind: "split", name, alias: other }).catch(complain);
  const label = `Split “${other}” off as its own variable`;
  return tag([
    other,
    !atlas.isSaved && button("×", split, "text", { title: label, "aria-label": label }),
  ]);
}

async function attention(name) {
  const { unit, periods, series } = await atlas.get("timeline", { name });
  const bars = periods.map((period, number) => [period, series[0].shares[number]]);
  return section(
    "Attention",
    null,
    barChart(`Share of each ${unit}'s documents that name it`, bars, percent),
  );
}
