// The Export page: choose what to export, see its first rows, and download it.

import { call } from "../../lib/api.js";
import { download } from "../../components/download.js";
import { button, field, fill, h, selectField, showAddress, toggle } from "../../lib/dom.js";
import { emptyState, getAnswers, getVotes, openQueues } from "../../components/empty.js";
import { eraseFold } from "./erase.js";
import { table } from "../../components/figures.js";
import { handedOver } from "../history/uses.js";
import { attempt, loading } from "../../components/notices.js";
import { collectionName, selectionName } from "../../components/sets.js";
import { startOf, t, told } from "../../lib/text.js";
import { addressOf, filterOf } from "../history/view.js";
import { thumbnail } from "../../components/viewer.js";

const kindTexts = () => ({
  answers: [t("Scored answers"), t("Every answer with its settings, scores, spans and verification.")],
  battles: [t("Pairwise votes"), t("One vote a row, in VisionArena-Battle's columns.")],
  spans: [t("Hallucination spans"), t("People's labels, in SHROOM-Visions' form.")],
  dpo: [t("Preference pairs"), t("For DPO with TRL, from votes, corrections and refined captions.")],
  sft: [t("Corrected captions"), t("For fine-tuning with TRL. Corrections by a model are marked.")],
  "label-studio": ["Label Studio", t("Tasks with their annotations, and the labelling config.")],
});

const firstStep = (kind) => ({ answers: getAnswers, battles: getVotes, dpo: getVotes })[kind]?.() ?? openQueues();

const formatName = (format) =>
  ({ jsonl: "JSON Lines", parquet: "Parquet", csv: t("CSV for Excel") })[format] ?? format.toUpperCase();

export class DataPage {
  element = h("div.sheet.data");
  #preview = h("section.card.preview");
  #status = h("div.status", { role: "status" });
  #download = button(".primary", "", () => attempt(() => this.#export()));

  #erase;
  #choices;
  #kind = "answers";
  #format = "jsonl";
  #names = false;
  #fraction = "";
  #seed = h("input", { type: "number", step: 1, min: 0, max: 2 ** 31, required: true, value: 0 });
  #chosen = {}; // what each filter's control holds, kept across kinds
  #handed = null; // a filter from History
  #handedNote;
  #empty = true;
  #busy = false;
  #previews = 0;

  title = () => t("Export");

  async open(view = this.#handed ?? {}) {
    this.#handed = Object.keys(view).length ? view : null;
    if (this.#handed) showAddress(addressOf("#/data/export", view), false);
    this.#erase = eraseFold(this.#erase?.open, () => this.#erased());
    fill(this.element, loading());
    await this.#load();
  }

  /** What was chosen or previewed may be among what is gone. */
  async #erased() {
    this.#chosen = {};
    await this.#load();
  }

  async #load() {
    const note = this.#handed && handedOver(this.#handed).catch((error) => h("p.problem", {}, error.message));
    [this.#choices, this.#handedNote] = await Promise.all([call("export_choices"), note]);
    await this.#draw();
  }

  get #offer() {
    return this.#choices.kinds[this.#kind];
  }

  get #found() {
    return this.#handed && this.#offer.filters.includes("answers") ? filterOf(this.#handed) : null;
  }

  get #filters() {
    if (this.#found) return {};
    const { models, runs, since, until } = this.#chosen;
    const all = {
      ...this.#chosen,
      models: models && [models],
      runs: runs && [runs],
      since: since && startOf(since),
      until: until && startOf(until, 1),
    };
    return Object.fromEntries(this.#offer.filters.filter((name) => all[name]).map((name) => [name, all[name]]));
  }

  async #draw() {
    const { formats } = this.#offer;
    if (!formats.includes(this.#format)) this.#format = formats[0];
    const choose = (kind) => {
      this.#kind = kind;
      if (!this.#busy) fill(this.#status);
      attempt(() => this.#draw());
    };
    const kind = ([key, [name, about]]) =>
      button(".kind", [h("strong", {}, name), h("small", {}, about)], () => choose(key), {
        "aria-pressed": key === this.#kind,
      });
    const fractions = [["", t("No split")], ...[10, 20, 30, 50].map((share) => [`${share / 100}`, `${share}%`])];
    const setFraction = (value) => (this.#seed.disabled = !(this.#fraction = value));
    const setNames = (on) => {
      this.#names = on;
      attempt(() => this.#loadPreview());
    };
    setFraction(this.#fraction);
    const options = [
      selectField(
        t("File format"),
        formats.map((f) => [f, formatName(f)]),
        this.#format,
        (f) => (this.#format = f),
      ),
      selectField(t("Test split, by picture"), fractions, this.#fraction, setFraction),
      field(t("Seed of the split"), this.#seed),
    ];
    const names = toggle(t("Give people's names, notes and reasons"), this.#names, setNames);
    fill(
      this.element,
      h("h2", {}, t("Export your data")),
      h("div.kinds", {}, Object.entries(kindTexts()).map(kind)),
      h("section.card.export-options", {}, this.#filterControls()),
      h(
        "section.card.export-options",
        {},
        h("div.fields", {}, options),
        h("div.row", {}, names, fill(this.#download, t("Download"))),
        this.#status,
      ),
      fill(this.#preview, loading()),
      this.#erase,
    );
    await this.#loadPreview();
  }

  #filterControls() {
    const everything = button(".quiet", t("Choose from everything instead"), () => (location.hash = "#/data/export"));
    if (this.#found) return h("div.row", {}, this.#handedNote, everything);
    const { models, runs, queues, collections, judges } = this.#choices;
    const set = (name) => (value) => {
      this.#chosen[name] = value;
      attempt(() => this.#loadPreview());
    };
    const runName = (text) => text.replace(/^[^,]+/, (name) => selectionName({ name })); // it starts with its set
    const list = (name, label, options) =>
      selectField(label, [["", t("All")], ...options], this.#chosen[name] ?? "", set(name));
    const day = (name, label) =>
      field(
        label,
        h("input", {
          type: "date",
          max: "9999-12-31",
          value: this.#chosen[name],
          onchange: (event) => set(name)(event.target.value),
        }),
      );
    const flag = (name, label) =>
      this.#offer.filters.includes(name) && toggle(label, Boolean(this.#chosen[name]), set(name));
    const fields = [
      list(
        "models",
        t("Model"),
        models.map((name) => [name, name]),
      ),
      list(
        "runs",
        t("Benchmark run"),
        runs.map(([id, text]) => [id, runName(text)]),
      ),
      list("queue", t("Labelling queue"), queues),
      list(
        "collection",
        t("Collection"),
        collections.map((name) => [name, collectionName(name)]),
      ),
      list("language", t("Question language"), [
        ["en", "English"],
        ["ja", "日本語"],
        ["other", t("Other languages")],
      ]),
      day("since", t("First day")),
      day("until", t("Last day")),
      this.#offer.filters.includes("judge") &&
        judges.length > 0 &&
        selectField(
          t("Votes by"),
          [["", t("People")], ...judges.map((name) => [name, name])],
          this.#chosen.judge ?? "",
          set("judge"),
        ),
    ];
    const flags = [
      flag("only_labelled", t("Only what a person labelled or voted on")),
      flag("blind_only", t("Only blind votes with no leaked name")),
    ];
    return [h("div.fields.filters", {}, fields), h("div.row", {}, flags)];
  }

  #allow(empty = this.#empty) {
    this.#empty = empty;
    this.#download.disabled = empty || this.#busy;
  }

  async #loadPreview() {
    const turn = ++this.#previews;
    const asked = call("export_preview", { kind: this.#kind, filters: this.#filters, names: this.#names, found: this.#found });
    const found = await asked.catch((error) => ({ error }));
    if (turn !== this.#previews) return;
    const { error, columns, rows, count, more, sample, warnings } = found;
    this.#allow(!count);
    if (error) return fill(this.#preview, h("p.problem", {}, error.message));
    const leftOut = warnings.map((warning) => h("p.note", {}, told(warning)));
    if (!count) {
      const filtered = this.#found || Object.keys(this.#filters).some((name) => this.#chosen[name]);
      const advice = filtered
        ? h("p.hint", {}, t("Nothing matches. Loosen the filters, or choose another kind."))
        : emptyState(t("There is nothing of this kind yet. Compare, vote or label first."), firstStep(this.#kind));
      return fill(this.#preview, leftOut, advice);
    }
    const row = ({ picture_id, cells }) => [picture_id && thumbnail(picture_id), ...cells];
    fill(
      this.#preview,
      h("h3", {}, more ? t("Rows: more than {count}", { count }) : t("Rows: {count}", { count })),
      leftOut,
      table(["image", ...columns], rows.map(row)),
      h("details", {}, h("summary", {}, t("The first row, with every column")), h("pre", { tabindex: 0 }, sample)),
    );
  }

  async #export() {
    const splitting = this.#fraction;
    if (splitting && !this.#seed.reportValidity()) return;
    const split = splitting ? { test_fraction: Number(this.#fraction), seed: this.#seed.valueAsNumber } : null;
    this.#busy = true;
    this.#allow();
    try {
      const choice = { kind: this.#kind, format: this.#format, filters: this.#filters, names: this.#names, split };
      await download(this.#status, call("start_export", { ...choice, found: this.#found }));
    } finally {
      this.#busy = false;
      this.#allow();
    }
  }
}
