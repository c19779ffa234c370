// A question in plain words. Once it is understood, it goes to the part of the page that answers it.

import { runWhenShown } from "./answering.js";
import { button, failure, fill, form, h, note, waiting } from "./dom.js";
import * as route from "./route.js";
import * as server from "./server.js";
import { toast } from "./toast.js";
import { joinSetting } from "./words.js";

const input = h("input", {
  "aria-label": "Question",
  placeholder: "Ask in plain words: what if…",
  required: true,
});

export function questionBox(answer) {
  const state = h("div", { "aria-live": "polite" });
  let turn = 0;

  async function ask() {
    const mine = ++turn;
    const cancel = () => {
      turn += 1;
      fill(state);
    };
    fill(
      state,
      h(
        "div.line",
        h("span.grow", waiting("Reading the question…")),
        button("Cancel", cancel, "text"),
      ),
    );
    try {
      const understood = await server.post("interpret", {
        text: input.value,
        world: route.get("world"),
      });
      if (mine !== turn || !state.isConnected) return;
      fill(state, note("Read as ", h("code", understood.command)));
      toast(`Read as: ${understood.command}`);
      act(understood, answer);
    } catch (error) {
      if (mine === turn) fill(state, failure(error));
    }
  }

  const box = form(ask, h("div.line", input, h("button.plain", "Ask")), state);
  box.classList.add("question");
  return box;
}

function act({ kind, do: settings, target, on, world, since, until, subject }, answer) {
  const period = since || until ? { since, until } : {};
  const limits = world ? { ...period, where: [`id=${world}`] } : period;
  if (kind === "whatif") {
    runWhenShown();
    const pairs = Object.entries(settings).map(joinSetting);
    route.go({ ...period, world, target, do: pairs, given: null });
    answer.update();
  } else if (kind === "why") {
    answer.explain({ name: target, world }, period);
  } else if (kind === "changes") {
    route.open({ tab: "analysis", part: "changes", split: since, until });
  } else if (on) {
    route.open({ ...limits, tab: "analysis", part: "paths", start: target, end: on });
  } else {
    route.open({ ...limits, tab: null, name: subject[0], level: subject[1] });
  }
}
