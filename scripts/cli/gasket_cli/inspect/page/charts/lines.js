// Values over time, as steps.
import { around, el } from "./dom.js";
import { number, seconds, short } from "./format.js";
import { axis, colour, label, length, roundStep, shareOf } from "./scale.js";
import { ticks, timed, timeUnder } from "./scale.js";

/** @import { Span } from "./scale.js" */
/** @typedef {[time: number, value: number][]} Points */
/** @typedef {{ name: string, colour: number, points: Points, dashed?: boolean }} Line */

/**
 * @param {Points} points
 * @param {number} time
 */
export function valueAt(points, time) {
  return points.findLast((point) => point[0] <= time)?.[1];
}

/**
 * @param {Points} points
 * @param {number} time
 */
function reading(points, time, unit = "") {
  const value = valueAt(points, time);
  return value === undefined ? "–" : number(value) + unit;
}

/**
 * Round bounds that hold 0 and every value.
 * @param {number[]} all
 * @returns {Span}
 */
export function valueSpan(all) {
  let [low, high] = [0, 0];
  for (const value of all) {
    [low, high] = [Math.min(low, value), Math.max(high, value)];
  }
  if (low === high) high = 1;
  const step = roundStep(high - low, 5);
  return { from: Math.floor(low / step) * step, to: Math.ceil(high / step) * step };
}

/** @param {Line[]} all */
export function spanOfLines(all) {
  return valueSpan(all.flatMap((line) => line.points.map((point) => point[1])));
}

/**
 * The lines across a plot, with their values.
 * @param {Span} values
 */
export function levels(values, unit = "") {
  return ticks(values, 5).map((tick) =>
    el(
      "div.level",
      { style: `top:${length(1 - shareOf(tick, values))}` },
      el("span", {}, short(tick), unit),
    ),
  );
}

/**
 * @param {string} title
 * @param {Line[]} all
 * @param {Span} span
 * @param {Span} values
 */
function steps(title, all, span, values) {
  const paths = all.map((line) => {
    const moves = line.points.map(([time, value], index) => {
      const x = (shareOf(time, span) * 100).toFixed(2);
      const y = (100 - shareOf(value, values) * 100).toFixed(2);
      return index === 0 ? `M${x} ${y}` : `H${x}V${y}`;
    });
    const shape = { style: colour(line.colour), d: `${moves.join("")}H100` };
    return moves.length > 0 && el(line.dashed ? "path.dashed" : "path", shape);
  });
  const box = { viewBox: "0 0 100 100", preserveAspectRatio: "none" };
  return el("svg", { ...box, role: "img", "aria-label": `${title} over time` }, paths);
}

/**
 * A plot small enough for a table's row.
 * @param {string} title
 * @param {Line[]} all
 * @param {Span} span
 */
export function sparkline(title, all, span) {
  return timed("div.spark", span, steps(title, all, span, spanOfLines(all)));
}

/**
 * A plot with axes and a legend.
 * @param {string} title
 * @param {Line[]} all
 * @param {Span} span
 * @param {number} now the time that the legend reads while the pointer is elsewhere
 */
export function lines(title, all, span, now = span.to, unit = "") {
  const values = spanOfLines(all);
  const keys = all.map((line) =>
    el(
      line.dashed ? "div.key.dashed" : "div.key",
      { style: colour(line.colour) },
      label(line.name),
      el(
        "output",
        { "data-points": JSON.stringify(line.points), "aria-live": "off" },
        reading(line.points, now, unit),
      ),
    ),
  );
  const drawing = steps(title, all, span, values);
  const plot = timed("div.plot", span, levels(values, unit), drawing, el("div.cursor"));
  return el(
    "div.row.chart",
    { "data-now": now, "data-unit": unit },
    el("div.legend", {}, el("h3", {}, title), keys),
    el("div", {}, plot, axis(span, "s")),
  );
}

/**
 * @param {HTMLElement} chart
 * @param {number} [time]
 */
function readChart(chart, time) {
  const plot = /** @type {HTMLElement} */ (chart.querySelector(".plot"));
  const cursor = /** @type {HTMLElement} */ (chart.querySelector(".cursor"));
  const span = { from: Number(plot.dataset.from), to: Number(plot.dataset.to) };
  cursor.textContent = time === undefined ? "" : seconds(time);
  cursor.style.left = length(shareOf(time ?? 0, span));
  for (const output of chart.querySelectorAll("output")) {
    const points = JSON.parse(output.dataset.points ?? "[]");
    output.textContent = reading(points, time ?? Number(chart.dataset.now), chart.dataset.unit);
  }
}

/** Makes every legend read the values under the pointer, while that is over any plot. */
export function readUnderPointer() {
  let wasOver = false;
  document.addEventListener("pointermove", (event) => {
    const plot = around(event, ".plot");
    if (!plot && !wasOver) return;
    wasOver = plot !== null;
    const time = plot ? timeUnder(plot, event) : undefined;
    for (const chart of document.querySelectorAll("div.chart")) {
      readChart(/** @type {HTMLElement} */ (chart), time);
    }
  });
}
