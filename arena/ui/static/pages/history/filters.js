// The browser's controls. Each is offered only where it would find something, or while it is in use.

import { categoryName, selectionName } from "../../components/sets.js";
import { typeName } from "../../components/verdicts.js";
import { button, h, select } from "../../lib/dom.js";
import { t } from "../../lib/text.js";
import { rightWithout } from "../benchmarks/controls.js";
import { writerName } from "../verify/claims.js";
import { COLUMN } from "./view.js";

/**
 * @import { FilterChoices } from "../../lib/records.js"
 * @import { Beside, View } from "./view.js"
 * @typedef {(changes: View) => void} Change
 */

const MOST_IN_A_LIST = 40;

/** @type {FilterChoices} */
export const NO_CHOICES = {
  ...{ kinds: [], models: [], sets: [], runs: [], categories: [], columns: [] },
  ...{ outcomes: [], labels: [], span_types: [], scored: false, doubted: false },
};

/** @returns {Record<string, string>} */
const kindNames = () => ({
  comparison: t("Model comparisons"),
  run: t("Run items"),
  import: t("Imports"),
  check: t("Checks"),
  probe: t("Probes"),
});

/** @returns {Record<string, string>} */
const outcomeNames = () => ({
  correct: t("Correct"),
  wrong: t("Wrong"),
  unreadable: t("Unreadable"),
  disagree: t("Models disagree"),
  contradicts: t("Contradicts itself"),
  unvoted: t("Not voted yet"),
  won: t("Won my vote"),
  lost: t("Lost my vote"),
  tied: t("Tie"),
  refused: t("Refused"),
  failed: t("Failed"),
  cut_off: t("Cut off at the token limit"),
});

/** @returns {Record<string, string>} */
const labelNames = () => ({
  marked: t("A person marked a hallucination"),
  clean: t("People found none"),
  suspected: t("A model marked a hallucination"),
  unlabelled: t("Not labelled yet"),
});

/** @type {(names: Record<string, string>, offered: string[], chosen?: string) => string[][]} */
const among = (names, offered, chosen) =>
  Object.entries(names).filter(([key]) => offered.includes(key) || key === chosen);

/** @type {(view: View, choices: FilterChoices, change: Change) => HTMLElement | false} */
export function kindTabs(view, { kinds }, change) {
  const tabs = [["", t("All")], ...among(kindNames(), kinds, view.kind)];
  /** @param {string[]} tab */
  const tab = ([kind, name]) =>
    button("", name, () => change({ kind }), { "aria-pressed": kind === (view.kind ?? "") });
  return tabs.length > (view.kind ? 1 : 2) && h("div.segments", { role: "group" }, tabs.map(tab));
}

/**
 * A choice that a link brought stays in sight, even where nothing has it.
 * @type {(label: string, options: string[][], value: string | undefined, onchange: (value: string) => void,
 *   least?: number) => HTMLElement | false}
 */
function chooser(label, options, value, onchange, least = 1) {
  if (options.length < least && !value) return false;
  const unknown = value && !options.some(([key]) => key === value) ? [[value, value]] : [];
  const control = select(
    label,
    [["", t("{name}: all", { name: label })], ...unknown, ...options],
    value ?? "",
    onchange,
  );
  control.classList.toggle("in-use", Boolean(value));
  return control;
}

/** @type {(name: string, values: string[], view: View, change: Change) => unknown} */
function columnChooser(name, values, view, change) {
  const key = COLUMN + name;
  const options = values.filter(Boolean).toSorted((a, b) => a.localeCompare(b, undefined, { numeric: true }));
  if (options.length <= MOST_IN_A_LIST) {
    const named = options.map((value) => [value, value]);
    return chooser(name, named, view[key], (value) => change({ [key]: value }), values.length > 1 ? 1 : 2);
  }
  const id = `column-${encodeURIComponent(name)}`;
  const onchange = () => change({ [key]: input.value });
  const input = h("input", {
    key: [change, name],
    list: id,
    value: view[key],
    "aria-label": name,
    placeholder: `${name} =`,
    onchange,
  });
  input.classList.toggle("in-use", key in view);
  const suggested = options.map((value) => h("option", { value }));
  return [input, h("datalist", { id }, suggested)];
}

/** @type {(view: View, choices: FilterChoices, change: Change, beside?: Beside) => HTMLElement | false} */
function outcomeChooser(view, { outcomes }, change, beside) {
  const controls = outcomes.includes("right_without") || view.against ? (beside?.controls ?? []) : [];
  const options = [
    ...among(outcomeNames(), outcomes, view.outcome),
    ...controls.map(({ control, control_run_id }) => [`right_without ${control_run_id}`, rightWithout(control)]),
  ];
  if (view.against && view.outcome === "right_without" && !beside)
    options.push([`${view.outcome} ${view.against}`, t("Control")]);
  const value = view.outcome === "right_without" ? `${view.outcome} ${view.against}` : view.outcome;
  return chooser(t("Outcome"), options, value, (chosen) => {
    const [outcome, against = ""] = chosen.split(" ");
    change({ outcome, against });
  });
}

/** @type {(view: View, choices: FilterChoices, change: Change, beside?: Beside) => unknown[]} */
export function filterControls(view, choices, change, beside) {
  /** @type {(key: string, label: string, options: string[][], least?: number) => HTMLElement | false} */
  const by = (key, label, options, least) =>
    chooser(label, options, view[key], (value) => change({ [key]: value }), least);
  const models = choices.models.map(([id, label]) => [id, writerName(label)]);
  const sets = choices.sets.map((name) => [name, selectionName({ name, limit: null })]);
  const runs = choices.runs.map(([{ id, name, selection }, model]) => {
    const cases = selection.limit && t("{count} cases", { count: selection.limit });
    return [id, name || [model, cases, id.slice(0, 8)].filter(Boolean).join(" · ")];
  });
  const categories = choices.categories.map((name) => [name, categoryName(name)]);
  const types = choices.span_types.map((name) => [name, typeName(name)]);
  const linked = Object.keys(view).flatMap((key) => (key.startsWith(COLUMN) ? [key.slice(COLUMN.length)] : []));
  const values = new Map(choices.columns);
  return [
    !beside && [by("model", t("Model"), models, 2), by("set", t("Set"), sets), by("run", t("Run"), runs, 2)],
    outcomeChooser(view, choices, change, beside),
    by("category", t("Category"), categories, 2),
    by("labels", t("Labels"), among(labelNames(), choices.labels, view.labels)),
    by("type", t("Type of hallucination"), view.labels === "marked" ? types : []),
    [...new Set([...values.keys(), ...linked])].map((name) =>
      columnChooser(name, values.get(name) ?? [], view, change),
    ),
    button(".starred", `★ ${t("Starred")}`, () => change({ starred: view.starred ? "" : "1" }), {
      "aria-pressed": Boolean(view.starred),
    }),
  ];
}

/** @type {(view: View, choices: FilterChoices, sort: string, change: Change) => HTMLElement} */
export function sortChooser(view, { scored, doubted }, sort, change) {
  const names = {
    position: t("In the set's order"),
    newest: t("Newest first"),
    oldest: t("Oldest first"),
    score_low: t("Lowest score first"),
    score_high: t("Highest score first"),
    doubt_high: t("Least confident first"),
    doubt_low: t("Most confident first"),
    longest: t("Longest first"),
    shortest: t("Shortest first"),
  };
  /** @type {Record<string, unknown>} */
  const applies = { position: view.run, score: scored, doubt: doubted };
  const offered = Object.keys(names).filter((key) => !(key.split("_")[0] in applies) || applies[key.split("_")[0]]);
  return select(t("Order"), among(names, offered, sort), sort, (/** @type {string} */ sort) => change({ sort }));
}
