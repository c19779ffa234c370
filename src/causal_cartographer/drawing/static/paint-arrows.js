// Arrows. A sign shows in the colour and in the head, so it never rests on colour alone.

import { along } from "./geometry.js";
import { kindOf, MARKS } from "./words.js";

const CROWDED = 400;
const LONG = 520; // in the scene: a link this long runs between islands
const LEAST_SCALE_FOR_HEADS = 0.25;

export function paintArrows(context, view, lines, theme) {
  const isCrowded = lines.length > CROWDED;
  const size = Math.min(1, Math.max(0.6, view.scale));
  const batches = new Map(); // arrows that look alike are stroked as one path
  for (const line of lines) {
    const look = lookOf(line, view, isCrowded);
    const key = Object.values(look).join();
    if (!batches.has(key)) batches.set(key, { ...look, shafts: new Path2D(), heads: new Path2D() });
    const { shafts, heads } = batches.get(key);
    trace(shafts, isCrowded ? [line.curve[0], line.curve.at(-1)] : line.curve);
    if (!isCrowded || view.scale > LEAST_SCALE_FOR_HEADS) traceHead(heads, line, size);
  }
  context.save();
  for (const { kind, dashes, weight, alpha, shafts, heads } of batches.values()) {
    context.strokeStyle = context.fillStyle = theme[kind];
    context.lineWidth = weight;
    context.globalAlpha = alpha;
    context.setLineDash(dashes);
    context.stroke(shafts);
    context.globalAlpha = Math.min(1, 1.6 * alpha);
    context.fill(heads);
  }
  context.restore();
  if (!view.isDots && view.scale > 0.5)
    for (const line of lines) paintMark(context, line, size, theme);
}

export function paintGlow(context, line, theme) {
  const path = new Path2D();
  trace(path, line.curve);
  context.save();
  Object.assign(context, {
    strokeStyle: theme[kindOf(line.arrow)],
    lineWidth: 9,
    globalAlpha: 0.22,
  });
  context.stroke(path);
  context.restore();
}

function lookOf({ arrow, from, to }, view, isCrowded) {
  const dashes = arrow.contested ? [8, 3, 2, 3] : arrow.assumed ? [4, 4] : [];
  if (!isCrowded) {
    const weight = Math.min(3.2, 1.1 + Math.round(Math.log2(Math.max(1, arrow.support))) * 0.55);
    return { kind: kindOf(arrow), dashes, weight, alpha: view.isDots ? 0.62 : 0.9 };
  }
  const isLong = Math.hypot(from.node.x - to.node.x, from.node.y - to.node.y) > LONG;
  const faint = Math.max(0.025, Math.min(0.14, 120 / view.lines.length));
  const isClose = view.scale > LEAST_SCALE_FOR_HEADS;
  // Lines of one device pixel or less are drawn many times faster than thicker ones.
  const weight = 1 / devicePixelRatio;
  return {
    kind: kindOf(arrow),
    dashes: isClose ? dashes : [],
    weight,
    alpha: isLong ? faint : 0.42,
  };
}

function trace(path, points) {
  path.moveTo(...points[0]);
  if (points.length === 2) path.lineTo(...points[1]);
  for (let n = 1; n + 2 < points.length; n += 3) {
    path.bezierCurveTo(...points[n], ...points[n + 1], ...points[n + 2]);
  }
}

const BAR = [
  [0, 5.5],
  [0, -5.5],
  [-3, -5.5],
  [-3, 5.5],
];
const POINT = [
  [1, 0],
  [-9, -4.2],
  [-9, 4.2],
];

function traceHead(path, { arrow, curve }, size) {
  const [[x0, y0], [x, y]] = curve.slice(-2);
  const length = Math.hypot(x - x0, y - y0) || 1;
  const [dx, dy] = [(size * (x - x0)) / length, (size * (y - y0)) / length];
  (arrow.sign < 0 ? BAR : POINT).forEach(([ahead, aside], corner) => {
    const [atX, atY] = [x + ahead * dx - aside * dy, y + ahead * dy + aside * dx];
    if (corner === 0) path.moveTo(atX, atY);
    else path.lineTo(atX, atY);
  });
}

/** The mark sits near the end that has fewer arrows, where there is room for it. */
function paintMark(context, { arrow, curve, from, to }, size, theme) {
  const kind = kindOf(arrow);
  const inset = (Math.abs(from.degree - to.degree) > 2 ? 0.7 : 1.25) / (curve.length - 1);
  const [x, y] = along(curve, from.degree > to.degree + 2 ? 1 - 1.1 * inset : inset);
  context.beginPath();
  context.arc(x, y, 7 * size, 0, 2 * Math.PI);
  Object.assign(context, { fillStyle: theme.surface, strokeStyle: theme[kind], lineWidth: 1 });
  context.fill();
  context.stroke();
  Object.assign(context, { fillStyle: theme[kind], font: theme.font(11 * size, 700) });
  context.fillText(MARKS[kind], x, y + 0.3);
}
