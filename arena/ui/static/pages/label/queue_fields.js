// The fields that making a queue shares with changing one.

import { defaults } from "../../lib/api.js";
import { field, h, toggle } from "../../lib/dom.js";
import { selectionName } from "../../components/sets.js";
import { t } from "../../lib/text.js";
import { typeName } from "../../components/verdicts.js";

/** @import { KeptFields } from "./kept_fields.js" */
/** @import { QueueSource } from "../../lib/records.js" */

/**
 * The usual types are shown in the page's language, and stored under their own names.
 * @param {string} name
 */
export const typeOf = (name) => defaults.labels.find((type) => typeName(type) === name.trim()) ?? name;

/** @param {KeptFields} form */
export const nameField = (form) => field(t("Name"), form.input("name", { maxlength: 60, required: true }));

/** @param {KeptFields} form */
export const peopleField = (form) =>
  field(t("Annotators for each"), form.input("per_item", { type: "number", min: 1, max: 1000, required: true }));

/** @param {KeptFields} form */
export const limitField = (form) =>
  field(t("Number of items"), form.input("limit", { type: "number", min: 1, placeholder: t("All") }));

/** @param {KeptFields} form */
export function guidelinesField(form) {
  const placeholder = t("For example: mark the shortest text whose change would make the answer right.");
  const text = form.input("guidelines", { rows: 3, maxlength: 20000, placeholder }, "textarea");
  return h("label.wide", {}, t("Guidelines"), text);
}

/** @param {KeptFields} form */
export const switches = (form) =>
  h(
    "div.row",
    {},
    form.toggle(t("Show suggestions, confidence and references"), "hints"),
    form.toggle(t("Count labels and votes made elsewhere"), "reuses"),
    form.toggle(t("Open to visitors"), "public"),
  );

/** @type {(form: KeptFields, sources: QueueSource[]) => string[]} without any run that has gone since it was ticked */
export const chosenRuns = (form, sources) =>
  sources.map(({ run_id }) => run_id).filter((id) => form.values.run_ids.includes(id));

/** @type {(form: KeptFields, sources: QueueSource[]) => HTMLElement} */
export function sourcesField(form, sources) {
  const chosen = new Set(chosenRuns(form, sources));
  const comparisons = h("input", { type: "checkbox", role: "switch", checked: !chosen.size, disabled: true });
  /** @param {QueueSource} source */
  const row = ({ run_id, model, selection, answers }) =>
    toggle(`${selectionName(selection)} · ${model} (${answers})`, chosen.has(run_id), (/** @type {boolean} */ on) => {
      chosen[on ? "add" : "delete"](run_id);
      form.set("run_ids", [...chosen]);
      comparisons.toggleAttribute("checked", !chosen.size);
    });
  return h(
    "div.sources",
    { role: "group", "aria-label": t("Answers from") },
    h("p.hint", {}, t("Answers from")),
    h("label.switch", {}, comparisons, t("Comparisons, unless you choose runs or imported answers")),
    sources.map(row),
  );
}
