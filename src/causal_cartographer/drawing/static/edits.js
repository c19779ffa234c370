// Corrections: making them, listing them and taking them back.

import {
  button,
  checkbox,
  dialog,
  failure,
  field,
  fill,
  form,
  h,
  longList,
  note,
  tag,
} from "./dom.js";
import { namePicker } from "./pickers.js";
import * as route from "./route.js";
import * as server from "./server.js";
import { complain, toast } from "./toast.js";

/** `after` is where to go once it is made. Undoing it from the message comes back here. */
export async function edit(change, after = {}) {
  const before = Object.fromEntries(Object.keys(after).map((key) => [key, route.get(key)]));
  const made = await server.post("edits", change);
  route.refresh(after);
  toast(made.summary, "Undo", () => undo(made, before));
}

async function undo({ number, summary }, after) {
  try {
    // Numbers shift when an earlier edit is undone, here or in a terminal.
    const isCurrent = (await server.get("edits"))[number - 1]?.summary === summary;
    if (isCurrent) await server.remove(`edits/${number}`);
    toast(
      isCurrent
        ? `Undone: ${summary}`
        : "The edits have changed meanwhile. Check the list under Edits.",
    );
    route.refresh(isCurrent ? after : {});
  } catch (error) {
    complain(error);
  }
}

function ask(title, action, apply, ...fields) {
  const problem = h("div");
  const submit = () =>
    apply().then(
      () => box.close(),
      (error) => fill(problem, failure(error)),
    );
  const buttons = h(
    "div.row.end",
    button("Cancel", () => box.close()),
    h("button.primary", action),
  );
  const box = dialog(title, "small", form(submit, fields, problem, buttons));
}

export function rename(name) {
  const input = h("input", { value: name, required: true });
  const apply = () => {
    const newName = input.value.trim().replace(/\s+/g, " ");
    return edit({ kind: "rename", name, new_name: newName }, { name: newName, level: "variables" });
  };
  ask(
    `Rename “${name}”`,
    "Rename",
    apply,
    field("New name", input),
    note("The old name stays as an alias."),
  );
  input.select();
}

export function merge(name) {
  const other = namePicker({ label: "Variable to merge in" });
  const inverse = checkbox("It is the opposite: it rises when this falls", false);
  const apply = () =>
    edit(
      { kind: "merge", name, other: other.input.value, inverse: inverse.control.checked },
      { name, level: "variables" },
    );
  ask(`Merge into “${name}”`, "Merge", apply, field("Variable to merge in", other), inverse);
}

export async function editsPanel() {
  const log = await server.get("edits");
  const row = (made) =>
    h(
      "div.line",
      h("span.grow", made.summary, " ", made.dormant && tag("dormant")),
      button("Undo", () => undo(made), "text", { "aria-label": `Undo: ${made.summary}` }),
    );
  return [
    h("h2", "Edits"),
    note(
      log.length
        ? "Your corrections, the latest first. Each outlives later documents, and any can be undone."
        : "No corrections yet. Open a variable to rename or merge it, or a link to reject it or set its sign.",
    ),
    longList(log.toReversed(), row, 50),
  ];
}
