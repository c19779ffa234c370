// Limits on which evidence counts. They apply to the map, the panels and what-ifs alike.

import * as atlas from "./atlas.js";
import { button, byId, dialog, failure, field, fill, form, h, note, tag } from "./dom.js";
import { documentPicker } from "./pickers.js";
import * as route from "./route.js";
import { splitPair } from "./words.js";

const NONE = Object.fromEntries(route.FILTERS.map((key) => [key, null]));
const WORDING = {
  since: (date) => `from ${date}`,
  until: (date) => `until ${date}`,
  where: (pair) => splitPair(pair).join(": "),
  min_support: (least) => `${least} or more sources`,
};

export async function chooseFilters() {
  const { first_date: first, last_date: last, fields } = await atlas.status();
  const where = new Map(route.getAll("where").map(splitPair));
  const date = (key, placeholder) => h("input", { value: route.get(key), placeholder });
  const [since, until] = [date("since", first), date("until", last)];
  const support = h("input", {
    type: "number",
    min: 0,
    placeholder: "any",
    value: route.get("min_support"),
  });
  const world = documentPicker({
    label: "One document",
    placeholder: "any",
    value: where.get("id"),
  });
  const selects = Object.entries(fields).map(([name, values]) => {
    const option = (value) =>
      h("option", { value, selected: value === where.get(name) }, value || "any");
    return [name, h("select", ["", ...values].map(option))];
  });
  const problem = h("div");

  async function apply() {
    const pairs = [["id", world.input], ...selects].filter(([, control]) => control.value);
    const wanted = {
      since: since.value.trim(),
      until: until.value.trim(),
      min_support: Number(support.value),
      where: pairs.map(([name, control]) => `${name}=${control.value}`),
    };
    await atlas.get("documents", wanted); // refuses a bad date, or filters that nothing matches
    box.close();
    route.go(wanted);
  }

  const box = dialog(
    "Filters",
    "small",
    form(
      () => apply().catch((error) => fill(problem, failure(error))),
      h("div.pair", field("From", since), field("Until", until)),
      note("A year, month or day, such as 2020 or 2020-04."),
      field("Least number of independent sources for a link", support),
      field("One document", world),
      h(
        "div.pair",
        selects.map(([name, select]) => field(name, select)),
      ),
      problem,
      h(
        "div.row.end",
        button("Cancel", () => box.close()),
        h("button.primary", "Apply"),
      ),
    ),
  );
}

/** The strip that keeps the filters in sight, since they change every answer. */
export function showFilters(fixed) {
  const chips = route.FILTERS.flatMap((key) =>
    route.getAll(key).map((value, _, all) => {
      const words = WORDING[key](value);
      const drop = () => route.go({ [key]: all.filter((other) => other !== value) });
      return tag([
        words,
        button("×", drop, "text", { "aria-label": `Remove the filter ${words}` }),
      ]);
    }),
  );
  const clear = chips.length > 1 && button("Clear all", () => route.go(NONE), "text");
  const strip = fill(
    byId("active-filters"),
    h("span.note", "Only evidence with"),
    fixed && tag(fixed),
    chips,
    clear,
  );
  strip.hidden = !(fixed || chips.length);
}
