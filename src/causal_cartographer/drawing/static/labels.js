// Finding room for labels. One that would touch another is left out until there is room.

const CELL = 64;
const GAP = 3;

class Occupied {
  #cells = new Map();

  add(box) {
    for (const key of cellsOf(box)) this.#cells.set(key, [...(this.#cells.get(key) ?? []), box]);
  }

  touches(box) {
    return cellsOf(box).some((key) => this.#cells.get(key)?.some((other) => overlap(box, other)));
  }
}

function cellsOf({ x, y, width, height }) {
  const keys = [];
  for (let column = Math.floor(x / CELL); column * CELL <= x + width; column++) {
    for (let row = Math.floor(y / CELL); row * CELL <= y + height; row++)
      keys.push(column * 4096 + row);
  }
  return keys;
}

const overlap = (a, b) =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

export const contains = (box, [x, y]) =>
  x >= box.x && x <= box.x + box.width && y >= box.y && y <= box.y + box.height;

const padded = ({ x, y, width, height }, by) => ({
  x: x - by,
  y: y - by,
  width: width + 2 * by,
  height: height + 2 * by,
});

/** Below the dot, above it, to its right and to its left. */
function placesFor({ x, y, radius }, [width, height], roomWidth) {
  const reach = radius + GAP;
  const isInSight = x >= 0 && x <= roomWidth;
  const centred = isInSight
    ? Math.max(GAP, Math.min(x - width / 2, roomWidth - width - GAP))
    : x - width / 2;
  return [
    [centred, y + reach],
    [centred, y - reach - height],
    [x + reach, y - height / 2],
    [x - reach - width, y - height / 2],
  ].map(([left, top]) => ({ x: left, y: top, width, height }));
}

/**
 * Gives a box to each dot that there is room to label, the earlier dots first.
 * `sizeOf(dot)` is its label's [width, height], and `padding` the least space between labels.
 * With `clear`, no label covers a dot. A label takes the side with the fewest of the `shunned` points.
 */
export function placeLabels(dots, sizeOf, { width, height, padding, clear, shunned = [] }) {
  const taken = new Occupied();
  const placed = new Map();
  for (const { x, y, radius } of clear ? dots : []) {
    taken.add(padded({ x, y, width: 0, height: 0 }, radius));
  }
  const fits = (box) =>
    box.x >= 0 &&
    box.y >= 0 &&
    box.x + box.width <= width &&
    box.y + box.height <= height &&
    !taken.touches(box);
  for (const dot of dots) {
    const places = placesFor(dot, sizeOf(dot), width).filter(fits);
    const costs = places.map(
      (place) => shunned.filter((point) => contains(padded(place, GAP), point)).length,
    );
    const box = places[costs.indexOf(Math.min(...costs))];
    if (!box) continue;
    taken.add(padded(box, padding));
    placed.set(dot, box);
  }
  return placed;
}
