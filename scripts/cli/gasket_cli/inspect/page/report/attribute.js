// A report's plot of one attribute, in amounts or in percent, with a cross at each defeat.
import { el } from "../charts/dom.js";
import { seconds } from "../charts/format.js";
import { lines, spanOfLines, valueAt } from "../charts/lines.js";
import { colour, length, shareOf } from "../charts/scale.js";

/** @import { Line, Points } from "../charts/lines.js" */
/** @import { Span } from "../charts/scale.js" */
/** @typedef {Line & { percents?: Points, falls: number[] }} Track */

/**
 * @param {Track[]} all
 * @param {Span} span
 */
function crosses(all, span) {
  const values = spanOfLines(all);
  return all.flatMap((line) =>
    line.falls.map((time) => {
      const top = length(1 - shareOf(valueAt(line.points, time) ?? 0, values));
      const style = `${colour(line.colour)}left:${length(shareOf(time, span))};top:${top}`;
      return el("span.fall", { style, title: `${line.name} falls at ${seconds(time)}` }, "×");
    }),
  );
}

/**
 * @param {string} title
 * @param {Track[]} all
 * @param {Span} span
 * @param {boolean} inPercent at first, if every fighter has a maximum
 */
export function attribute(title, all, span, inPercent) {
  const place = el("div");
  const box = /** @type {HTMLInputElement} */ (el("input", { type: "checkbox" }));
  const hasPercents = all.every((line) => line.percents);
  const choice = el("label.percent", {}, box, "% of maximum");
  function draw() {
    const shown = all.map((line) => ({
      ...line,
      points: (box.checked && line.percents) || line.points,
    }));
    const chart = lines(title, shown, span, span.to, box.checked ? "%" : "");
    chart.querySelector(".plot")?.append(...crosses(shown, span));
    if (hasPercents) chart.querySelector(".legend")?.append(choice);
    place.replaceChildren(chart);
  }
  box.checked = hasPercents && inPercent;
  box.addEventListener("change", () => {
    draw();
    box.focus();
  });
  draw();
  return place;
}
