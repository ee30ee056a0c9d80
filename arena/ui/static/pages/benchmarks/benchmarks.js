// The Benchmark page: start a run, and compare models by benchmarks. Every cell opens onto its items.

import { modelName } from "../../components/model_names.js";
import { call, defaults, isAdmin, latestOnly } from "../../lib/api.js";
import { copyButtons } from "../../components/copy_table.js";
import { DiffView } from "./diff.js";
import { button, fill, h } from "../../lib/dom.js";
import { emptyState, getAnswers } from "../../components/empty.js";
import { figure, share, table } from "../../components/figures.js";
import { Inspector } from "./inspector.js";
import { attempt, loading } from "../../components/notices.js";
import { reportAddress } from "../data/report.js";
import { judgeChoice } from "./run_figures.js";
import { chooseRuns, runChoices, RunList } from "./run_list.js";
import { Runner } from "./runner.js";
import { selectionName } from "../../components/sets.js";
import { systemNote } from "../../components/system_prompt.js";
import { language, t, told } from "../../lib/text.js";

export class BenchmarksPage {
  element = h("div.sheet.benchmarks");
  #results = h("div.stack");
  #published = h("div");
  #runner = new Runner(() => Promise.all([this.#load(), this.#list.load()]));
  #list = new RunList(() => {
    this.#counted = null; // other runs may bring other columns
    return this.#load();
  });
  #call = latestOnly();
  #judge = null;
  #counted = null; // the columns in the mean; null for the usual ones
  #chosen = [];
  #ticked = []; // the published models in the table
  #comparable = null; // whether some run followed their protocol
  #run = null; // the one that is showing, with its language

  title = () => t("Benchmark");

  leave() {
    this.#run = null;
  }

  /** What the table is made from, and so what a copy or a report of it is. */
  get chosen() {
    return { run_ids: this.#chosen, judge: this.#judge, counted: this.#counted, published: this.#ticked };
  }

  async open(address) {
    // Between one run's filters, only its items change.
    if (this.#run?.language === language() && this.#run.view.runId === address) return this.#run.view.loadItems();
    this.leave();
    const kept = /^set-[0-9a-f]+$/.test(address ?? "") && address.replace("-", ":");
    if (address && !kept) {
      const pair = address.match(/^diff(?:-([0-9a-f]{8,})-([0-9a-f]{8,}))?$/);
      const view = pair
        ? new DiffView(pair[1], pair[2], this.#judge)
        : new Inspector(decodeURIComponent(address), this.#judge);
      fill(this.element, h("a.link", { href: "#/benchmarks" }, `← ${t("All results")}`), view.element);
      try {
        await view.load();
        if (!pair && view.element.isConnected) this.#run = { view, language: language() };
      } catch (error) {
        fill(view.element, h("p.problem", {}, error.message));
      }
      return;
    }
    fill(this.#published);
    const form = defaults.serve_models && [h("h2", {}, t("Run a benchmark")), this.#runner.element];
    fill(this.element, fill(this.#results, loading()), form, this.#list.element, this.#published);
    await Promise.all([form && this.#runner.open(kept), this.#load(), this.#list.open()]);
    if (kept) this.#runner.element.scrollIntoView({ block: "center" });
  }

  async #load() {
    const asked = { judge: this.#judge, counted: this.#counted, choices: runChoices(), published: this.#ticked };
    const overview = await this.#call("benchmark_overview", asked);
    if (!overview) return;
    const { table: board, chosen, left_out, unfinished, judges, published } = overview;
    this.#chosen = chosen;
    this.#list.showChosen(chosen);
    const setJudge = (judge) => {
      this.#judge = judge;
      attempt(() => this.#load());
    };
    const addImports = () => {
      chooseRuns(left_out, true);
      attempt(() => this.#load());
    };
    const cells = board.lines.flatMap((line) => Object.values(line.cells));
    const comparable = new Set(cells.map(({ set }) => set.name)).size < cells.length;
    fill(
      this.#results,
      h(
        "div.row.spread",
        {},
        h("h2", {}, t("Results")),
        h(
          "div.row.spread",
          {},
          (judges.length > 1 || this.#judge) && judgeChoice(judges, this.#judge, setJudge),
          comparable && h("a.button", { href: "#/benchmarks/diff" }, t("Baseline against candidate")),
        ),
      ),
      board.lines.length
        ? this.#table(board)
        : !left_out.length && this.#whyEmpty(chosen, unfinished),
      left_out.length > 0 &&
        h(
          "div.row.start",
          {},
          h("small", {}, t("Imported runs with their own questions, not in the table: {count}", { count: left_out.length })),
          button(".quiet", t("Add them"), addImports),
        ),
      !this.#runner.running &&
        unfinished.length > 0 &&
        h(
          "section.card.unfinished",
          {},
          h("h3", {}, t("Unfinished runs")),
          unfinished.map((group) => this.#unfinished(group)),
        ),
    );
    if (this.#published.firstChild && this.#comparable === overview.comparable) return;
    this.#comparable = overview.comparable;
    const tick = (model, on) => {
      this.#ticked = [...this.#ticked.filter((each) => each !== model), ...(on ? [model] : [])];
      attempt(() => this.#load());
    };
    fill(this.#published, publishedTables(published, this.#ticked, overview.comparable && tick));
  }

  #whyEmpty(chosen, unfinished) {
    if (!chosen.length && Object.values(runChoices()).includes(false))
      return h("p.note", {}, t("No run is chosen. Tick some in the list of runs below."));
    if (!defaults.serve_models) return emptyState(t("No results yet."), getAnswers());
    if (this.#runner.running || unfinished.length) return emptyState(t("No results yet."));
    const why = t("No results yet. The starter sets need no download and take a few minutes on a CPU.");
    return emptyState(why, [() => this.#runner.startFirstStarter(), t("Run a starter set")]);
  }

  #table({ columns, lines, published }) {
    const count = (id, on) => {
      this.#counted = columns
        .filter((column) => (column.set.id === id ? on : column.counted))
        .map((column) => column.set.id);
      attempt(() => this.#load());
    };
    const judgeOf = ({ id }) => lines.map(({ cells }) => cells[id]).find((each) => each?.judged_headline && each.judge);
    const heading = ({ set, counted }) => [
      set.starter && h("span.tag", {}, t("Starter set")),
      judgeOf(set) && h("small.judged-by", {}, `${t("Judge")}: ${judgeOf(set).judge}`),
      h(
        "label.switch",
        {},
        h("input", {
          type: "checkbox",
          checked: counted,
          onchange: (event) => count(set.id, event.target.checked),
        }),
        selectionName(set),
      ),
    ];
    const row = ({ label, apart, cells, mean, mean_rank, control }) => [
      [
        modelName(label),
        apart.length > 0 && h("small.apart", {}, apart.map(told).join(" · ")),
        systemNote(Object.values(cells)[0].system),
      ],
      ...columns.map(({ set }) => cell(cells[set.id], apart.map(told))),
      mean == null ? "–" : share(mean),
      control ? h("span.tag", {}, t("Control")) : (mean_rank?.toFixed(2) ?? "–"),
    ];
    const publishedRow = ({ model, scores }) => [
      [modelName(model), " ", h("span.tag", {}, t("Published"))],
      ...columns.map(({ set }) => (set.id in scores ? share(scores[set.id]) : "–")),
      "–",
      "–",
    ];
    const rows = [...lines.map(row), ...published.map(publishedRow)];
    const report = reportAddress(this.#chosen, this.#judge, { published: published.map(({ model }) => model) });
    return h(
      "section.card.scores",
      {},
      table([t("Model"), ...columns.map(heading), t("Mean score"), t("Mean rank")], rows),
      published.length > 0 && h("p.hint", {}, aboutPublished()),
      h(
        "small",
        {},
        t(
          "Brackets are 95% intervals. The means cover the columns that are switched on, for models that have finished them all. Starter sets are ours, and not comparable with published scores.",
        ),
      ),
      h(
        "div.row.spread",
        {},
        copyButtons((format) => call("scores_as", { format, ...this.chosen, language: language() })),
        isAdmin() && h("a.button", { href: report }, t("Write a report")),
      ),
    );
  }

  #unfinished(group) {
    const { set, decoding, control } = group[0];
    const run_ids = group.map(({ id }) => id);
    const archive = () =>
      attempt(async () => {
        await call("edit_runs", { run_ids, archived: true });
        await Promise.all([this.#load(), this.#list.load()]);
      });
    const line = ({ id, name, model, items, answered, failed, problems }) => [
      h(
        "div.row",
        {},
        h("a.link", { href: `#/benchmarks/${id}` }, name || model),
        h("small", {}, t("{answered} of {total} answered, {failed} failed", { answered, failed, total: items })),
      ),
      problems.map((problem) => h("p.note", {}, told(problem))),
    ];
    return h(
      "div.row.spread",
      {},
      h(
        "div",
        {},
        h(
          "div.row",
          {},
          h("strong", {}, selectionName(set)),
          control && h("span.tag", {}, t("Control")),
          h("small", {}, t("{name}: {value}", { name: t("Token limit"), value: decoding.max_tokens })),
        ),
        group.map(line),
      ),
      h(
        "div.row",
        {},
        button(".quiet", t("Archive"), archive),
        defaults.serve_models && button(".primary", t("Resume"), () => this.#runner.resume(run_ids)),
      ),
    );
  }
}

function cell(run, apart) {
  if (!run) return "–";
  const { headline, figures, unjudged, shortfall } = run;
  const plain = figures.find(({ name }) => name === "contains_answer");
  const waiting = unjudged ? t("Needs a judge") : t("Open");
  const partial = shortfall && (headline.value != null || run.answered < run.items);
  return h(
    `a.cell${partial ? ".partial" : ""}`,
    { href: `#/benchmarks/${run.id}`, title: run.note || null },
    headline.value == null ? waiting : figure(headline),
    headline.value == null && plain && h("small", {}, t("Contains the answer"), ` ${share(plain.value)}`),
    partial && h("span.tag.flag", {}, t("Only {part}", { part: told(shortfall) })),
    run.name && !apart.includes(run.name) && h("small.run-name", {}, run.name),
  );
}

const aboutPublished = () =>
  t(
    "Published rows are from SB Intuitions' evaluation of Sarashina2-Vision (2025). They were not measured here and take no rank. Our scorers mend some parsing faults, and our judge's prompt is our own.",
  );

/** Without `tick`, no run in the table followed their protocol. */
function publishedTables(rows, ticked, tick) {
  const boxes = []; // a model may be in both tables
  const named = (model) => {
    if (!tick) return model;
    const onchange = () => {
      for (const other of boxes) if (other.value === model) other.checked = box.checked;
      tick(model, box.checked);
    };
    const box = h("input", { type: "checkbox", value: model, checked: ticked.includes(model), onchange });
    boxes.push(box);
    return h("label.switch", {}, box, model);
  };
  const headings = (title) => [
    title,
    "Heron-Bench",
    "JMMMU",
    "JDocQA",
    t("Complex diagrams"),
    t("Mean score"),
    t("Mean rank"),
  ];
  const part = (name, title) =>
    table(
      headings(title),
      rows
        .filter((row) => row.table === name)
        .map((row) => [named(row.model), ...[...row.scores, row.mean].map((score) => share(score)), row.mean_rank.toFixed(2)]),
    );
  return h(
    "details.card",
    {},
    h("summary", {}, t("Published scores, for reference")),
    h(
      "div.stack",
      {},
      h("small", {}, aboutPublished()),
      h(
        "p.hint",
        {},
        tick
          ? t("Tick a model to add it to the results.")
          : t(
              "To tick them into the results, run the whole of JMMMU or JDocQA, or the whole of Heron-Bench judged by gpt-4o-2024-08-06.",
            ),
      ),
      part("domestic", t("Japanese models")),
      part("international", t("International models")),
    ),
  );
}
