// Changing a queue that people may be labelling in: its settings, its types, and more answers.

import { call } from "../../lib/api.js";
import { button, fill, h, kbd } from "../../lib/dom.js";
import { KeptFields } from "./kept_fields.js";
import {
  chosenRuns,
  guidelinesField,
  limitField,
  nameField,
  peopleField,
  sourcesField,
  switches,
  typeOf,
} from "./queue_fields.js";
import { t } from "../../lib/text.js";
import { typeName } from "../../components/verdicts.js";

/** @import { Queue, TypeEdit } from "../../lib/records.js" */

const MOST_TYPES = 9;

/** @type {(queue: Queue, title: string, form: KeptFields, submit: HTMLElement, ...fields: unknown[]) => HTMLElement} */
function sheet(queue, title, form, submit, ...fields) {
  const back = `#/label/review-${queue.id}`;
  const cancel = h("a.link", { href: back, onclick: () => form.forget() }, t("Cancel"));
  return h(
    "div.sheet",
    {},
    h("a.link", { href: back }, `← ${t("Review")}`),
    h("h2", {}, queue.name),
    h("section.card", {}, h("h3", {}, title), fields, h("div.row.start", {}, submit, cancel)),
  );
}

/** @param {KeptFields} form */
function typesField(form) {
  /** @type {TypeEdit[]} */
  const types = structuredClone(form.values.types);
  const rows = h("div.type-rows");
  /** @type {(type: TypeEdit, index: number) => HTMLElement} */
  const row = (type, index) => {
    const was = type.was && typeName(type.was);
    const note = h("small");
    const explain = () => {
      const gone = was && !type.name.trim();
      const renamed = was && type.name !== type.was && t("was {name}", { name: was });
      note.textContent = gone ? t("{name} will be removed", { name: was }) : renamed || "";
    };
    /** @param {{ target: HTMLInputElement }} event */
    const oninput = ({ target: { value } }) => {
      type.name = type.was && value === was ? type.was : typeOf(value);
      form.set("types", structuredClone(types));
      explain();
    };
    const label = t("Type {number}", { number: index + 1 });
    const input = h("input", { value: typeName(type.name), maxlength: 60, "aria-label": label, oninput });
    explain();
    return h(`div.type-row.type-${index % MOST_TYPES}`, {}, kbd(index + 1), input, note);
  };
  const add = () => {
    types.push({ was: null, name: "" });
    draw();
    [...rows.querySelectorAll("input")].at(-1)?.focus();
  };
  const draw = () =>
    fill(rows, types.map(row), types.length < MOST_TYPES && h("div", {}, button(".quiet", t("Add a type"), add)));
  draw();
  return h(
    "div.stack.types-field",
    { role: "group", "aria-label": t("Types") },
    h("p.hint", {}, t("Types. A renamed one keeps its labels. To remove one that nobody has used, clear its name.")),
    rows,
  );
}

/** @param {string} queue_id */
export async function settingsSheet(queue_id) {
  const { queue } = await call("queue_settings", { queue_id });
  const types = queue.labels.map((name) => ({ was: name, name }));
  const form = new KeptFields(`settings/${queue.id}`, { ...queue, types });
  const save = async () => {
    await call("edit_queue", { queue_id, edit: form.changes });
    return `#/label/review-${queue.id}`;
  };
  return sheet(
    queue,
    t("Queue settings"),
    form,
    form.submitButton(t("Save the changes"), save),
    h("div.fields.settings-fields", {}, nameField(form), peopleField(form), guidelinesField(form)),
    queue.kind === "spans" && typesField(form),
    switches(form),
  );
}

/** @param {string} queue_id */
export async function addingSheet(queue_id) {
  const [{ queue, batches }, sources] = await Promise.all([
    call("queue_settings", { queue_id }),
    call("queue_sources"),
  ]);
  const form = new KeptFields(`adding/${queue.id}`, { run_ids: batches.at(-1)?.run_ids ?? [], limit: null });
  const add = async () => {
    await call("add_to_queue", { queue_id, run_ids: chosenRuns(form, sources), limit: form.values.limit });
    return `#/label/review-${queue.id}`;
  };
  const order =
    queue.order === "random"
      ? t("Those that the queue lacks are drawn at random, and come after the ones that it has.")
      : t("Those that the queue lacks come after the ones that it has, the most suspect first.");
  return sheet(
    queue,
    t("Add answers"),
    form,
    form.submitButton(t("Add to the queue"), add),
    h("p.hint", {}, order),
    sourcesField(form, sources),
    h("div.fields", {}, limitField(form)),
  );
}
