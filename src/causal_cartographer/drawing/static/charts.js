// Small charts for the side panel.

import { h, svg } from "./dom.js";

const WIDTH = 360;
const LEFT = 44;
const RIGHT = WIDTH - 14;
const TRENDS = { up: 0, flat: 1, down: 2 };
const GLYPHS = { up: "M0-5 5 4H-5z", flat: "M-5-1.5h10v3H-5z", down: "M0 5 5-4H-5z" };

const text = (x, y, words, anchor = "end") => svg("text", { x, y, "text-anchor": anchor }, words);
const rule = (y, label) => [
  svg("path", { class: "grid", d: `M${LEFT} ${y}H${RIGHT}` }),
  text(LEFT - 10, y + 3.5, label),
];
const short = (number) =>
  number.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 3 });

function chart(label, height, [first, last], ...marks) {
  const ends =
    first === last
      ? text((LEFT + RIGHT) / 2, height - 3, first, "middle")
      : [text(LEFT, height - 3, first, "start"), text(RIGHT, height - 3, last)];
  return svg(
    "svg",
    { class: "chart", viewBox: `0 0 ${WIDTH} ${height}`, role: "img", "aria-label": label },
    marks,
    ends,
  );
}

function scale(values, from, to) {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  return (value) =>
    least === most ? (from + to) / 2 : from + ((value - least) / (most - least)) * (to - from);
}

/** A variable's values by date: its trends in three rows, and its numbers in their commonest unit. */
export function valueCharts(readings) {
  const dated = readings.filter(({ passage }) => passage.date).toReversed();
  if (dated.length < 2) return null;
  const time = ({ passage }) => Date.parse(passage.date);
  const across = scale(dated.map(time), LEFT + 8, RIGHT - 8);
  const axis = {
    x: (reading) => across(time(reading)),
    ends: [dated[0], dated.at(-1)].map((r) => r.passage.date),
  };
  const numbers = dated.filter(
    ({ value, passage }) => typeof value === "number" && passage.modality === "observed",
  );
  const series = [...Map.groupBy(numbers, ({ variable, unit }) => `${variable}\n${unit}`).values()];
  const [longest = []] = series.sort((a, b) => b.length - a.length);
  const trends = dated.filter(({ trend }) => trend);
  return [
    trends.length > 1 && trendChart(trends, axis),
    longest.length > 1 && numberChart(longest, axis),
  ];
}

function trendChart(readings, { x, ends }) {
  const y = (trend) => 14 + 22 * TRENDS[trend];
  const alike = Map.groupBy(readings, ({ trend, passage }) =>
    [trend, passage.date, passage.modality].join(),
  );
  const marks = [...alike.values()].map((some) => {
    const [{ trend, passage }] = some;
    const transform = `translate(${x(some[0])} ${y(trend)}) scale(${Math.min(2, 0.8 + 0.2 * Math.sqrt(some.length) ** 1.5)})`;
    const title = svg("title", `${passage.date}: ${trend} in ${some.length} (${passage.modality})`);
    return svg(
      "path",
      { class: `trend ${trend} ${passage.modality}`, d: GLYPHS[trend], transform },
      title,
    );
  });
  return chart(
    "Trends over time",
    86,
    ends,
    Object.keys(TRENDS).map((trend) => rule(y(trend), trend)),
    marks,
  );
}

function numberChart(readings, { x, ends }) {
  const values = readings.map(({ value }) => value);
  const y = scale(values, 72, 24);
  const points = readings.map((reading) => [x(reading), y(reading.value)]);
  const dot = ([cx, cy], n) =>
    svg("circle", { class: "point", cx, cy, r: 3 }, svg("title", readings[n].words));
  const rules = [...new Set([Math.min(...values), Math.max(...values)])].map((value) =>
    rule(y(value), short(value)),
  );
  const caption = text(
    LEFT,
    11,
    [readings[0].variable, readings[0].unit].filter(Boolean).join(", "),
    "start",
  );
  const line = svg("polyline", { class: "series", points: points.join(" ") });
  return chart("Numbers over time", 96, ends, caption, rules, line, points.map(dot));
}

/** `bars` are [label, height] pairs in order, and `words` says a height. */
export function barChart(label, bars, words = short) {
  const most = Math.max(...bars.map(([, height]) => height)) || 1;
  const step = (RIGHT - LEFT) / bars.length;
  const bar = ([name, value], number) => {
    const [height, width] = [value && Math.max(1, (56 * value) / most), Math.min(28, step * 0.76)];
    const place = { x: LEFT + step * (number + 0.5) - width / 2, y: 66 - height, width, height };
    return svg("rect", { class: "bar", ...place }, svg("title", `${name}: ${words(value)}`));
  };
  const picture = chart(
    label,
    84,
    [bars[0][0], bars.at(-1)[0]],
    rule(10, words(most)),
    rule(66, "0"),
    bars.map(bar),
  );
  return h("figure", h("figcaption.note", label), picture);
}
