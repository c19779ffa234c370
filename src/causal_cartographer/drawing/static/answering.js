// Getting a what-if answered: the preview at once, and then the model's steps as they come.

import * as atlas from "./atlas.js";
import { button, failure, fill, h, note, waiting } from "./dom.js";
import * as map from "./map.js";
import * as route from "./route.js";
import * as server from "./server.js";
import { outcomeView } from "./steps.js";
import { complain } from "./toast.js";
import { splitSetting } from "./words.js";

let latest = null; // the model's last job and its question, kept while other tabs are visited
let isWanted = false;
let views = 0; // only the newest view may draw

/** A typed question runs the model by itself. A link never does, since a call may cost money. */
export function runWhenShown() {
  isWanted = true;
}

function question() {
  const settings = (key) => Object.fromEntries(route.getAll(key).map(splitSetting));
  const [world, target] = ["world", "target"].map(route.get);
  return {
    do: settings("do"),
    given: settings("given"),
    world,
    target,
    stitch: Boolean(route.get("stitch")),
  };
}

const cancel = (job) => server.remove(`answers/${job.id}`).catch(complain);

function working(job, text) {
  const words = job.state === "cancelling" ? "Stopping…" : text;
  return h(
    "div.line",
    h("span.grow", waiting(words)),
    job.state === "running" && button("Cancel", () => cancel(job)),
  );
}

export function answerView(hasModel) {
  const element = h("div.outcome");
  const number = ++views;
  let turn = 0;
  let shownKey = null;
  const keyNow = () => JSON.stringify([route.signature([]), question()]);
  const isLive = (mine) => mine === turn && number === views && route.get("tab") === "whatif";

  /** Runs `work`, which draws only while nothing newer has been asked. */
  async function attempt(work) {
    const mine = ++turn;
    const draw = (content, scene, how) => {
      if (!isLive(mine)) return;
      const hadFocus = element.contains(document.activeElement);
      fill(element, content);
      if (hadFocus) element.querySelector("button")?.focus({ preventScroll: true });
      if (scene) map.show(scene, how);
    };
    try {
      await work(draw, () => isLive(mine));
    } catch (error) {
      if (!isLive(mine)) return;
      isWanted = false;
      map.showNothing(note("There is no answer to draw."));
      draw(failure(error));
    }
  }

  async function update() {
    if (number !== views || (shownKey === keyNow() && !isWanted)) return;
    const key = (shownKey = keyNow());
    if (latest && latest.key !== key) {
      if (server.isActive(latest.job)) cancel(latest.job);
      latest = null;
    }
    await attempt(async (draw, isCurrent) => {
      const asked = question();
      if (!Object.keys(asked.do).length) return invite(draw, asked.world, isCurrent);
      draw(waiting("Working out the signs…"));
      const preview = await server.post("preview", asked);
      if (!isCurrent()) return;
      if (latest) return follow(draw, preview);
      showPreview(draw, preview);
      if (isWanted && hasModel) run(preview);
      isWanted = false;
    });
  }

  async function invite(draw, world, isCurrent) {
    const help =
      "Set a variable to see what would follow. Higher and lower are against what really happened; up and down are against the time before.";
    draw(note(help), world && (await atlas.get("map/document", { world })));
    if (!world && isCurrent())
      map.showNothing([
        h("h2", "What if…"),
        note("The factual and the counterfactual will be drawn here, side by side."),
      ]);
  }

  function showPreview(draw, preview, remark) {
    const offer = hasModel
      ? h(
          "div.line",
          h("span.grow.note", "Preview, by signs and formulas"),
          button("Run the model", () => run(preview), "primary"),
        )
      : note("By signs and formulas: this server runs with no model.");
    draw([remark, offer, outcomeView(preview)], preview.scene, {
      title: hasModel ? "What if: preview by signs" : "What if",
    });
  }

  function run(preview) {
    attempt(async (draw) => {
      const key = keyNow();
      const job = await server.post("whatif", question());
      if (key !== keyNow()) return cancel(job);
      latest = { key, job };
      await follow(draw, preview);
    });
  }

  async function follow(draw, preview) {
    const mine = latest;
    isWanted = false;
    const last = await server.follow("answers", mine.job, (job) => {
      mine.job = job;
      if (!server.isActive(job)) return;
      const { scene, steps } = job.outcome;
      const done = new Set(steps.map((step) => step.variable));
      const awaited = new Set(preview.steps.map((step) => step.variable));
      const nodes = scene.nodes.map((node) => ({
        ...node,
        pending: awaited.has(node.name) && !done.has(node.name),
      }));
      draw(
        [working(job, "The model is at work…"), outcomeView(job.outcome)],
        { ...scene, nodes },
        { stay: true },
      );
    });
    const verdict = last.outcome?.verdict;
    if (last.state === "done" && verdict.status !== "failed") {
      return draw(outcomeView(last.outcome), last.outcome.scene, {
        title: "What if: the model's answer",
        stay: true,
      });
    }
    if (latest === mine) latest = null;
    const problem = last.error ?? verdict?.reason;
    showPreview(draw, preview, problem ? failure({ message: problem }) : note("Cancelled."));
  }

  function explain(asked, period) {
    shownKey = null;
    attempt(async (draw) => {
      const job = await server.post("why", asked, period);
      const scene = await atlas.get("map/around", {
        name: asked.name,
        ...(asked.world && { where: `id=${asked.world}` }),
      });
      draw([], scene);
      const last = await server.follow("answers", job, (now) =>
        draw(working(now, "Testing each cause…")),
      );
      draw(
        last.error
          ? failure({ message: last.error })
          : h("p.explanation", last.explanation ?? "Cancelled."),
      );
    });
  }

  return { element, update, explain };
}
