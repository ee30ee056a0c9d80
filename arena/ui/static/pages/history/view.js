// What the browser shows, as the address holds it and as the server is asked for it.

/**
 * @import { AnswerFilter, Given, PictureEffect } from "../../lib/records.js"
 * @typedef {Record<string, string>} View Only what differs from the usual. A kept column is `col.NAME`.
 * @typedef {{ ids: string[], labels: string[], judge: string | null,
 *   controls: Pick<PictureEffect, "control" | "control_run_id">[] }} Beside A run, then those beside it.
 */

export const COLUMN = "col.";
const FILTERS = "q kind model set run category outcome against judge labels type starred".split(" ");
const DISPLAY = ["sort", "layout", "item"];

/** @param {string} key */
const isFilter = (key) => FILTERS.includes(key) || key.startsWith(COLUMN);

/**
 * The view is the last part of an address, so that any page's can carry one.
 * @param {string} hash
 * @returns {View}
 */
export function viewIn(hash) {
  const pairs = [...new URLSearchParams(hash.split("/").at(-1))];
  return Object.fromEntries(pairs.filter(([key, value]) => value && (isFilter(key) || DISPLAY.includes(key))));
}

/** @type {(base: string, view: View) => string} */
export const addressOf = (base, view) => [base, `${new URLSearchParams(view)}`].filter(Boolean).join("/");

/** @param {View} view */
export const onlyFilters = (view) => Object.fromEntries(Object.entries(view).filter(([key]) => isFilter(key)));

/**
 * An empty value takes a choice away. So does a change to what it was chosen within.
 * @type {(view: View, changes: View) => View}
 */
export function changed(view, changes) {
  /** @param {string} key */
  const moved = (key) => key in changes && changes[key] !== (view[key] ?? "");
  /** @param {string} key */
  const outlived = (key) =>
    (moved("kind") && isFilter(key) && !["q", "starred"].includes(key)) ||
    (moved("set") && (["run", "category"].includes(key) || key.startsWith(COLUMN))) ||
    (moved("run") && key === "sort" && view.sort === "position");
  const kept = Object.entries(view).filter(([key]) => !outlived(key));
  return Object.fromEntries(Object.entries({ ...Object.fromEntries(kept), ...changes }).filter(([, value]) => value));
}

/** @type {(view: View) => Given<AnswerFilter>} */
export function filterOf(view) {
  const { q = "", model, set, run, category, against, type, starred, judge } = view;
  // An address may hold any word, and the server refuses one that is not a choice.
  const { kind, outcome, labels } = /** @type {Given<AnswerFilter>} */ (view);
  const columns = Object.entries(view).filter(([key]) => key.startsWith(COLUMN));
  return {
    search: q,
    kind,
    model,
    set,
    run,
    category,
    outcome,
    labels,
    judge,
    span_type: type,
    against: against?.split(",") ?? [],
    columns: columns.map(([key, value]) => [key.slice(COLUMN.length), value]),
    starred: Boolean(starred),
  };
}

/**
 * With what the page around it has fixed.
 * @type {(view: View, beside?: Beside) => View}
 */
export function within(view, beside) {
  if (!beside) return view;
  const [run, ...others] = beside.ids;
  const against = view.outcome === "disagree" ? others.join(",") : (view.against ?? "");
  return { ...view, run, ...(against && { against }), ...(beside.judge && { judge: beside.judge }) };
}
