// The report: choose runs and comparisons, read the result, and download it.

import { download } from "../../components/download.js";
import { emptyState } from "../../components/empty.js";
import { attempt, loading } from "../../components/notices.js";
import { categoryName, selectionName } from "../../components/sets.js";
import { ticks } from "../../components/ticks.js";
import { thumbnail } from "../../components/viewer.js";
import { call } from "../../lib/api.js";
import { button, fill, h, selectField, showAddress, toggle } from "../../lib/dom.js";
import { language, t, told, when } from "../../lib/text.js";

/** @import { OfferedComparison, OfferedRun, ReportChoices, ReportOptions } from "../../lib/records.js" */

/** @typedef {{ metric: string | null, published: string[], categories: string[] }} Focus */

/**
 * @param {string[]} runIds With the baseline first.
 * @param {string | null} judge
 * @param {Partial<Focus>} [focus]
 */
export function reportAddress(runIds, judge, { metric, published = [], categories = [] } = {}) {
  const query = new URLSearchParams({ ...(judge && { judge }), ...(metric && { metric }) });
  for (const model of published) query.append("published", model);
  for (const name of categories) query.append("category", name);
  return [["#/data/report", ...runIds].join("-"), `${query}`].filter(Boolean).join("/");
}

/** @type {(hash: string) => Focus} */
function focusIn(hash) {
  const query = new URLSearchParams(hash.split("/").at(-1));
  return { metric: query.get("metric"), published: query.getAll("published"), categories: query.getAll("category") };
}

export class ReportPage {
  element = h("div.sheet.data.report-page");
  #runList = h("section.card");
  #comparisonList = h("div.stack");
  #options = h("div.stack");
  #status = h("div.status", { role: "status" });
  #preview = h("div.stack");

  /** @type {ReportChoices} */
  #choices = { runs: [], judges: [] };
  /** @type {string[]} The first is the baseline. */
  #runs = [];
  /** @type {Set<string>} */
  #comparisons = new Set();
  #settings = { language: "", format: "html", judge: "", battles: false, names: false };
  /** @type {Focus} */
  #focus = { metric: null, published: [], categories: [] };
  #focusFields = h("div.stack");
  /** @type {string | null} The runs and the judge that those fields were drawn for. */
  #focusFor = null;
  #everyRun = false;
  #busy = false;
  #previews = 0;

  /**
   * @param {string[]} [runIds] Without them, what was last chosen is taken up again.
   * @param {string} [judge] Whose marks those runs are read through.
   */
  async open(runIds, judge = "") {
    if (runIds) {
      this.#settings.judge = judge;
      this.#focus = focusIn(location.hash);
    }
    this.#focusFor = null;
    fill(this.element, loading());
    this.#choices = await call("report_choices");
    const { runs } = this.#choices;
    const wanted = runIds ?? this.#runs;
    this.#runs = wanted.filter((id) => runs.some((run) => run.id === id));
    const comparisons = h(
      "details.card",
      { open: !runs.length || this.#comparisons.size > 0 },
      h("summary", {}, t("Add comparisons")),
      this.#comparisonList,
    );
    fill(
      this.element,
      h("h2", {}, t("Write a report")),
      this.#runs.length < wanted.length &&
        h("p.note", {}, t("A run in this link has no answers here, and is left out.")),
      this.#runList,
      comparisons,
      h("section.card", {}, this.#focusFields, this.#options, this.#status),
      this.#preview,
    );
    await Promise.all([this.#listComparisons([]), this.#changed()]);
  }

  get #filters() {
    const { judge, battles } = this.#settings;
    return {
      runs: this.#runs,
      comparisons: [...this.#comparisons],
      language: this.#settings.language || language(),
      ...(this.#runs.length > 0 && { judge: judge || null, battles, ...this.#focus }),
    };
  }

  get #empty() {
    return this.#runs.length + this.#comparisons.size === 0;
  }

  async #changed() {
    this.#showAddress();
    if (!this.#busy) fill(this.#status);
    this.#drawRuns();
    this.#drawOptions();
    const turn = ++this.#previews;
    await this.#offerFocus(turn);
    if (turn !== this.#previews) return;
    if (this.#empty) return fill(this.#preview, h("p.hint", {}, t("Choose the runs or comparisons to report.")));
    fill(this.#preview, loading());
    const asked = call("report_preview", { filters: this.#filters, names: this.#settings.names });
    const shown = await asked.then(
      ({ html, warnings }) => [
        warnings.map((warning) => h("p.note", {}, told(warning))),
        h("iframe", { sandbox: "", srcdoc: html, title: t("The report") }),
      ],
      (error) => h("p.problem", {}, error.message),
    );
    if (turn === this.#previews) fill(this.#preview, shown);
  }

  #showAddress() {
    if (this.element.isConnected) showAddress(reportAddress(this.#runs, this.#settings.judge, this.#focus), false);
  }

  /**
   * What the chosen runs do not allow is unticked.
   * @param {number} turn
   */
  async #offerFocus(turn) {
    const asked = { run_ids: this.#runs, judge: this.#settings.judge || null };
    if (this.#focusFor === JSON.stringify(asked)) return;
    const options = await call("report_options", asked);
    if (turn !== this.#previews) return;
    this.#focusFor = JSON.stringify(asked);
    const { metric, published, categories } = this.#focus;
    this.#focus = {
      metric: this.#runs.length > 1 && options.metrics.some(({ name }) => name === metric) ? metric : null,
      published: published.filter((model) => options.published.includes(model)),
      categories: categories.filter((name) => options.categories.includes(name)),
    };
    this.#showAddress();
    this.#drawFocus(options);
  }

  /** @param {ReportOptions} options */
  #drawFocus({ metrics, published, categories }) {
    const focus = this.#focus;
    /** @param {keyof Focus} name */
    const set = (name) => (/** @type {string | string[]} */ value) =>
      this.#change(() => Object.assign(focus, { [name]: value || null }));
    /** @type {(title: string, name: "published" | "categories", all: string[], nameOf?: typeof categoryName) => unknown} */
    const folded = (title, name, all, nameOf) =>
      all.length > 1 &&
      h(
        "details",
        { open: focus[name].length > 0 },
        h("summary", {}, title),
        ticks(all, focus[name], set(name), nameOf),
      );
    const offered = [["", t("The main score")], ...metrics.map(({ name, title }) => [name, told(title)])];
    fill(
      this.#focusFields,
      this.#runs.length > 1 &&
        h("div.fields", {}, selectField(t("Metric"), offered, focus.metric ?? "", set("metric"))),
      folded(t("Chart chosen categories"), "categories", categories, categoryName),
      folded(t("Add published scores"), "published", published),
    );
  }

  /** @param {() => unknown} change */
  #change(change) {
    change();
    attempt(() => this.#changed());
  }

  #drawRuns() {
    const { runs } = this.#choices;
    const listed = runs.filter(({ id, usual }) => usual || this.#everyRun || this.#runs.includes(id));
    /** @param {OfferedRun} run */
    const choice = ({ id, label, shortfall }) => {
      const others = this.#runs.filter((each) => each !== id);
      const checked = this.#runs.includes(id);
      const onchange = () =>
        this.#change(() => {
          this.#runs = checked ? others : [...others, id];
        });
      const box = h("input", { type: "checkbox", checked, onchange });
      return h("label.switch", {}, box, told(label), shortfall && h("small", {}, told(shortfall)));
    };
    const sets = [...new Map(listed.map(({ selection }) => [selection.id, selection])).values()];
    const showAll = () => {
      this.#everyRun = true;
      this.#drawRuns();
    };
    fill(
      this.#runList,
      h("h3", {}, t("Runs")),
      sets.map((set) =>
        h(
          "fieldset",
          {},
          h("legend", {}, selectionName(set)),
          listed.filter(({ selection }) => selection.id === set.id).map(choice),
        ),
      ),
      listed.length < runs.length && h("div", {}, button(".quiet", t("Show archived and imported runs"), showAll)),
      !runs.length && emptyState(t("No results yet."), ["#/benchmarks", t("Run a benchmark")]),
    );
  }

  #drawOptions() {
    const { runs, judges } = this.#choices;
    const settings = this.#settings;
    /** @param {string} name */
    const set = (name) => (/** @type {string | boolean} */ value) =>
      this.#change(() => Object.assign(settings, { [name]: value }));
    /** @param {string} id */
    const setBaseline = (id) =>
      this.#change(() => {
        this.#runs = [id, ...this.#runs.filter((each) => each !== id)];
      });
    const chosen = runs.filter(({ id }) => this.#runs.includes(id));
    const baselines = chosen.map(({ id, label, selection }) => [id, `${told(label)} · ${selectionName(selection)}`]);
    const languages = Object.entries({ en: "English", ja: "日本語" });
    const formats = Object.entries({ html: t("One HTML file"), md: t("Markdown with pictures") });
    const anyJudge = [["", t("The one that has graded most")], ...judges.map((name) => [name, name])];
    const setFormat = (/** @type {string} */ format) => Object.assign(settings, { format });
    fill(
      this.#options,
      h(
        "div.fields",
        {},
        chosen.length > 1 && selectField(t("Baseline"), baselines, this.#runs[0], setBaseline),
        chosen.length > 0 && judges.length > 1 && selectField(t("Judge"), anyJudge, settings.judge, set("judge")),
        selectField(t("Language of the report"), languages, this.#filters.language, set("language")),
        selectField(t("File format"), formats, settings.format, setFormat),
      ),
      h(
        "div.row",
        {},
        chosen.length > 1 && toggle(t("Add the votes on these runs' battles"), settings.battles, set("battles")),
        toggle(t("Give people's names, notes and reasons"), settings.names, set("names")),
        button(".primary", t("Download"), () => attempt(() => this.#download()), {
          disabled: this.#empty || this.#busy,
        }),
      ),
    );
  }

  /** @param {OfferedComparison[]} shown */
  async #listComparisons(shown) {
    const { comparisons, more } = await call("report_comparisons", { offset: shown.length });
    const all = [...shown, ...comparisons];
    /** @param {OfferedComparison} comparison */
    const choice = ({ id, prompt, picture_id, models, created_at }) => {
      const onchange = () => this.#change(() => this.#comparisons.delete(id) || this.#comparisons.add(id));
      const about = h("small", {}, when(created_at), " · ", models?.join(", ") ?? t("Vote on it first"));
      const box = h("input", { type: "checkbox", checked: this.#comparisons.has(id), disabled: !models, onchange });
      return h("label.choice", {}, box, picture_id && thumbnail(picture_id), h("span", {}, prompt, about));
    };
    fill(
      this.#comparisonList,
      all.length ? all.map(choice) : h("p.hint", {}, t("There are no comparisons to report yet.")),
      more && button("", t("Show older comparisons"), () => attempt(() => this.#listComparisons(all))),
    );
  }

  async #download() {
    const { format, names } = this.#settings;
    const started = call("start_export", { kind: "report", format, filters: this.#filters, names, split: null });
    this.#busy = true;
    this.#drawOptions();
    try {
      await download(this.#status, started, false);
    } finally {
      this.#busy = false;
      this.#drawOptions();
    }
  }
}
