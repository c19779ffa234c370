// Where a scene's nodes and arrows fall on the screen, and which of them is under the pointer.

const BOW = 0.08; // so that two opposite links do not hide each other
const REACH = 7;
const MOST_ARROWS_TO_POINT_AT = 1500;

/** What the camera sees of a scene. An arrow with both ends far out of sight is left out. */
export function project(scene, camera) {
  const isDots = scene.style === "dots";
  const growth = isDots ? Math.min(1.4, camera.scale ** 0.62) : camera.scale;
  const all = scene.nodes.map((node, index) => {
    const [x, y] = camera.toScreen(node.x, node.y);
    const radius = Math.max(0.9, (node.width / 2) * growth);
    return { node, index, x, y, radius, degree: 0, isSeen: camera.sees([x, y], radius + 120) };
  });
  const lines = [];
  for (const arrow of scene.arrows) {
    const [from, to] = [all[arrow.cause], all[arrow.effect]];
    from.degree += 1;
    to.degree += 1;
    if (isDots && !from.isSeen && !to.isSeen) continue;
    const curve = isDots ? bowed(from, to) : arrow.curve.map(([x, y]) => camera.toScreen(x, y));
    lines.push({ arrow, from, to, curve });
  }
  return { all, spots: all.filter((spot) => spot.isSeen), lines, scale: camera.scale, isDots };
}

function bowed(from, to) {
  const bendX = (from.x + to.x) / 2 - (to.y - from.y) * BOW;
  const bendY = (from.y + to.y) / 2 + (to.x - from.x) * BOW;
  const rim = ({ x, y, radius }, gap) => {
    const share = Math.min(0.9, (radius + gap) / (Math.hypot(bendX - x, bendY - y) || 1));
    return [x + (bendX - x) * share, y + (bendY - y) * share];
  };
  const handle = ([x, y]) => [(x + 2 * bendX) / 3, (y + 2 * bendY) / 3];
  const [start, end] = [rim(from, 1), rim(to, 3)];
  return [start, handle(start), handle(end), end];
}

/** The point at `share` (0 to 1) of the way along a run of cubic Bézier segments. */
export function along(curve, share) {
  const segments = (curve.length - 1) / 3;
  const segment = Math.min(segments - 1, Math.floor(share * segments));
  const t = share * segments - segment;
  const weights = [(1 - t) ** 3, 3 * (1 - t) ** 2 * t, 3 * (1 - t) * t * t, t ** 3];
  const sum = (axis) =>
    weights.reduce((total, w, n) => total + w * curve[3 * segment + n][axis], 0);
  return [sum(0), sum(1)];
}

export function spotAt(view, x, y) {
  const distance = view.isDots
    ? (spot) => Math.hypot(spot.x - x, spot.y - y) - spot.radius - 4
    : (spot) =>
        Math.max(
          Math.abs(spot.x - x) - spot.radius,
          Math.abs(spot.y - y) - (spot.node.height * view.scale) / 2,
        );
  return nearest(view.spots, distance, 0);
}

export function lineAt(view, x, y) {
  if (view.lines.length > MOST_ARROWS_TO_POINT_AT) return null;
  const distance = ({ curve }) => {
    const steps = 4 * (curve.length - 1);
    const points = Array.from({ length: steps + 1 }, (_, step) => along(curve, step / steps));
    return Math.min(...points.slice(1).map((end, step) => toSegment(x, y, points[step], end)));
  };
  return nearest(view.lines, distance, REACH);
}

/** The next spot in the direction [dx, dy], with those straight ahead preferred. */
export function spotBeside(view, from, [dx, dy]) {
  const distance = (spot) => {
    const ahead = (spot.x - from.x) * dx + (spot.y - from.y) * dy;
    const aside = Math.abs((spot.x - from.x) * dy - (spot.y - from.y) * dx);
    return ahead > 0.5 ? ahead + 2 * aside : Infinity;
  };
  return nearest(view.all, distance, Infinity);
}

function nearest(items, distance, limit) {
  let best = null;
  for (const item of items) {
    const away = distance(item);
    if (away < limit) [best, limit] = [item, away];
  }
  return best;
}

function toSegment(x, y, [x0, y0], [x1, y1]) {
  const [dx, dy] = [x1 - x0, y1 - y0];
  const t = Math.max(0, Math.min(1, ((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy || 1)));
  return Math.hypot(x0 + t * dx - x, y0 + t * dy - y);
}
