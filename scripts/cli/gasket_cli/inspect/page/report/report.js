// Draws the charts of an HTML report. The report holds this file and those that it imports as one
// script, so no two of them may have a top-level name in common.
import { bars } from "../charts/bars.js";
import { curve } from "../charts/curve.js";
import { el } from "../charts/dom.js";
import { heat } from "../charts/heat.js";
import { histogram } from "../charts/histogram.js";
import { lanes } from "../charts/lanes.js";
import { readUnderPointer } from "../charts/lines.js";
import { axis } from "../charts/scale.js";
import { attribute } from "./attribute.js";

/** @type {Record<string, (...given: any[]) => Element | Element[]>} */
const CHARTS = {
  attribute,
  bars,
  curve,
  heat,
  histogram,
  timeline: (all, span) => [...lanes(all, span), el("div.row", {}, el("span"), axis(span, "s"))],
};

for (const place of document.querySelectorAll("[data-chart]")) {
  const [name, ...given] = JSON.parse(place.getAttribute("data-chart") ?? "");
  place.replaceWith(...[CHARTS[name](...given)].flat());
}
readUnderPointer();
