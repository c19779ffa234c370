// The map's side of the page: which scene is on show, and the controls around it.

import * as atlas from "./atlas.js";
import { MapCanvas } from "./canvas.js";
import { button, byId, failure, fill, h, segmented, waiting } from "./dom.js";
import { listen } from "./gestures.js";
import { legend } from "./legend.js";
import * as route from "./route.js";
import { startScene } from "./saved.js";
import { backing, counted, joined, verb } from "./words.js";

export const KEYS = ["name", "level", "view", "hops", "colour", "via", "doc"];

const canvas = new MapCanvas(byId("canvas"));
let turn = 0; // a reply that a later request has overtaken is dropped

export const currentScene = () => canvas.scene;
export const markLink = (link) => canvas.choose(link);

export function start() {
  listen(canvas, { hover, open });
  const zoom = (factor) => () => canvas.move((camera) => camera.zoom(factor));
  fill(
    byId("zoom"),
    button("+", zoom(1.4), "icon", { "aria-label": "Zoom in" }),
    button("−", zoom(1 / 1.4), "icon", { "aria-label": "Zoom out" }),
    button("Fit", () => canvas.fit(), "icon", { "aria-label": "Fit the map" }),
  );
}

/** Fetches and shows the scene that the address asks for. `welcome` stands in for an empty atlas. */
export async function load(welcome) {
  const mine = ++turn;
  cover(waiting("Laying out the map…"), "busy");
  try {
    const { variables, worlds } = await atlas.status();
    if (!variables) return mine === turn && showNothing(welcome(worlds));
    const level = await atlas.level();
    const scene = await fetchScene(level);
    const buttons = await controls(level);
    if (mine !== turn) return;
    show(scene, { buttons });
    if (!scene.nodes.length)
      cover(h("p", "There is nothing to draw here. A wider filter may show more."));
  } catch (error) {
    if (mine === turn) showNothing([failure(error), button("Try again", () => route.refresh())]);
  }
}

export function show(scene, { title = scene?.title, buttons = [], stay = false } = {}) {
  turn += 1;
  hover({});
  canvas.show(scene, { stay });
  fill(byId("map-title"), title);
  fill(byId("map-notes"), scene?.notes.join(" "));
  fill(byId("map-controls"), buttons);
  fill(byId("legend"), legend(scene));
  cover(null);
}

export function showNothing(message) {
  show(null);
  cover(message);
}

function cover(message, look = "") {
  Object.assign(fill(byId("map-state"), message), { hidden: !message, className: look });
}

/** An exported file may open on a scene of its own. */
const isAtStart = () => Boolean(startScene) && !route.get("view") && !route.get("level");

function fetchScene(level) {
  const [name, world, view] = ["name", "doc", "view"].map(route.get);
  const via = route.getAll("via");
  if (name) return atlas.get("map/around", { name, level, hops: route.get("hops") });
  if (via.length) return atlas.get("map/chain", { via });
  if (world) return atlas.get("map/document", { world });
  if (isAtStart()) return startScene;
  return atlas.get(view === "whole" ? "map/whole" : "map/main", {
    level,
    colour: route.get("colour"),
  });
}

async function controls(level) {
  const choice = (label, key, options, current = route.get(key) ?? options[0][0]) =>
    segmented(label, options, current, (value) => route.go({ [key]: value }));
  const back = button("← Main map", () => route.open({ level: null, view: "main" }), "plain");
  if (route.get("name")) {
    return [
      back,
      !atlas.isSaved &&
        choice("Reach", "hops", [
          ["1", "1 step"],
          ["2", "2"],
          ["3", "3"],
        ]),
    ];
  }
  if (route.get("via") || route.get("doc") || isAtStart()) return [back];
  const levels = [
    ["concepts", "Concepts"],
    ["variables", "Variables"],
  ];
  return [
    choice("Extent", "view", [
      ["main", "Main"],
      ["whole", "All"],
    ]),
    (await atlas.hasConcepts()) && choice("Level", "level", levels, level),
    !atlas.isSaved &&
      choice("Colour by", "colour", [
        ["community", "Community"],
        ["topic", "Topic"],
      ]),
  ];
}

function hover({ spot, line }, x, y) {
  const tip = byId("tip");
  canvas.point({ spot, line });
  canvas.element.classList.toggle("pointing", Boolean(spot || line));
  tip.hidden = !(spot || line);
  if (tip.hidden) return;
  const [heading, detail] = spot
    ? [spot.node.name, counted(spot.node.worlds, "document")]
    : [
        `${line.from.node.name} ${verb(line.arrow.sign)} ${line.to.node.name}`,
        joined(backing(line.arrow), line.arrow.contested && "sources disagree"),
      ];
  fill(tip, h("strong", heading), h("small", detail));
  tip.style.left = `${Math.max(4, Math.min(x + 16, canvas.camera.width - tip.offsetWidth - 4))}px`;
  tip.style.top = `${Math.max(4, y - tip.offsetHeight - 14)}px`;
}

function open({ spot, line }) {
  const { level } = canvas.scene;
  if (spot) route.openName(spot.node.name, level);
  else if (line) route.openLink({ cause: line.from.node.name, effect: line.to.node.name }, level);
}
