// One run, beside the other models' on the same items: figures, a paired test, and the items themselves.

import { call, defaults, isAdmin, latestOnly, mayVerify } from "../../lib/api.js";
import { Browser } from "../history/browser.js";
import { categoryChart } from "./category_chart.js";
import { controlsCard } from "./controls.js";
import { diffAddress, diffSummary } from "./diff_parts.js";
import { button, fill, h, select } from "../../lib/dom.js";
import { table } from "../../components/figures.js";
import { JudgeForm } from "../../components/judge_form.js";
import { attempt, loading } from "../../components/notices.js";
import { remember, remembered } from "../../lib/place.js";
import { runControls } from "./run_editor.js";
import { breakdowns, judgeChoice, overallTable } from "./run_figures.js";
import { selectionName } from "../../components/sets.js";
import { t, told, when } from "../../lib/text.js";

const MOST_BESIDE = 4;

export class Inspector {
  element = h("div.stack", {}, loading());
  #test = h("section.card");
  #judgeForm = new JudgeForm({ label: t("Ask the judge"), onended: () => this.load() });
  #judging = h("details.card", { ontoggle: () => attempt(() => this.#offerJudge()) });
  #items = new Browser();
  #callTest = latestOnly();
  #all = [];
  #beside = [];
  #judges = [];
  #chart = null;
  #wantedJudge; // null leaves the choice to the server, and `judge` is the one that it made

  constructor(runId, judge) {
    Object.assign(this, { runId, judge });
    this.#wantedJudge = remembered("run") ? remembered("run").judge : judge;
  }

  get #ids() {
    return this.#beside.map(({ id }) => id);
  }

  /** The places of the runs shown that are not controls. */
  get #rivals() {
    return this.#beside.flatMap(({ control }, index) => (control ? [] : [index]));
  }

  async load() {
    const opened = await call("open_run", { run_id: this.runId, judge: this.#wantedJudge });
    const { runs, labels, judge, judges, categories } = opened;
    this.#chart = categoryChart(runs.map(({ id }) => id), judge, categories);
    Object.assign(this, { runId: runs[0].id, judge });
    this.#judges = judges;
    this.#all = runs.map((run) => ({ ...run, label: told(labels[run.id]) }));
    const ids = this.#ids.length ? this.#ids : (remembered("run")?.ids ?? []);
    const shown = ids.flatMap((id) => this.#all.filter((run) => run.id === id));
    if (!this.#ids.length) this.#judging.open = runs[0].judged_headline && runs[0].unjudged > 0;
    await this.#show(shown.length ? shown : this.#all.slice(0, MOST_BESIDE));
  }

  async #show(beside) {
    this.#beside = beside;
    const [run] = beside;
    const rival = !run.control && run.answered > 0 && this.#rivals[1];
    const showRight = ({ control_run_id }) => {
      this.#items.change({ outcome: "right_without", against: control_run_id });
      this.#items.element.scrollIntoView();
    };
    // A model cannot be voted on against itself, so of its runs only the first goes.
    const modelOf = (index) => JSON.stringify(beside[index].identity);
    const voted = this.#rivals.filter((index) => this.#rivals.find((at) => modelOf(at) === modelOf(index)) === index);
    const toBattles = () =>
      attempt(async () => {
        const collection = await call("runs_to_battles", { run_ids: voted.map((index) => this.#ids[index]) });
        location.hash = `#/compare/next-${encodeURIComponent(collection)}`;
      });
    const resume = () =>
      attempt(async () => {
        await call("resume_run", { run_ids: [run.id] });
        location.hash = "#/benchmarks"; // where a run's progress shows
      });
    const rescore = () => attempt(() => call("rescore_runs", { run_ids: this.#ids }).then(() => this.load()));
    const setJudge = (judge) => {
      this.#wantedJudge = judge;
      attempt(() => this.load());
    };
    const judged = beside.some(({ graded, ungraded, unjudged }) => graded + ungraded + unjudged);
    const waiting = beside.some(({ ungraded, unjudged }) => ungraded + unjudged);
    fill(
      this.element,
      h(
        "div.row.start",
        {},
        h("h2", {}, selectionName(run.set)),
        run.set.starter && h("span.tag", {}, t("Ours, and not comparable with published scores")),
      ),
      runControls(run, this, run.label, () => this.load(), run.name && h("small", {}, run.model)),
      h(
        "div.row.start",
        {},
        defaults.serve_models && run.decoding && !run.finished && button(".primary", t("Resume"), resume),
        isAdmin() && rival && voted.length > 1 && button("", t("Vote on these blind"), toBattles),
        mayVerify() &&
          !run.control &&
          run.answered > 0 &&
          h("a.link", { href: `#/verify/audits-${run.id}` }, t("Audit these answers")),
      ),
      run.set.notes.map((note) => h("p.note", {}, told(note))),
      beside.map(({ label, problems }) => problems.map((each) => h("p.note", {}, `${label}: ${told(each)}`))),
      beside.map(partlyJudged),
      this.#all.length > MOST_BESIDE && this.#chooser(),
      h(
        "section.card",
        {},
        (this.#judges.length > 1 || (judged && this.#wantedJudge)) &&
          h("div.row.spread", {}, judgeChoice(this.#judges, this.#wantedJudge, setJudge)),
        overallTable(beside),
        h(
          "details",
          {},
          h("summary", {}, t("How this was run")),
          recipe(run),
          isAdmin() && button(".quiet", t("Score again"), rescore),
        ),
      ),
      isAdmin() &&
        judged &&
        fill(
          this.#judging,
          h("summary", {}, waiting ? t("Judge these answers") : t("Try another judge")),
          h("small", {}, t("For: {runs}", { runs: beside.map(({ label }) => label).join(", ") })),
          this.#judgeForm.element,
        ),
      rival && this.#test,
      controlsCard(run, showRight),
      breakdowns(beside),
      this.#chart,
      h("h2", {}, t("Items")),
      this.#items.element,
    );
    await Promise.all([this.loadItems(), rival && this.#loadTest(rival), this.#offerJudge()]);
  }

  #chooser() {
    const option = (each) => {
      const on = this.#beside.includes(each);
      const change = () =>
        attempt(() => this.#show(on ? this.#beside.filter((other) => other !== each) : [...this.#beside, each]));
      return h(
        "label.switch",
        {},
        h("input", {
          type: "checkbox",
          checked: on,
          disabled: !on && this.#beside.length === MOST_BESIDE,
          onchange: change,
        }),
        each.label,
      );
    };
    return h("div.row", {}, this.#all.slice(1).map(option));
  }

  async #loadTest(other) {
    const pair = { baseline: this.#ids[other], candidate: this.#ids[0] };
    const diff = await this.#callTest("run_diff", { ...pair, judge: this.judge });
    if (!diff) return;
    const options = this.#rivals.map((index) => [`${index}`, this.#beside[index].label]).slice(1);
    const choose = select(t("Baseline"), options, `${other}`, (index) => attempt(() => this.#loadTest(Number(index))));
    fill(
      this.#test,
      h("div.row.start", {}, h("h3", {}, t("{run} against the baseline", { run: this.#beside[0].label })), choose),
      diffSummary(diff),
      h("div.row.start", {}, h("a.button", { href: diffAddress(pair.baseline, pair.candidate) }, t("See what changed"))),
    );
  }

  async #offerJudge() {
    if (this.#judging.open && this.#judging.isConnected) await this.#judgeForm.open({ run_ids: this.#ids });
  }

  async loadItems() {
    if (!this.element.isConnected) return; // the address is another view's by now
    remember("run", { ids: this.#ids, judge: this.#wantedJudge });
    const labels = this.#beside.map(({ label }) => label);
    const beside = { ids: this.#ids, labels, judge: this.judge, controls: this.#beside[0].picture_effects };
    await this.#items.open(`#/benchmarks/${this.runId}`, { beside });
  }
}

function partlyJudged({ label, judge, graded, ungraded, unjudged }) {
  const values = { run: label, judge, graded, total: graded + ungraded + unjudged };
  const text = t("{run}: the figures from {judge} rest on only {graded} of {total} judgments.", values);
  return graded > 0 && graded < values.total && h("p.note", {}, text);
}

function recipe(run) {
  return table(
    [],
    [
      [t("Run"), `${run.id.slice(0, 8)} · ${when(run.created_at)}`],
      [t("Set"), run.set.origin],
      ...(run.set.limit ? [[t("Seed"), `${run.set.seed}`]] : []),
      ...run.settings.filter(({ applies }) => applies).map(({ name, value }) => [told(name), h("p.prompt", {}, told(value))]),
    ],
  );
}
