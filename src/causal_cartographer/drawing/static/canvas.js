// The canvas: one scene, seen through a camera, with whatever is pointed at picked out.
//
// The scene is painted to a hidden copy. Pointing only paints over that copy, and while a large
// scene is being moved the copy is moved in its place, so neither costs more as the map grows.

import { boundsOf, Camera } from "./camera.js";
import { lineAt, project, spotAt } from "./geometry.js";
import { contains } from "./labels.js";
import { paintArrows, paintGlow } from "./paint-arrows.js";
import { paintBox, paintDots, paintLabels, paintRing } from "./paint-nodes.js";
import { readTheme } from "./theme.js";

const HEAVY = 1500; // nodes and arrows
const SETTLE_MS = 140;
const LEAST_LEGIBLE = 0.7;
const EMPTY = { style: "dots", nodes: [], arrows: [] };

export class MapCanvas {
  camera = new Camera();
  scene = EMPTY;
  view = project(EMPTY, this.camera);
  #copy = document.createElement("canvas");
  #copied = null; // where the camera stood when the copy was painted
  #theme = readTheme();
  #labels = new Map();
  #pointed = {};
  #chosen = null;
  #isFitted = true;
  #frame = 0;
  #settling = 0;

  constructor(element) {
    this.element = element;
    new ResizeObserver(() => this.#resize()).observe(element);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
      this.#theme = readTheme();
      this.#repaint();
    });
  }

  /** With `stay`, a camera that the user has moved is left where it is. */
  show(scene, { stay = false } = {}) {
    this.scene = scene ?? EMPTY;
    this.#pointed = {};
    if (!stay || this.#isFitted) this.#frameScene();
    this.#repaint();
  }

  fit() {
    const isDots = this.scene.style === "dots";
    const aside = Math.min(isDots ? 72 : 52, this.camera.width / 9); // clear of the zoom buttons
    const margins = [aside, isDots ? 46 : 20];
    this.move((camera) => camera.fit(boundsOf(this.scene), margins, isDots ? 1.3 : 1.1));
    this.#isFitted = true;
  }

  move(change) {
    change(this.camera);
    this.#isFitted = false;
    clearTimeout(this.#settling);
    if (this.scene.nodes.length + this.scene.arrows.length < HEAVY) this.#copied = null;
    else this.#settling = setTimeout(() => this.#repaint(), SETTLE_MS);
    this.#request();
  }

  /** What is at a place on the screen: {spot}, {line} or {}. */
  at(x, y) {
    const labelled = [...this.#labels].find(([, box]) => contains(box, [x, y]));
    const spot = labelled?.[0] ?? spotAt(this.view, x, y);
    return spot ? { spot } : { line: lineAt(this.view, x, y) };
  }

  point({ spot, line }) {
    if (this.#pointed.index === spot?.index && this.#pointed.arrow === line?.arrow) return;
    this.#pointed = { index: spot?.index, arrow: line?.arrow };
    this.#request();
  }

  /** Marks the link whose evidence is on show. */
  choose(link) {
    this.#chosen = link;
    this.#request();
  }

  /** Fits the scene, unless its text would be too small to read: then it starts at its subject. */
  #frameScene() {
    this.fit();
    const { nodes, style, marked } = this.scene;
    const index = nodes.findIndex((node) => node.name === marked);
    if (index >= 0) {
      this.camera.centreOn(nodes[index], 1);
      this.#pointed = { index };
    } else if (style === "boxes" && this.camera.scale < LEAST_LEGIBLE) {
      const subject = nodes.find((node) => node.role !== "plain") ?? nodes[0];
      this.camera.frame(boundsOf(this.scene), subject, LEAST_LEGIBLE);
    }
  }

  #resize() {
    const { width, height } = this.element.getBoundingClientRect();
    Object.assign(this.camera, { width, height });
    for (const canvas of [this.element, this.#copy]) {
      canvas.width = Math.max(1, Math.round(width * devicePixelRatio));
      canvas.height = Math.max(1, Math.round(height * devicePixelRatio));
    }
    if (this.#isFitted) this.#frameScene();
    this.#repaint();
  }

  #repaint() {
    clearTimeout(this.#settling);
    this.#copied = null;
    this.#request();
  }

  #request() {
    this.#frame ||= requestAnimationFrame(() => {
      this.#frame = 0;
      this.#compose();
    });
  }

  #compose() {
    const { scale, x, y, width, height } = this.camera;
    if (!this.#copied) {
      this.view = project(this.scene, this.camera);
      this.#labels = this.#paint(cleared(this.#copy), this.view.spots, this.view.lines);
      this.#copied = { scale, x, y };
    }
    const context = cleared(this.element);
    const was = this.#copied;
    const growth = scale / was.scale;
    const isStill = growth === 1 && x === was.x && y === was.y;
    const spot = isStill && this.view.all[this.#pointed.index];
    context.globalAlpha = spot && this.view.isDots ? 0.2 : 1;
    context.drawImage(
      this.#copy,
      x - was.x * growth,
      y - was.y * growth,
      width * growth,
      height * growth,
    );
    context.globalAlpha = 1;
    if (spot) this.#pickOut(context, spot);
    for (const line of isStill ? this.view.lines : []) {
      if (this.#isMarked(line)) paintGlow(context, line, this.#theme);
    }
  }

  #isMarked({ arrow, from, to }) {
    const isChosen = from.node.name === this.#chosen?.cause && to.node.name === this.#chosen.effect;
    return isChosen || arrow === this.#pointed.arrow;
  }

  #pickOut(context, spot) {
    if (this.view.isDots) {
      const lines = this.view.lines.filter(({ from, to }) => from === spot || to === spot);
      this.#paint(
        context,
        [...new Set([spot, ...lines.flatMap(({ from, to }) => [from, to])])],
        lines,
      );
    }
    paintRing(context, spot, this.view, this.#theme);
  }

  #paint(context, spots, lines) {
    paintArrows(context, this.view, lines, this.#theme);
    if (this.view.isDots) {
      paintDots(context, spots, this.#theme);
      return paintLabels(context, { spots, lines }, this.camera, this.#theme);
    }
    for (const spot of spots) paintBox(context, spot, this.view.scale, this.#theme);
    return new Map();
  }
}

function cleared(canvas) {
  const context = canvas.getContext("2d");
  context.resetTransform();
  context.clearRect(0, 0, canvas.width, canvas.height);
  context.scale(devicePixelRatio, devicePixelRatio);
  return Object.assign(context, { textAlign: "center", textBaseline: "middle", lineJoin: "round" });
}
