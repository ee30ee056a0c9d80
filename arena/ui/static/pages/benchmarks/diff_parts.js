// The parts of a candidate's comparison with a baseline: the verdict, the settings and the categories.

import { difference, share, table } from "../../components/figures.js";
import { categoryName } from "../../components/sets.js";
import { button, h } from "../../lib/dom.js";
import { t, told } from "../../lib/text.js";

/** @import { CategoryChange, DiffItem, DiffResult, DiffView } from "../../lib/records.js" */
/** @typedef {DiffItem["change"]} Direction */

/**
 * @param {string} baseline
 * @param {string} candidate
 */
export const diffAddress = (baseline, candidate) => `#/benchmarks/diff-${baseline}-${candidate}`;

/**
 * @param {Record<string, number>} counts By category.
 * @param {string | null} [category]
 */
export const countIn = (counts, category = null) =>
  Object.entries(counts).reduce((sum, [name, count]) => (category == null || name === category ? sum + count : sum), 0);

/** @type {(change: CategoryChange, diff: DiffResult) => boolean} */
const isWorse = ({ baseline, candidate }, { better }) =>
  (better === "higher" && candidate < baseline) || (better === "lower" && candidate > baseline);

/** @param {DiffView} view */
export function diffSummary({ diff }) {
  const { metric_title, overall, true_content, outcome, verdict, test, counts, categories, notes } = diff;
  const worse = categories.filter((each) => isWorse(each, diff));
  return [
    overall &&
      h(
        "p.difference",
        {},
        difference(overall.difference),
        h(
          "small",
          {},
          `${told(metric_title)} ${share(overall.baseline)} → ${share(overall.candidate)} · `,
          t("{count} cases", { count: overall.cases }),
        ),
      ),
    true_content && h(true_content.fell ? "p.problem" : "p", {}, told(true_content.finding)),
    h("p", {}, h(`strong.verdict.${outcome}`, {}, told(verdict)), " ", test && h("small", {}, told(test))),
    counts && h("p", {}, told(counts)),
    worse.map(({ finding }) => finding && h("p.problem", {}, told(finding))),
    notes.map((note) => h("p.hint", {}, told(note))),
  ];
}

/** @param {DiffResult} diff */
export function settingsCard({ settings }) {
  const rows = settings.map(({ title, baseline, candidate }) => [
    told(title),
    ...[baseline, candidate].map((value) => h("p.prompt", {}, told(value))),
  ]);
  return h(
    "section.card.settings-changed",
    {},
    h("h3", {}, t("What differs in their settings")),
    rows.length ? table(["", t("Baseline"), t("Candidate")], rows) : h("p.hint", {}, t("Nothing that was recorded.")),
  );
}

/**
 * A bar from the middle, to the left for a change for the worse.
 * @param {number} fraction Of the largest change.
 * @param {boolean} flagged
 */
const swing = (fraction, flagged) =>
  h(
    "span.swing",
    { "aria-hidden": true },
    h(`span.${fraction < 0 ? "fell" : "rose"}${flagged ? ".flagged" : ""}`, {
      style: `width: ${Math.abs(fraction) * 50}%`,
    }),
  );

/**
 * @param {DiffView} view
 * @param {(which: Direction, category: string) => void} showItems
 */
export function categoriesCard(view, showItems) {
  const { categories } = view.diff;
  const largest = Math.max(0.1, ...categories.map((each) => Math.abs(each.difference.value ?? 0)));
  /** @type {(which: Direction, name: string, heading: string) => unknown} */
  const items = (which, name, heading) => {
    const count = countIn(view[which], name);
    const label = { "aria-label": `${categoryName(name)}, ${heading}: ${count}` };
    return count ? button(".quiet", `${count}`, () => showItems(which, name), label) : h("span.none", {}, "0");
  };
  const sign = view.diff.better === "lower" ? -1 : 1;
  /** @type {(change: CategoryChange, index: number) => unknown[]} */
  const row = ({ name, cases, baseline, candidate, difference: change, flagged, significance }, index) => [
    [categoryName(name), " ", h("small", {}, `(${cases})`)],
    [
      difference(change),
      " ",
      flagged &&
        h(
          isWorse(categories[index], view.diff) ? "span.tag.flag" : "span.tag.chosen",
          {},
          `${candidate < baseline ? `▼ ${t("Fell")}` : `▲ ${t("Rose")}`}, ${significance}`,
        ),
    ],
    swing((sign * (change.value ?? 0)) / largest, flagged),
    share(baseline),
    share(candidate),
    items("regressed", name, t("Regressed")),
    items("fixed", name, t("Fixed")),
  ];
  const headings = ["", t("Difference"), "", t("Baseline"), t("Candidate"), t("Regressed"), t("Fixed")];
  return (
    categories.length > 0 &&
    h(
      "section.card.changes",
      {},
      h("h3", {}, sign < 0 ? t("By category, the largest rise first") : t("By category, the largest fall first")),
      table(headings, categories.map(row)),
      h(
        "small",
        {},
        t(
          "Among many categories some move by chance, so one is flagged only if its change survives Holm's correction at 5%. Brackets are paired 95% intervals, which are not corrected.",
        ),
      ),
    )
  );
}
