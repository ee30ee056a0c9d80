// False claims removed against true claims kept, with the point in view and the built-in rules'.

import { share } from "../../components/figures.js";
import { t } from "../../lib/text.js";

/** @import { CalibrationResult, Point } from "../../lib/records.js" */

const [WIDTH, HEIGHT] = [420, 270];
const [LEFT, RIGHT, TOP, BOTTOM] = [54, WIDTH - 22, 12, HEIGHT - 44];
const TICKS = [0, 0.2, 0.4, 0.6, 0.8, 1];

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Element | string)[]} children
 */
function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** @param {CalibrationResult} result */
export function curvePlot({ curve, built_in, cut_off }) {
  const lowest = Math.min(0.9, ...[...curve, built_in].map(({ kept }) => kept.lower ?? 1));
  const chosen = curve.find((each) => each.cut_off === cut_off) ?? curve[0];
  // The lower point is named below and the other above, so that close names do not change places.
  const lower = (chosen.removed.value ?? 0) > (built_in.removed.value ?? 0) ? "built-in" : "chosen";
  const range = Math.ceil((1 - lowest) * 20) / 20; // so that the ticks fall on whole percents
  const x = (/** @type {number | null} */ kept) => LEFT + ((1 - (kept ?? 1)) / range) * (RIGHT - LEFT);
  const y = (/** @type {number | null} */ removed) => BOTTOM - (removed ?? 0) * (BOTTOM - TOP);
  const line = (/** @type {string} */ style, /** @type {number[]} */ [x1, y1, x2, y2]) =>
    shape("line", { class: style, x1, y1, x2, y2 });
  const text = (/** @type {string} */ words, /** @type {number[]} */ [left, top], anchor = "middle") =>
    shape("text", { x: left, y: top, "text-anchor": anchor }, words);
  /** @type {(point: Point, style: string, name?: string) => Element} */
  const marker = ({ kept, removed }, style, name) => {
    const [cx, cy] = [x(kept.value), y(removed.value)];
    const leftwards = cx > (LEFT + RIGHT) / 2;
    return shape(
      "g",
      { class: style },
      shape("title", {}, `${share(kept.value ?? 0)} · ${share(removed.value ?? 0)}`),
      line("interval", [cx, y(removed.lower), cx, y(removed.upper)]),
      line("interval", [x(kept.lower), cy, x(kept.upper), cy]),
      shape("circle", { cx, cy, r: name ? 5 : 2.5 }),
      name
        ? text(name, [cx + (leftwards ? -9 : 9), cy + (style === lower ? 17 : -9)], leftwards ? "end" : "start")
        : "",
    );
  };
  return shape(
    "svg",
    { class: "calibration-curve", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img" },
    shape("title", {}, t("False claims removed against true claims kept, with 95% intervals")),
    ...TICKS.flatMap((tick) => [
      line("grid", [LEFT, y(tick), RIGHT, y(tick)]),
      text(`${Math.round(tick * 100)}%`, [LEFT - 8, y(tick) + 4], "end"),
      text(`${Math.round(100 - tick * range * 100)}%`, [x(1 - tick * range), BOTTOM + 18]),
    ]),
    text(t("True claims kept"), [(LEFT + RIGHT) / 2, HEIGHT - 6]),
    shape("g", { transform: "rotate(-90)" }, text(t("False claims removed"), [-(TOP + BOTTOM) / 2, 12])),
    shape("polyline", { points: curve.map(({ kept, removed }) => `${x(kept.value)},${y(removed.value)}`).join(" ") }),
    ...curve.map((each) => marker(each, "point")),
    marker(built_in, "built-in", t("Built-in rules")),
    marker(chosen, "chosen", t("This point")),
  );
}
