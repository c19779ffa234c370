// Dots with their labels, and boxes.

import { along } from "./geometry.js";
import { placeLabels } from "./labels.js";
import { CHANGE_MARKS } from "./words.js";

const LINE = 14;
const BOX_LINE = 16;
const STATES = 24; // the height of a what-if box's last row
const FEW = 250;
const MOST_LABELS_TRIED = 500;
// Places along an arrow that labels keep off. Most are near its head, which tells the sign.
const SAMPLES = [0.03, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.88, 0.93, 0.96, 0.98, 0.99, 1];

export function paintDots(context, spots, theme) {
  const byColour = new Map();
  for (const { node, x, y, radius } of spots) {
    const colour = theme.groups[node.group] ?? theme.other;
    if (!byColour.has(colour)) byColour.set(colour, []);
    byColour.get(colour).push([x, y, radius]);
  }
  Object.assign(context, { strokeStyle: theme.ground, lineWidth: 1.5 });
  for (const [colour, dots] of byColour) {
    context.fillStyle = colour;
    for (const [x, y, radius] of dots) {
      if (radius < 1.6) {
        context.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
        continue;
      }
      context.beginPath();
      context.arc(x, y, radius, 0, 2 * Math.PI);
      if (spots.length < FEW) context.stroke();
      context.fill();
    }
  }
}

/** Gives the boxes of the labels that found room. */
export function paintLabels(context, { spots, lines }, camera, theme) {
  const isFew = spots.length < FEW;
  const fontOf = ({ node }) => theme.font(isFew ? 12 : 11, node.width > 22 ? 600 : 450);
  const sizeOf = (spot) => {
    context.font = fontOf(spot);
    const { lines } = spot.node;
    return [Math.max(...lines.map((line) => context.measureText(line).width)), LINE * lines.length];
  };
  const room = {
    width: camera.width,
    height: camera.height,
    padding: isFew ? 3 : 22,
    clear: isFew,
  };
  const shunned =
    lines.length < FEW / 2 ? lines.flatMap(({ curve }) => SAMPLES.map((t) => along(curve, t))) : [];
  const placed = placeLabels(spots.slice(0, MOST_LABELS_TRIED), sizeOf, { ...room, shunned });
  Object.assign(context, { strokeStyle: theme.ground, fillStyle: theme.ink, lineWidth: 4 });
  for (const [spot, box] of placed) {
    context.font = fontOf(spot);
    spot.node.lines.forEach((line, number) => {
      const at = [box.x + box.width / 2, box.y + LINE * (number + 0.5)];
      context.strokeText(line, ...at);
      context.fillText(line, ...at);
    });
  }
  return placed;
}

export function paintRing(context, { node, x, y, radius }, view, theme) {
  context.beginPath();
  const height = node.height * view.scale;
  if (view.isDots) context.arc(x, y, radius + 3, 0, 2 * Math.PI);
  else context.roundRect(x - radius - 3, y - height / 2 - 3, 2 * radius + 6, height + 6, 10);
  Object.assign(context, { strokeStyle: theme.accent, lineWidth: 2 });
  context.stroke();
}

/** A box that is `pending` still waits for the model, and shows the preview faintly. */
export function paintBox(context, { node, x, y }, scale, theme) {
  const { width, height } = node;
  const isPlain = node.role === "plain";
  context.save();
  context.translate(x, y);
  context.scale(scale, scale);
  context.beginPath();
  context.roundRect(-width / 2, -height / 2, width, height, 7);
  context.fillStyle = isPlain ? theme.surface : theme.tint;
  Object.assign(context, {
    strokeStyle: isPlain ? theme.rule : theme.accent,
    lineWidth: isPlain ? 1 : 1.5,
  });
  context.setLineDash(node.pending ? [4, 3] : []);
  context.fill();
  context.stroke();
  const middle = node.factual == null ? 0 : -STATES / 2;
  Object.assign(context, { fillStyle: theme.ink, font: theme.font(13, isPlain ? 450 : 600) });
  node.lines.forEach((line, number) => {
    context.fillText(
      line,
      0,
      middle + BOX_LINE * (number - (node.lines.length - 1) / 2),
      width - 14,
    );
  });
  if (node.factual != null) paintStates(context, node, theme);
  context.restore();
}

function paintStates(context, node, theme) {
  const [quarter, top] = [node.width / 4, node.height / 2 - STATES];
  const write = (text, x) => context.fillText(text, x, top + STATES / 2, 2 * quarter - 8);
  context.fillStyle = theme.rule;
  context.fillRect(-2 * quarter, top, node.width, 0.7);
  context.fillRect(0, top, 0.7, STATES);
  Object.assign(context, { fillStyle: theme.muted, font: theme.font(12) });
  write(node.factual, -quarter);
  const colour = { higher: theme.raises, lower: theme.lowers }[node.change] ?? theme.muted;
  Object.assign(context, {
    fillStyle: colour,
    font: theme.font(12, 650),
    globalAlpha: node.pending ? 0.35 : 1,
  });
  write((CHANGE_MARKS[node.change] ?? "") + node.counterfactual, quarter);
}
