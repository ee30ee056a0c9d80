// The Data page: choose what to export, see its first rows, and download it.

import { call, pictureUrl, poll } from "./api.js";
import { button, fill, h, refill, select, toggle } from "./dom.js";
import { eraseFold } from "./erase.js";
import { table } from "./figures.js";
import { attempt } from "./notices.js";
import { t, told, when } from "./text.js";

const kindTexts = () => ({
  answers: [t("Scored answers"), t("Every answer with its settings, scores, spans and verification.")],
  battles: [t("Pairwise votes"), t("One vote a row, in VisionArena-Battle's columns.")],
  spans: [t("Hallucination spans"), t("People's labels, in SHROOM-Visions' form.")],
  dpo: [t("Preference pairs"), t("For DPO with TRL, from votes, corrections and refined captions.")],
  "label-studio": ["Label Studio", t("Tasks with their annotations, and the labelling config.")],
  report: [t("HTML report"), t("Chosen comparisons in one file, to send to a colleague.")],
});

const formatName = (format) => ({ jsonl: "JSON Lines", parquet: "Parquet", csv: t("CSV for Excel") })[format] ?? format.toUpperCase();
const field = (label, control) => h("label", {}, label, control);

/** The start of a day in the browser's time zone, in seconds. */
function startOf(day, daysLater = 0) {
  const date = new Date(`${day}T00:00`);
  return date.setDate(date.getDate() + daysLater) / 1000;
}

export class DataPage {
  element = h("div.sheet.data");
  #preview = h("section.card.preview");
  #status = h("div.status", { role: "status" });
  #download = button(".primary", "", () => attempt(() => this.#export()));

  #choices;
  #kind = "answers";
  #format = "jsonl";
  #names = false;
  #fraction = "";
  #seed = h("input", { type: "number", step: 1, min: 0, max: 2 ** 31, required: true, value: 0 });
  #chosen = {}; // what each filter's control holds, kept across kinds
  #comparisons = new Set();
  #empty = true;
  #busy = false;
  #previews = 0;

  title = () => t("Data");

  async open() {
    this.#choices = await call("export_choices");
    await this.#draw();
  }

  get #offer() {
    return this.#choices.kinds[this.#kind];
  }

  get #filters() {
    const { models, runs, since, until } = this.#chosen;
    const all = {
      ...this.#chosen,
      models: models && [models],
      runs: runs && [runs],
      since: since && startOf(since),
      until: until && startOf(until, 1),
      comparisons: [...this.#comparisons],
    };
    return Object.fromEntries(this.#offer.filters.filter((name) => all[name]).map((name) => [name, all[name]]));
  }

  async #draw() {
    const { formats } = this.#offer;
    const report = this.#kind === "report";
    if (!formats.includes(this.#format)) this.#format = formats[0];
    const choose = (kind) => {
      this.#kind = kind;
      if (!this.#busy) fill(this.#status);
      attempt(() => this.#draw());
    };
    const kind = ([key, [name, about]]) =>
      button(".kind", [h("strong", {}, name), h("small", {}, about)], () => choose(key), { "aria-pressed": key === this.#kind });
    const fractions = [["", t("No split")], ...[10, 20, 30, 50].map((share) => [`${share / 100}`, `${share}%`])];
    const setFraction = (value) => (this.#seed.disabled = !(this.#fraction = value));
    const setNames = (on) => {
      this.#names = on;
      if (!report) attempt(() => this.#loadPreview());
    };
    setFraction(this.#fraction);
    const options = [
      field(t("File format"), select(t("File format"), formats.map((f) => [f, formatName(f)]), this.#format, (f) => (this.#format = f))),
      field(t("Test split, by picture"), select(t("Test split, by picture"), fractions, this.#fraction, setFraction)),
      field(t("Seed of the split"), this.#seed),
    ];
    const names = toggle(t("Give people's names in place of pseudonyms"), this.#names, setNames);
    refill(
      this.element,
      h("h2", {}, t("Export your data")),
      h("div.kinds", {}, Object.entries(kindTexts()).map(kind)),
      !report && h("section.card", {}, this.#filterControls()),
      h("section.card", {}, !report && h("div.fields", {}, options), h("div.row", {}, names, fill(this.#download, t("Download"))), this.#status),
      fill(this.#preview, h("p.working", {}, t("Reading…"))),
      eraseFold(),
    );
    await (report ? this.#loadComparisons() : this.#loadPreview());
  }

  #filterControls() {
    const { models, runs, queues, collections } = this.#choices;
    const set = (name) => (value) => {
      this.#chosen[name] = value;
      attempt(() => this.#loadPreview());
    };
    const plain = (names) => names.map((name) => [name, name]);
    const list = (name, label, options) => field(label, select(label, [["", t("Any")], ...options], this.#chosen[name] ?? "", set(name)));
    const day = (name, label) =>
      field(label, h("input", { type: "date", max: "9999-12-31", value: this.#chosen[name], onchange: (event) => set(name)(event.target.value) }));
    const flag = (name, label) => this.#offer.filters.includes(name) && toggle(label, Boolean(this.#chosen[name]), set(name));
    const fields = [
      list("models", t("Model"), plain(models)),
      list("runs", t("Benchmark run"), runs),
      list("queue", t("Labelling queue"), queues),
      list("collection", t("Collection"), plain(collections)),
      list("language", t("Question language"), [["en", "English"], ["ja", "日本語"], ["other", t("Other languages")]]),
      day("since", t("First day")),
      day("until", t("Last day")),
    ];
    const flags = [flag("only_labelled", t("Only what a person labelled or voted on")), flag("blind_only", t("Only blind votes with no leaked name"))];
    return [h("div.fields.filters", {}, fields), h("div.row", {}, flags)];
  }

  #allow(empty = this.#empty) {
    this.#empty = empty;
    this.#download.disabled = empty || this.#busy;
  }

  async #loadPreview() {
    const turn = ++this.#previews;
    const asked = call("export_preview", { kind: this.#kind, filters: this.#filters, names: this.#names });
    const found = await asked.catch((error) => ({ error }));
    if (turn !== this.#previews) return;
    const { error, columns, rows, count, more, sample } = found;
    this.#allow(!count);
    if (error) return fill(this.#preview, h("p.problem", {}, error.message));
    if (!count) return fill(this.#preview, h("p", {}, t("Nothing matches. Loosen the filters, or choose another kind.")));
    const row = ({ picture_id, cells }) => [picture_id && h("img", { src: pictureUrl(picture_id, true), alt: "" }), ...cells];
    fill(
      this.#preview,
      h("h3", {}, more ? t("Rows: more than {count}", { count }) : t("Rows: {count}", { count })),
      table(["image", ...columns], rows.map(row)),
      h("details", {}, h("summary", {}, t("The first row, with every column")), h("pre", { tabindex: 0 }, sample)),
    );
  }

  async #loadComparisons(shown = []) {
    const turn = ++this.#previews;
    this.#allow(!this.#comparisons.size);
    const { entries, more } = await call("history", { search: "", offset: shown.length });
    if (turn !== this.#previews) return;
    const all = [...shown, ...entries];
    const entry = ({ id, prompt, picture_id, models, created_at }) => {
      const onchange = (event) => {
        this.#comparisons[event.target.checked ? "add" : "delete"](id);
        this.#allow(!this.#comparisons.size);
      };
      const about = h("small", {}, when(created_at), " · ", models?.join(", ") ?? t("Vote on it first"));
      const box = h("input", { type: "checkbox", checked: this.#comparisons.has(id), disabled: !models, onchange });
      return h("label.choice", {}, box, picture_id && h("img", { src: pictureUrl(picture_id, true), alt: "" }), h("span", {}, prompt, about));
    };
    fill(
      this.#preview,
      h("h3", {}, all.length ? t("Choose the comparisons to report.") : t("There are no comparisons to report yet.")),
      all.map(entry),
      more && button("", t("Show older comparisons"), () => attempt(() => this.#loadComparisons(all))),
    );
  }

  async #export() {
    const splitting = this.#fraction && this.#kind !== "report";
    if (splitting && !this.#seed.reportValidity()) return;
    const split = splitting ? { test_fraction: Number(this.#fraction), seed: this.#seed.valueAsNumber } : null;
    this.#busy = true;
    this.#allow();
    try {
      const token = await call("start_export", { kind: this.#kind, format: this.#format, filters: this.#filters, names: this.#names, split });
      const cancel = button("", t("Stop"), () => attempt(() => call("stop", { id: token })));
      let progress = { rows: 0 };
      while (!progress.ended) {
        fill(this.#status, h("p.working", {}, t("Rows written: {count}", { count: progress.rows })), cancel);
        progress = await poll("export_progress", { token }, 300);
      }
      if (!progress.ready) return fill(this.#status, h("p.problem", {}, progress.error ? told(progress.error) : t("The export was cancelled.")));
      h("a", { href: new URL(`../downloads/${token}`, import.meta.url), download: true }).click();
      const done = h("p", {}, t("The download has started. Rows: {count}", { count: progress.rows }));
      fill(this.#status, done, progress.warnings.map((warning) => h("p.note", {}, told(warning))));
    } catch (error) {
      fill(this.#status);
      throw error;
    } finally {
      this.#busy = false;
      this.#allow();
    }
  }
}
