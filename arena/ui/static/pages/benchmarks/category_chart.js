// A chart of the categories that the reader ticks, with the models in order of their mean.

import { bar, share, table } from "../../components/figures.js";
import { attempt } from "../../components/notices.js";
import { categoryName } from "../../components/sets.js";
import { ticks } from "../../components/ticks.js";
import { isAdmin, latestOnly } from "../../lib/api.js";
import { fill, h } from "../../lib/dom.js";
import { t, told } from "../../lib/text.js";
import { reportAddress } from "../data/report.js";

/** @import { CategoryChart } from "../../lib/records.js" */

const MOST_RUNS = 50; // as the server takes

/** @param {CategoryChart} chart */
function drawn({ categories, lines, about }) {
  const most = Math.max(1, ...lines.flatMap(({ scores }) => scores.map((score) => score ?? 0)));
  /** @type {(score: number | null, series: number) => unknown} */
  const cell = (score, series) => (score == null ? "–" : bar(score / most, share(score), series));
  const rows = lines.map(({ label, mean, scores }) => [told(label), [mean, ...scores].map(cell)].flat());
  return [table([t("Model"), t("Mean score"), ...categories.map(categoryName)], rows), h("small", {}, told(about))];
}

/**
 * @param {string[]} ids Of runs on the same items.
 * @param {string | null} judge
 * @param {string[]} names The categories that have scores.
 */
export function categoryChart(ids, judge, names) {
  const run_ids = ids.slice(0, MOST_RUNS);
  const chart = h("div.stack");
  const callChart = latestOnly();
  /** @param {string[]} categories */
  const show = async (categories) => {
    const charts = await callChart("chart_categories", { run_ids, judge, categories });
    if (!charts) return;
    const report = h("a.link", { href: reportAddress(run_ids, judge, { categories }) }, t("Write a report"));
    fill(chart, charts.map(drawn), charts.length > 0 && isAdmin() && report);
  };
  /** @param {string[]} categories */
  const onchange = (categories) => attempt(() => show(categories));
  return (
    names.length > 1 &&
    h(
      "details.card.chosen-categories",
      {},
      h("summary", {}, t("Chart chosen categories")),
      h("div.stack", {}, ticks(names, [], onchange, categoryName), chart),
    )
  );
}
