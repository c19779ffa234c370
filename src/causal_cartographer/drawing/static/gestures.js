// Pointer, touch and keyboard on the canvas.

import { spotBeside } from "./geometry.js";

const SLACK = 4; // pixels that a click may move before it is a drag
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const ZOOMS = { "+": 1.3, "=": 1.3, "-": 1 / 1.3 };

/** `hover(target, x, y)` and `open(target)` get {spot}, {line} or {}. */
export function listen(canvas, actions) {
  listenToPointers(canvas, actions);
  listenToKeys(canvas, actions);
  const zoom = (event) => {
    event.preventDefault();
    const notches = event.deltaMode ? event.deltaY / 3 : event.deltaY / (event.ctrlKey ? 25 : 100);
    actions.hover({});
    canvas.move((camera) => camera.zoom(1.18 ** -notches, event.offsetX, event.offsetY));
  };
  canvas.element.addEventListener("wheel", zoom, { passive: false });
}

function listenToPointers(canvas, { hover, open }) {
  const { element } = canvas;
  const held = new Map();
  let travelled = 0;
  element.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    element.setPointerCapture(event.pointerId);
    travelled = held.size ? Infinity : 0;
    held.set(event.pointerId, [event.offsetX, event.offsetY]);
  });
  element.addEventListener("pointermove", ({ pointerId, offsetX: x, offsetY: y }) => {
    if (!held.has(pointerId)) return hover(canvas.at(x, y), x, y);
    const [oldX, oldY] = held.get(pointerId);
    const other = [...held].find(([id]) => id !== pointerId)?.[1];
    held.set(pointerId, [x, y]);
    travelled += Math.hypot(x - oldX, y - oldY);
    if (travelled < SLACK) return;
    hover({});
    const spread = (fromX, fromY) => Math.hypot(fromX - other[0], fromY - other[1]) || 1;
    canvas.move((camera) =>
      other
        ? camera.zoom(spread(x, y) / spread(oldX, oldY), ...other)
        : camera.pan(x - oldX, y - oldY),
    );
  });
  element.addEventListener("pointerup", ({ pointerId, offsetX, offsetY }) => {
    if (held.delete(pointerId) && travelled < SLACK) open(canvas.at(offsetX, offsetY));
  });
  element.addEventListener("pointercancel", ({ pointerId }) => held.delete(pointerId));
  element.addEventListener("pointerleave", () => hover({}));
}

function listenToKeys(canvas, { hover, open }) {
  let cursor = null;

  function step(direction) {
    const { view, camera } = canvas;
    const from = view.all.find(({ node }) => node === cursor);
    const spot = from ? (spotBeside(view, from, direction) ?? from) : view.all[0];
    if (!spot) return;
    cursor = spot.node;
    if (!camera.sees([spot.x, spot.y], -40)) canvas.move(() => camera.centreOn(spot.node));
    hover({ spot }, ...camera.toScreen(spot.node.x, spot.node.y));
  }

  canvas.element.addEventListener("keydown", (event) => {
    const direction = DIRECTIONS[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (direction && event.shiftKey)
      canvas.move((camera) => camera.pan(...direction.map((d) => -80 * d)));
    else if (direction) step(direction);
    else if (event.key in ZOOMS) canvas.move((camera) => camera.zoom(ZOOMS[event.key]));
    else if (event.key === "0") canvas.fit();
    else if (event.key === "Enter")
      open({ spot: canvas.view.all.find(({ node }) => node === cursor) });
    else return;
    event.preventDefault();
  });
  canvas.element.addEventListener("blur", () => hover({}));
}
