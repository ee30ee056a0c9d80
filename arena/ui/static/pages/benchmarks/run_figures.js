// The figures of runs on the same items, side by side: overall, and in each breakdown.

import { bar, figure, share, table } from "../../components/figures.js";
import { modelName } from "../../components/model_names.js";
import { categoryName } from "../../components/sets.js";
import { defaults } from "../../lib/api.js";
import { h, selectField } from "../../lib/dom.js";
import { t, told } from "../../lib/text.js";

/** @import { Figure, RunResult } from "../../lib/records.js" */

/** @param {string} name */
export const figureName = (name) => (Object.hasOwn(defaults.figures, name) ? told(defaults.figures[name]) : name);

/** @param {string} section */
function sectionName(section) {
  const [, score, by] = section.match(/^(?:(d|c_refined|c)_)?(.*)$/) ?? [];
  /** @type {Record<string, string>} */
  const names = {
    category: t("By category"),
    subject: t("By subject"),
    domain: t("By domain"),
    capability: t("By capability"),
    type: t("By question type"),
    question_type: t("By question type"),
    category_ratio: t("Ratio to the reference"),
    task: t("By task"),
    spread: t("Spread between wordings"),
  };
  const [, rate] = by.match(/^category_(.*)/) ?? [];
  return [names[by] ?? (rate ? figureName(rate) : by), score && figureName(`conscore_${score}`)]
    .filter(Boolean)
    .join(" · ");
}

/** @param {Figure} found */
const fraction = ({ value, unit }) => (value ?? 0) / (unit === "percent" ? 100 : 1);

/**
 * @param {Figure} found
 * @param {RunResult} run
 */
function shown(found, { unjudged }) {
  if (found.value == null) return unjudged ? t("Needs a judge") : "–";
  return found.unit === "count" ? String(found.value) : share(fraction(found));
}

/**
 * Each figure of a section, with every run's value for it.
 * @param {RunResult[]} runs
 * @param {string} section
 */
function rowsOf(runs, section) {
  const own = runs.map((run) => run.figures.filter((each) => each.section === section));
  const names = [...new Set(own.flat().map(({ name }) => name))];
  return names.map((name) => ({ name, found: own.map((figures) => figures.find((each) => each.name === name)) }));
}

/** @param {RunResult[]} runs */
export function overallTable(runs) {
  /** @type {(name: string, found: Figure | undefined, index: number) => unknown} */
  const value = (name, found, index) => {
    const { headline, figures, shortfall } = runs[index];
    if (!found) return name === "refused" ? "0" : "–";
    if (found !== figures[0] || headline.value == null) return shown(found, runs[index]);
    return [figure(headline), " ", shortfall && h("span.tag.flag", {}, t("Only {part}", { part: told(shortfall) }))];
  };
  /** @param {RunResult} run */
  const answered = ({ answered, failed, items }) =>
    t("{answered} of {total} answered, {failed} failed", { answered, failed, total: items });
  /** @param {RunResult} run */
  const judged = ({ judge, graded, ungraded, unjudged }) =>
    judge
      ? [
          t("{judge}: {graded} graded, {ungraded} ungraded", { judge, graded, ungraded }),
          " ",
          unjudged > 0 && h("span.tag.flag", {}, t("Not judged yet: {count}", { count: unjudged })),
        ]
      : "–";
  return table(
    ["", ...runs.map(({ label }) => h("span.contender", {}, modelName(label)))],
    [
      ...rowsOf(runs, "").map(({ name, found }) => [
        figureName(name),
        ...found.map((each, index) => value(name, each, index)),
      ]),
      [t("Items"), ...runs.map(answered)],
      ...(runs.some(({ judge }) => judge) ? [[t("Judge"), ...runs.map(judged)]] : []),
    ],
  );
}

/** @param {RunResult[]} runs */
export function breakdowns(runs) {
  const figures = runs.flatMap((run) => run.figures);
  const charted = figures.filter(
    ({ section, value }) => section && !section.endsWith("capability_type") && value != null,
  );
  const sections = new Set(charted.map(({ section }) => section));
  /** @param {string} section */
  const chart = (section) => {
    const most = Math.max(1, ...charted.filter((each) => each.section === section).map(fraction));
    const rows = rowsOf(runs, section).map(({ name, found }) => [
      [categoryName(name), " ", h("small", {}, `(${Math.max(...found.map((each) => each?.count ?? 0))})`)],
      ...found.map((each, index) =>
        each?.value == null ? "–" : bar(fraction(each) / most, shown(each, runs[index]), index),
      ),
    ]);
    const headings = runs.length > 1 ? ["", ...runs.map(({ label }) => label)] : [];
    return h("section.card.chart", {}, h("h3", {}, sectionName(section)), table(headings, rows));
  };
  return sections.size > 0 && h("div.cards.charts", { "data-count": runs.length }, [...sections].map(chart));
}

/**
 * @param {string[]} judges
 * @param {string | null} chosen Null leaves it to the server.
 * @param {(judge: string | null) => void} onchange
 */
export function judgeChoice(judges, chosen, onchange) {
  const names = [...new Set([...judges, chosen ?? ""])].filter(Boolean);
  const options = [["", t("The one that has graded most")], ...names.map((name) => [name, name])];
  return selectField(t("Judge"), options, chosen ?? "", (/** @type {string} */ name) => onchange(name || null));
}
