// The What if tab: the question's form. Its state is in the address, so a link shares it.

import * as atlas from "./atlas.js";
import { answerView } from "./answering.js";
import { button, checkbox, field, fill, form, h, note } from "./dom.js";
import { documentPicker, namePicker } from "./pickers.js";
import { questionBox } from "./question.js";
import * as route from "./route.js";
import { joinSetting, splitSetting } from "./words.js";

export const KEYS = ["world", "do", "given", "target", "stitch"];

const VALUES = ["higher", "lower", "up", "down", "flat", "true", "false"];

export async function whatifPanel() {
  const { variables, has_model: hasModel } = await atlas.status();
  const answer = answerView(hasModel);
  if (!variables) {
    answer.update();
    return note("There is nothing to ask about until documents are added.");
  }
  const world = documentPicker({
    label: "World",
    placeholder: "None: a plain intervention",
    value: route.get("world"),
    pick: commit,
  });
  const target = namePicker({
    label: "Ask about",
    placeholder: "Everything that it affects",
    value: route.get("target"),
    pick: commit,
    favoured: facts,
  });
  const settings = settingRows("Variable to set", route.getAll("do"), commit, facts);
  const observations = settingRows("Variable observed", route.getAll("given"), commit, facts);
  const stitch = checkbox(
    "Stitch: also join documents at generic variables and across distant dates",
    Boolean(route.get("stitch")),
  );

  /** The chosen world's own variables come first in every list, with their values. */
  async function facts() {
    if (!route.get("world")) return new Map();
    return new Map(
      Object.entries((await atlas.get("document", { world: route.get("world") })).facts),
    );
  }

  function commit() {
    if (!fields.isConnected) return;
    route.record({
      world: world.input.value.trim(),
      do: settings.pairs(),
      given: observations.pairs(),
      target: target.input.value.trim(),
      stitch: stitch.control.checked,
    });
    answer.update();
  }

  const fields = form(
    commit,
    field("In the world of", world),
    h("div.field", h("span", "Suppose"), settings),
    field("Ask about", target),
    h(
      "details",
      { open: Boolean(route.get("given") || route.get("stitch")) },
      h("summary", "More"),
      h("div.field", h("span", "Also observed"), observations),
      stitch,
    ),
    h(
      "datalist",
      { id: "values" },
      VALUES.map((value) => h("option", { value })),
    ),
    h("button", { hidden: true }), // lets Enter submit
  );
  fields.addEventListener("change", commit);
  answer.update();
  return [hasModel && questionBox(answer), fields, answer.element];
}

/** Rows of a name and a value. `pairs()` gives the complete ones as NAME=VALUE. */
function settingRows(label, pairs, commit, favoured) {
  const rows = h("div.stack");
  function add(pair) {
    const [name, value] = splitSetting(pair);
    const input = h("input", {
      value,
      list: "values",
      placeholder: "value",
      "aria-label": `${label}: value`,
    });
    const pick = ({ detail }) => {
      input.value ||= detail?.startsWith("up") ? "lower" : "higher";
      commit();
    };
    const picker = namePicker({ label, placeholder: "a variable", value: name, pick, favoured });
    const remove = () => {
      row.remove();
      if (!rows.children.length) add("");
      commit();
    };
    const row = h(
      "div.line.setting",
      picker,
      input,
      button("×", remove, "icon", { "aria-label": "Remove this row" }),
    );
    row.parts = () => [picker.input.value.trim(), input.value.trim()];
    rows.append(row);
    return picker.input;
  }
  (pairs.length ? pairs : [""]).forEach(add);
  const element = fill(
    h("div"),
    rows,
    button("+ another", () => add("").focus(), "text"),
  );
  const complete = () =>
    [...rows.children].map((row) => row.parts()).filter((parts) => parts.every(Boolean));
  return Object.assign(element, { pairs: () => complete().map(joinSetting) });
}
