// Does it need the picture? A run against its controls, and the buttons that make them.

import { difference, share, table } from "../../components/figures.js";
import { attempt } from "../../components/notices.js";
import { categoryName } from "../../components/sets.js";
import { call, defaults } from "../../lib/api.js";
import { button, h } from "../../lib/dom.js";
import { t } from "../../lib/text.js";

/** @import { Gain, PictureEffect, RunResult } from "../../lib/records.js" */
/** @typedef {PictureEffect["control"]} Control */

/** @returns {Record<Control, string>} */
export const controlNames = () => ({ none: t("No picture"), swapped: t("Another item's picture") });

/** @param {Control} control */
export const rightWithout = (control) =>
  control === "none" ? t("Right with no picture") : t("Right with another picture");

/** @param {Gain} gain */
function verdict({ difference: { lower, upper } }) {
  if (lower == null || upper == null) return t("These cases are too few or too alike to test.");
  if (lower > 0) return t("The picture helps.");
  return upper < 0 ? t("The model does better without the picture.") : t("The difference could be chance.");
}

/**
 * @param {PictureEffect} effect
 * @param {(effect: PictureEffect) => void} showItems
 */
function effectPart(effect, showItems) {
  const { control, overall, by_category, right_without } = effect;
  const name = controlNames()[control];
  if (!overall) return h("p.hint", {}, `${name}: `, t("There are no scores to compare yet."));
  /** @type {(title: string, gain: Gain) => unknown[]} */
  const row = (title, { cases, with_picture, without_picture, difference: gain }) => [
    [title, " ", h("small", {}, `(${cases})`)],
    difference(gain),
    share(with_picture),
    share(without_picture),
  ];
  const categories = Object.entries(by_category).map(([category, gain]) => row(categoryName(category), gain));
  return h(
    "div.stack.effect",
    {},
    h("p", {}, h("strong", {}, name), " · ", verdict(overall)),
    table(
      ["", t("From the picture"), t("Its own picture"), name],
      [row(t("Overall"), overall), ...(categories.length > 1 ? categories : [])],
    ),
    h(
      "div.row.start",
      {},
      button(".quiet", `${rightWithout(control)} (${right_without.length})`, () => showItems(effect)),
    ),
  );
}

/** @param {RunResult} run */
function starters(run) {
  /** @type {[Control, string][]} */
  const offers = [
    ["none", t("Run it with no picture")],
    ["swapped", t("Run it with swapped pictures")],
  ];
  /** @param {Control} picture */
  const start = (picture) =>
    attempt(async () => {
      await call("start_control", { run_id: run.id, picture });
      location.hash = "#/benchmarks"; // where a run's progress shows
    });
  return offers
    .filter(([picture]) => !run.picture_effects.some(({ control }) => control === picture))
    .map(([picture, label]) => button("", label, () => start(picture)));
}

/**
 * @param {RunResult} run
 * @param {(effect: PictureEffect) => void} showItems
 */
export function controlsCard(run, showItems) {
  const effects = run.picture_effects;
  const offers = defaults.serve_models && run.decoding && !run.control ? starters(run) : [];
  const unpaired = run.control
    ? t("This is a control. Run the same model with the same settings and its own pictures to compare.")
    : t("Many questions can be answered blind. A control run shows how much of this score comes from the picture.");
  return (
    (effects.length > 0 || offers.length > 0 || run.control) &&
    h(
      "section.card.controls",
      {},
      h("h3", {}, t("Does it need the picture?")),
      effects.map((effect) => effectPart(effect, showItems)),
      h(
        "small",
        {},
        effects.length ? t("Brackets are paired 95% intervals, on the cases that both runs answered.") : unpaired,
      ),
      offers.length > 0 && h("div.row.start", {}, offers),
    )
  );
}
