// What to make of the uploaded files: which table, which columns, and under which names.

import { attempt, loading } from "../../components/notices.js";
import { describedSets } from "../../components/sets.js";
import { call, latestOnly } from "../../lib/api.js";
import { button, field, fill, h, selectField, toggle } from "../../lib/dom.js";
import { t } from "../../lib/text.js";
import { ENCODINGS } from "./files.js";
import { findings, firstRows, isReady, roleFields, USUAL } from "./import_preview.js";

/** @import { UploadContents, Given, ImportPlan, PreviewView, Selection } from "../../lib/records.js" */

const NEEDS_A_PATH = ["own", "yomi", "diagrams"];

export class ImportForm {
  element = h("div.stack");
  #name = h("input", { maxlength: 200 });
  #model = h("input", { maxlength: 200, spellcheck: "false" });
  #prompt = h("input", { placeholder: "Describe this picture in detail.", onchange: () => this.#reload() });
  #call = latestOnly();
  /** @type {Given<ImportPlan> & Pick<ImportPlan, "table" | "encoding" | "answers_to" | "blind">} */
  #plan = { table: "", encoding: "", answers_to: "", blind: true };
  /** @type {Record<string, string>} */
  #columns = {};
  /** @type {PreviewView | null} */
  #preview = null;
  #error = "";
  #waiting = false;
  /** @type {Selection[]} */
  #kept = [];
  #token;
  #contents;
  #onimport;

  /**
   * @param {string} token
   * @param {UploadContents} contents
   * @param {(plan: Given<ImportPlan>) => void} onimport
   */
  constructor(token, contents, onimport) {
    this.#token = token;
    this.#contents = contents;
    this.#onimport = onimport;
  }

  /** @param {ImportPlan["kind"]} kind */
  async show(kind) {
    this.#kept = await call("kept_sets");
    if (kind === this.#plan.kind) return this.#draw();
    const { tables, whole } = this.#contents;
    const table = kind === "set" && whole ? "" : this.#plan.table || (tables[0] ?? "");
    return this.#start({ kind, table });
  }

  /** @param {object} changes Another table, or another reading of it, has other columns and names. */
  #start(changes) {
    Object.assign(this.#plan, changes);
    [this.#columns, this.#preview, this.#name.value, this.#model.value] = [{}, null, "", ""];
    return this.#load();
  }

  get #asked() {
    return { ...this.#plan, columns: this.#columns, prompt: this.#prompt.value };
  }

  #reload() {
    attempt(() => this.#load());
  }

  async #load() {
    [this.#waiting, this.#error] = [true, ""];
    this.#draw();
    try {
      if (!this.#plan.table && this.#plan.kind !== "set") throw new Error(t("There is no table among these files."));
      const preview = await this.#call("import_preview", { token: this.#token, plan: this.#asked });
      if (!preview) return;
      this.#name.value ||= preview.name;
      this.#model.value ||= preview.model;
      this.#preview = preview;
    } catch (error) {
      this.#error = /** @type {Error} */ (error).message;
    }
    this.#waiting = false;
    this.#draw();
  }

  /**
   * @param {string} role
   * @param {string} column
   */
  #choose(role, column) {
    const others = Object.entries(this.#columns).filter(([, name]) => !column || name !== column);
    this.#columns = { ...Object.fromEntries(others), [role]: column };
    if (column === USUAL) delete this.#columns[role];
    this.#reload();
  }

  #import() {
    const shown = [this.#name, this.#model].filter((input) => input.isConnected);
    if (!shown.every((input) => input.reportValidity())) return;
    const [name, model] = [this.#name, this.#model].map((input) => (shown.includes(input) ? input.value : ""));
    this.#onimport({ ...this.#asked, name, model });
  }

  #draw() {
    const preview = this.#preview;
    const hasRoles = preview && Object.keys(preview.roles).length > 0;
    const ready = preview && !this.#waiting && !this.#error && isReady(preview);
    const named = preview?.layout && h("span.tag", {}, t("In the layout of {tool}", { tool: preview.layout }));
    fill(
      this.element,
      h(
        "section.card",
        {},
        this.#sourceFields(),
        hasRoles && [
          h("div.row.start", {}, h("h3", {}, t("What each column is for")), named),
          roleFields(preview, (role, column) => this.#choose(role, column)),
        ],
        preview && [h("h3", {}, t("The first rows")), firstRows(preview)],
        h(
          "div.stack",
          { role: "status" },
          this.#error ? h("p.problem", {}, this.#error) : this.#waiting ? loading() : preview && findings(preview),
        ),
      ),
      preview &&
        h(
          "section.card",
          {},
          this.#nameFields(preview),
          h(
            "div.row.start",
            {},
            button(".primary", t("Store it"), () => this.#import(), { disabled: !ready }),
            h("small", {}, t("Nothing is stored until you press this.")),
          ),
        ),
    );
  }

  #sourceFields() {
    const { kind, table, encoding } = this.#plan;
    const { tables, pictures } = this.#contents;
    const whole = kind === "set" && pictures > 0 ? [["", t("All the pictures ({count})", { count: pictures })]] : [];
    /** @type {(label: string, options: string[][], value: string, key: string) => HTMLElement} */
    const choice = (label, options, value, key) =>
      selectField(label, options, value, (/** @type {string} */ chosen) =>
        attempt(() => this.#start({ [key]: chosen })),
      );
    const source = choice(t("Read from"), [...tables.map((name) => [name, name]), ...whole], table, "table");
    source.classList.add("double");
    const isText = table && !/\.(xlsx|parquet)$/i.test(table);
    return h(
      "div.fields",
      {},
      source,
      isText && choice(t("Encoding"), [["", t("Detect it")], ...ENCODINGS], encoding, "encoding"),
      kind === "set" && !table && h("label.wide", {}, t("The question, for a folder of pictures"), this.#prompt),
    );
  }

  /** @param {PreviewView} preview */
  #nameFields(preview) {
    const { kind, answers_to, blind } = this.#plan;
    const names = { votes: t("Name of the collection"), spans: t("Name of the queue") };
    const change = (/** @type {object} */ changes) => {
      Object.assign(this.#plan, changes);
      this.#draw();
    };
    const published = Object.entries(describedSets()).filter(([name]) => !NEEDS_A_PATH.includes(name));
    const sets = [
      ["", t("The file's own questions")],
      ...this.#kept.map(({ id, name }) => [`set:${id}`, name]),
      ...published.map(([name, [title]]) => [name, title]),
    ];
    this.#name.required = true;
    this.#model.required = preview.needs_model;
    this.#model.placeholder = kind === "votes" ? t("People voted") : kind === "spans" ? t("People marked them") : "";
    return [
      h(
        "div.fields.names",
        {},
        kind === "answers" &&
          selectField(t("Answers to"), sets, answers_to, (/** @type {string} */ name) => change({ answers_to: name })),
        !(kind === "answers" && answers_to) &&
          field(kind === "votes" || kind === "spans" ? names[kind] : t("Name of the set"), this.#name),
        kind === "answers" && !preview.roles.model && field(t("Name of the model"), this.#model),
        kind === "votes" && field(t("The model that voted, if any"), this.#model),
        kind === "spans" && field(t("The detector that marked them, if any"), this.#model),
      ),
      kind === "votes" &&
        toggle(t("The voters saw no models' names"), blind, (/** @type {boolean} */ on) => change({ blind: on })),
    ];
  }
}
