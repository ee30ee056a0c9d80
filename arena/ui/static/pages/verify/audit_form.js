// Choosing what to audit, and who checks it.

import { ModelList } from "../../components/models.js";
import { selectionName } from "../../components/sets.js";
import { detailOptions } from "../../components/settings.js";
import { call } from "../../lib/api.js";
import { button, field, fill, h, selectField } from "../../lib/dom.js";
import { namedForToday, t } from "../../lib/text.js";
import { handedOver } from "../history/uses.js";
import { filterOf } from "../history/view.js";
import { AuditUpload } from "./audit_upload.js";

/** @import { Actions, QueueSource, VerifierChoice } from "../../lib/records.js" */
/** @typedef {Actions["start_audit"]["given"]} Plan */

export class AuditForm {
  element = h("section.card");
  #verifier = new ModelList({ least: 1, most: 1, onchange: () => this.#draw() });
  /** @type {VerifierChoice | undefined} The best-measured one at hand. */
  #best;
  #path = h("input", { spellcheck: "false" });
  #column = h("input", { spellcheck: "false" });
  #upload = new AuditUpload(() => this.#draw());
  #prompt = h("input");
  #name = h("input", { maxlength: 60, required: true });
  /** @type {{ filter: Plan["found"], note: Element } | null} What a filter in History found. */
  #found = null;
  #limit = h("input", { type: "number", min: 1 });
  #forFolder = h("details");
  #chosen = { run: "", detail: "", writer: "" };
  /** @type {QueueSource[]} */
  #runs = [];
  /** @type {QueueSource[]} Those that the address names, such as all of one import. */
  #offered = [];
  #onstart;

  /** @param {(plan: Plan) => void} onstart */
  constructor(onstart) {
    this.#onstart = onstart;
  }

  /**
   * @param {string} [runIds] With commas between them.
   * @param {import("../history/view.js").View} [view]
   */
  async load(runIds = this.#chosen.run, view = {}) {
    this.#found = Object.keys(view).length ? { filter: filterOf(view), note: await handedOver(view) } : null;
    this.#name.value = view.q?.slice(0, 60) ?? namedForToday(t("Audit"));
    [this.#runs] = await Promise.all([call("queue_sources"), this.#loadVerifiers()]);
    this.#offered = this.#runs.filter(({ run_id }) => runIds.split(",").includes(run_id));
    this.#chosen.run = this.#offered.map(({ run_id }) => run_id).join(",");
    this.#draw();
  }

  async #loadVerifiers() {
    const first = !this.#verifier.offered;
    const [atHand] = await Promise.all([call("verifier_choices"), this.#verifier.load()]);
    this.#best = atHand.find(({ measured }) => measured);
    if (first && this.#best) this.#verifier.chosen = [[...this.#best.model]];
  }

  /** Its files belong to the audit from then on. */
  started() {
    if (!this.#chosen.run && !this.#found) this.#upload.forget();
  }

  #start() {
    if (!this.#limit.reportValidity() || (this.#found && !this.#name.reportValidity())) return;
    if (this.#upload.busy) return;
    const { run, detail, writer } = this.#chosen;
    const { token, found, name, column, encoding } = this.#upload;
    const [verifier] = this.#verifier.chosen;
    const measuredAt = verifier[0] === this.#best?.model[0] ? this.#best?.detail : null;
    this.#onstart({
      run_ids: run ? run.split(",") : [],
      path: this.#path.value,
      upload: found && { token, file: found.file, name, encoding },
      column: found ? column : this.#column.value,
      verifier,
      detail: /** @type {Plan["detail"]} */ (detail || measuredAt || null),
      limit: this.#limit.valueAsNumber || null,
      writer: writer ? [writer, null] : null,
      prompt: this.#prompt.value,
      found: this.#found?.filter,
      name: this.#name.value,
    });
  }

  /**
   * @param {string} label
   * @param {string[][]} options
   * @param {"run" | "detail" | "writer"} key
   */
  #choice(label, options, key) {
    return selectField(label, options, this.#chosen[key], (/** @type {string} */ value) => {
      this.#chosen[key] = value;
      this.#draw();
    });
  }

  #draw() {
    /** @param {QueueSource[]} some */
    const option = (some) => [
      some.map(({ run_id }) => run_id).join(","),
      `${selectionName(some[0].selection)} · ${some.map(({ model }) => model).join(", ")}`,
    ];
    const runs = [...(this.#offered.length > 1 ? [this.#offered] : []), ...this.#runs.map((run) => [run])].map(option);
    const source = this.#choice(t("Captions"), [["", t("A table or a folder")], ...runs], "run");
    source.classList.add("wide");
    const detail = this.#choice(t("Picture detail"), detailOptions(), "detail");
    this.#limit.placeholder = t("All");
    fill(
      this.element,
      this.#found
        ? [
            this.#found.note,
            h("p.hint", {}, t("Answers without a picture or a text, and controls, are left out.")),
            h("div.fields", {}, h("label.wide", {}, t("Name"), this.#name)),
          ]
        : h("div.fields", {}, source),
      !this.#found &&
        !this.#chosen.run && [this.#upload.show(), !this.#upload.token && this.#pathFields(), this.#folderSettings()],
      h(
        "div",
        { role: "group", "aria-label": t("Checked by") },
        h("small", {}, t("Checked by")),
        this.#verifier.rows(),
      ),
      h("div.fields", {}, field(t("At most"), this.#limit), detail),
      h(
        "div",
        {},
        button(".primary", t("Start the audit"), () => this.#start()),
      ),
    );
  }

  #pathFields() {
    this.#column.placeholder = t("Detect it");
    return h(
      "div.fields.on-server",
      {},
      field(t("Path on the server"), this.#path),
      field(t("Column of captions"), this.#column),
    );
  }

  #folderSettings() {
    /** @type {{ name: string }[]} */
    const models = this.#verifier.offered ?? [];
    const writers = [["", t("The verifier, if it has no captions")], ...models.map(({ name }) => [name, name])];
    this.#prompt.placeholder = "Describe this picture in detail."; // as it is sent, in either language
    fill(
      this.#forFolder,
      h("summary", {}, t("For a folder")),
      h(
        "div.fields",
        {},
        this.#choice(t("Captioned by"), writers, "writer"),
        h("label.wide", {}, t("The question, for a folder of pictures"), this.#prompt),
      ),
    );
    return this.#forFolder;
  }
}
