// Baseline against candidate: is it better, in which categories, and on which items?

import { rawSwitch } from "../../components/answer_text.js";
import { emptyState } from "../../components/empty.js";
import { attempt, loading } from "../../components/notices.js";
import { categoryName, selectionName } from "../../components/sets.js";
import { call, isAdmin, latestOnly } from "../../lib/api.js";
import { button, field, fill, h, select, selectField, showAddress } from "../../lib/dom.js";
import { remember, remembered } from "../../lib/place.js";
import { t, told } from "../../lib/text.js";
import { reportAddress } from "../data/report.js";
import { categoriesCard, countIn, diffAddress, diffSummary, settingsCard } from "./diff_parts.js";
import { itemCard, openInCompare } from "./items.js";
import { judgeChoice } from "./run_figures.js";

/** @import { DiffChoice, DiffView as Diff } from "../../lib/records.js" */
/** @import { Direction } from "./diff_parts.js" */
/** @typedef {"baseline" | "candidate"} Role */
/** @typedef {{ which: Direction, category: string | null, count: number }} Listed Which items, and how many. */

export class DiffView {
  element = h("div.stack.diff", {}, loading());
  #picker = h("div.pair");
  #body = h("div.stack");
  #filters = h("div.row.start");
  #items = h("div.stack");
  #callDiff = latestOnly();
  #callItems = latestOnly();
  /** @type {DiffChoice[][]} By set. */
  #sets = [];
  #pair;
  #judge;
  /** @type {string | null} Null leaves it to the server. */
  #metric = null;

  /**
   * @param {string | undefined} baseline Without the two, the latest run is set against the one before it.
   * @param {string | undefined} candidate
   * @param {string | null} judge
   */
  constructor(baseline, candidate, judge) {
    this.#pair = { baseline: baseline ?? "", candidate: candidate ?? "" };
    const before = remembered("diff");
    this.#judge = before ? before.judge : judge;
    this.#metric = before?.metric ?? null;
  }

  async load() {
    this.#sets = await call("diff_choices", { also: Object.values(this.#pair) });
    const heading = h("h2", {}, t("Baseline against candidate"));
    if (!this.#pair.candidate) {
      const choices = this.#sets.flat().toSorted((a, b) => b.run.created_at - a.run.created_at);
      const latest = choices.find(({ run }) => !run.model.control) ?? choices[0];
      if (!latest) {
        const why = t("This needs two runs on the same items. Make another first.");
        fill(this.element, heading, emptyState(why, ["#/benchmarks", t("Run a benchmark")]));
        return;
      }
      this.#pair = { baseline: this.#partnerOf(latest.run.id), candidate: latest.run.id };
    }
    fill(this.element, heading, this.#picker, fill(this.#body, loading()));
    await this.#compare(false, remembered("diff")?.listed);
  }

  /** @param {string} id */
  #setOf = (id) => this.#sets.find((choices) => choices.some(({ run }) => run.id === id)) ?? [];

  /**
   * The latest other run of its set, and if possible on the very same items and no control.
   * @param {string} id
   */
  #partnerOf(id) {
    const choices = this.#setOf(id).map(({ run }) => run);
    const items = choices.find((run) => run.id === id)?.selection.id;
    const others = choices.filter((run) => run.id !== id).reverse();
    const alike = others.filter((run) => run.selection.id === items);
    return (alike.find((run) => !run.model.control) ?? alike[0] ?? others[0]).id;
  }

  /**
   * @param {Role} role
   * @param {string} id
   */
  #choose(role, id) {
    const other = role === "baseline" ? "candidate" : "baseline";
    if (id === this.#pair[other]) this.#pair[other] = this.#pair[role];
    else {
      if (this.#setOf(id) !== this.#setOf(this.#pair[other])) this.#pair[other] = this.#partnerOf(id);
      if (this.#metric) this.#judge = null;
      this.#metric = null; // other runs may not have it
    }
    this.#pair[role] = id;
    attempt(() => this.#compare(true));
  }

  #drawPicker() {
    /** @type {(role: Role, label: string) => unknown} */
    const chooser = (role, label) => {
      /** @param {DiffChoice} choice */
      const option = ({ run, label }) =>
        h(
          "option",
          { value: run.id, selected: run.id === this.#pair[role] },
          `${told(label)} · ${selectionName(run.selection)}`,
        );
      /** @param {DiffChoice[]} choices */
      const group = (choices) =>
        h("optgroup", { label: selectionName({ ...choices[0].run.selection, limit: null }) }, choices.map(option));
      const onchange = () => this.#choose(role, control.value);
      const control = h("select", { "aria-label": label, onchange }, this.#sets.map(group));
      return h(
        "div",
        {},
        field(label, control),
        h("a.link", { href: `#/benchmarks/${this.#pair[role]}` }, t("Open this run")),
      );
    };
    const swap = button("", "⇄", () => this.#choose("baseline", this.#pair.candidate), {
      "aria-label": t("Swap the baseline and the candidate"),
      title: t("Swap the baseline and the candidate"),
    });
    fill(
      this.#picker,
      this.#sets.length > 0 && [chooser("baseline", t("Baseline")), swap, chooser("candidate", t("Candidate"))],
    );
  }

  /** @param {Listed} [listed] */
  #remember(listed) {
    if (this.element.isConnected) remember("diff", { judge: this.#judge, metric: this.#metric, listed });
  }

  /**
   * @param {boolean} step Whether Back should undo it.
   * @param {Listed} [listed] As when the person was last here.
   */
  async #compare(step, listed) {
    if (!this.element.isConnected) return; // the address is another view's by now
    showAddress(diffAddress(this.#pair.baseline, this.#pair.candidate), step);
    this.#remember(listed);
    this.#drawPicker();
    this.#body.ariaBusy = "true";
    const view = await this.#callDiff("run_diff", { ...this.#pair, judge: this.#judge, metric: this.#metric }).catch(
      (/** @type {Error} */ error) => {
        fill(this.#body, h("p.problem", {}, error.message)).ariaBusy = "false";
        return null;
      },
    );
    if (view) await this.#draw(view, listed);
  }

  /**
   * @param {Diff} view
   * @param {Listed} [listed]
   */
  async #draw(view, listed) {
    const { diff, judges } = view;
    /** @param {string | null} judge */
    const setJudge = (judge) => {
      this.#judge = judge;
      attempt(() => this.#compare(false));
    };
    /** @param {string} metric */
    const setMetric = (metric) => {
      // Hallucinations have markers of their own, which are not the judges of the other figures.
      const ofHallucinations = [metric, diff.metric].includes("hallucinations");
      this.#metric = metric;
      setJudge(ofHallucinations ? null : this.#judge);
    };
    const metrics = diff.metrics.map(({ name, title }) => [name, told(title)]);
    /** @type {(which: Direction, category: string) => void} */
    const jump = (which, category) =>
      attempt(async () => {
        await this.#showItems(view, which, category);
        this.#filters.scrollIntoView({ block: "start" });
        this.#filters.querySelector("[aria-pressed=true]")?.focus({ preventScroll: true });
      });
    const changed = diff.regressed.length + diff.fixed.length > 0;
    const report = reportAddress([this.#pair.baseline, this.#pair.candidate], this.#judge, { metric: this.#metric });
    const chosenBy =
      diff.metric === "hallucinations"
        ? t("The marked words are those that {judge} doubted.", { judge: diff.judge })
        : t("These are chosen by the judge's marks, whatever the scoring rule says.");
    this.#body.ariaBusy = "false";
    fill(
      this.#body,
      h(
        "div.cards",
        {},
        h(
          "section.card",
          { role: "status" },
          h("div.fields", {}, selectField(t("Metric"), metrics, diff.metric, setMetric)),
          diffSummary(view),
          diff.judge && h("small", {}, t("Judged by a model: {judges}", { judges: diff.judge })),
          judges.length > 1 && h("div.row.spread", {}, judgeChoice(judges, this.#judge, setJudge)),
          isAdmin() && h("a.link", { href: report }, t("Write a report")),
        ),
        settingsCard(diff),
      ),
      categoriesCard(view, jump),
      changed && [
        h("div.row.spread", {}, h("h2", {}, t("Items that changed")), rawSwitch()),
        diff.judge && h("p.hint", {}, chosenBy),
        this.#filters,
        fill(this.#items),
      ],
    );
    if (!changed) return;
    const { which = diff.regressed.length ? "regressed" : "fixed", category = null, count = 0 } = listed ?? {};
    await this.#showItems(view, which, category, [], count);
  }

  /**
   * @param {Diff} view
   * @param {Direction} which
   * @param {string | null} category
   * @param {Element[]} [earlier] The cards that are showing, to add to.
   * @param {number} [least] To show.
   * @returns {Promise<void>}
   */
  async #showItems(view, which, category, earlier = [], least = 0) {
    const asked = { ...this.#pair, judge: this.#judge, metric: this.#metric, which, category, offset: earlier.length };
    const items = await this.#callItems("changed_items", asked);
    if (!items) return;
    /** @type {(which: Direction, category: string | null, earlier?: Element[]) => void} */
    const show = (...filter) => attempt(() => this.#showItems(view, ...filter));
    /** @type {(direction: Direction, label: string) => unknown} */
    const tab = (direction, label) =>
      button("", `${label} (${countIn(view[direction], category)})`, () => show(direction, category), {
        "aria-pressed": direction === which,
      });
    const names = [...new Set([...Object.keys(view.regressed), ...Object.keys(view.fixed)])].sort();
    const options = [["", t("All categories")], ...names.map((name) => [name, categoryName(name)])];
    fill(
      this.#filters,
      h("div.segments", { role: "group" }, tab("regressed", t("Regressed")), tab("fixed", t("Fixed"))),
      view.diff.categories.length > 0 &&
        select(t("By category"), options, category ?? "", (/** @type {string} */ name) => show(which, name || null)),
    );
    const labels = [
      t("{name}: {value}", { name: t("Baseline"), value: told(view.diff.baseline.label) }),
      t("{name}: {value}", { name: t("Candidate"), value: told(view.diff.candidate.label) }),
    ];
    const ids = Object.values(this.#pair);
    const [one, other] = this.#sets.flat().flatMap(({ run }) => (ids.includes(run.id) ? [run] : []));
    // Compare shows each model once, and takes one position in both runs, which a sample and its set do not share.
    const twoModels = other && JSON.stringify(one.model) !== JSON.stringify(other.model);
    const compare = twoModels && one.selection.id === other.selection.id && openInCompare(ids);
    const cards = [...earlier, ...items.map((item) => itemCard(item, labels, compare))];
    if (items.length && cards.length < least) return this.#showItems(view, which, category, cards, least);
    this.#remember({ which, category, count: cards.length });
    fill(
      this.#items,
      cards.length ? cards : h("p.hint", {}, t("None")),
      cards.length < countIn(view[which], category) && button("", t("Show more"), () => show(which, category, cards)),
    );
  }
}
