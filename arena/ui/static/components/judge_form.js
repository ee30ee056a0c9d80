// Starting a judge: the choice of judge, the estimate, the cap, and the job's progress.
//
//     const form = new JudgeForm({ onended: () => reload() });        // what each run's benchmark needs
//     await form.open({ run_ids });
//     new JudgeForm({ kinds: ["score", "spans"] }).open({ answer_ids });

import { call, latestOnly, poll } from "../lib/api.js";
import { button, field, fill, h, selectField, toggle } from "../lib/dom.js";
import { t, told } from "../lib/text.js";
import { attempt } from "./notices.js";
import { costText, kindName, privacyText } from "./verdicts.js";

/**
 * @typedef {import("../lib/types.js").Message} Message
 * @typedef {{ run_ids?: string[], answer_ids?: string[] }} Scope With neither, the whole store.
 * @typedef {{ total: number, statuses: Record<string, number>, calls: number, tokens: number, capped: boolean,
 *   failure: Message | null }} Tally
 * @typedef {{ tally: Tally, ended: boolean, error: Message | null, notice: Message | null,
 *   delay: Message | null }} Progress
 * @typedef {{ judgments: number, calls: number, tokens: number, exact: boolean }} Cost
 * @typedef {{ judge: string, hosted: boolean, cost: Cost,
 *   ungraded: number, problem: Message | null, notice: Message | null }} Offer
 */

const POLL_MS = 400;

export class JudgeForm {
  element = h("div.stack.judge-form");
  #status = h("div.status");
  #cap = h("input", { type: "number", min: 0, required: true, value: 200, oninput: () => this.#drawOffer() });
  #options;
  #kinds;
  #model = ""; // the one in arena.toml
  #repeats = "1";
  #again = false;
  /** @type {Scope} */
  #scope = {};
  /** @type {Offer | null} */
  #offer = null;
  /** @type {Progress | null} The job that this form is following, or last followed. */
  #job = null;
  #following = false;
  #callLatest = latestOnly();

  /**
   * @param {object} [options]
   * @param {string[]} [options.kinds] To choose from, the first being on. Without any, a run gets what it needs.
   * @param {boolean} [options.repeats] Whether to offer judging each several times.
   * @param {string} [options.label] Of the button.
   * @param {() => unknown} [options.onended] After a job that this form has followed.
   */
  constructor(options = {}) {
    this.#options = options;
    this.#kinds = new Set(options.kinds?.slice(0, 1));
  }

  /**
   * Resolves once the estimate, or a running job, shows. What was chosen stays from one call to the next.
   * @param {Scope} [scope]
   */
  async open(scope = {}) {
    if (!this.#following && JSON.stringify(scope) !== JSON.stringify(this.#scope)) this.#job = null;
    this.#scope = scope;
    const [{ models }, job] = await Promise.all([call("model_choices"), call("judge_run")]);
    this.#drawFields(models.map((/** @type {{ name: string }} */ { name }) => name));
    if (job?.ended === false) attempt(() => this.#follow(job));
    else {
      if (this.#job) this.#job = job; // it may have ended while another page was showing
      await this.#estimate();
    }
  }

  /** @param {string[]} models */
  #drawFields(models) {
    const changed = () => attempt(() => this.#estimate());
    const judges = [["", t("The default judge")], ...models.map((name) => [name, name])];
    const judge = selectField(t("Judge model"), judges, this.#model, (/** @type {string} */ name) => {
      this.#model = name;
      changed();
    });
    const times = [..."1235"].map((count) => [count, count]);
    const repeats = selectField(t("Times to judge each"), times, this.#repeats, (/** @type {string} */ count) => {
      this.#repeats = count;
      changed();
    });
    const kinds = this.#options.kinds?.map((kind) =>
      toggle(kindName(kind), this.#kinds.has(kind), (/** @type {boolean} */ on) => {
        this.#kinds[on ? "add" : "delete"](kind);
        changed();
      }),
    );
    fill(
      this.element,
      h("div.fields", {}, judge, this.#options.repeats && repeats, field(t("Call limit"), this.#cap)),
      kinds && h("div.row", {}, kinds),
      this.#status,
    );
  }

  get #work() {
    return {
      ...this.#scope,
      model: this.#model ? [this.#model, null] : null,
      kinds: this.#options.kinds ? [...this.#kinds] : null,
      repeats: Number(this.#repeats),
      again: this.#again,
    };
  }

  async #estimate() {
    if (this.#following) return; // it is worked out when the job ends
    this.#offer = null;
    this.#status.ariaBusy = "true";
    if (!this.#status.hasChildNodes()) fill(this.#status, h("p.working", {}, t("Counting what is waiting…")));
    try {
      const offer = await this.#callLatest("judge_offer", this.#work);
      if (!offer) return;
      this.#offer = offer;
      this.#drawOffer();
    } catch (error) {
      const retry = button("", t("Count again"), () => attempt(() => this.#estimate()));
      fill(this.#status, h("p.problem", {}, /** @type {Error} */ (error).message), retry);
    }
    this.#status.ariaBusy = "false";
  }

  #drawOffer() {
    if (!this.#offer || this.#following) return;
    const { judge, cost, ungraded, problem, notice } = this.#offer;
    const again = toggle(
      t("Ask again where the judge refused or could not be read ({count})", { count: ungraded }),
      this.#again,
      (/** @type {boolean} */ on) => {
        this.#again = on;
        attempt(() => this.#estimate());
      },
    );
    const waiting = [
      t("{count} judgments waiting for {judge}:", { count: cost.judgments, judge }),
      " ",
      costText(cost),
    ];
    const nothing = ungraded
      ? t("Everything of these kinds has been asked once.")
      : t("Nothing of these kinds is waiting.");
    const cap = this.#cap.valueAsNumber;
    fill(
      this.#status,
      this.#job && outcome(this.#job),
      notice && h("p.note", {}, told(notice)),
      h("p", {}, cost.judgments ? waiting : nothing),
      ungraded > 0 && again,
      cost.calls > cap && h("p.hint", {}, t("It will stop at your limit of {count} calls.", { count: cap })),
      problem ? h("p.note", {}, told(problem)) : h("p.hint", {}, privacyText(this.#offer)),
      button(".primary", this.#options.label ?? t("Start judging"), () => attempt(() => this.#start()), {
        disabled: !cost.judgments || Boolean(problem),
      }),
    );
  }

  async #start() {
    if (!this.#offer || !this.#cap.reportValidity()) return; // nothing starts on an estimate that is out of date
    this.#offer = null;
    try {
      await call("judge_all", { ...this.#work, max_calls: this.#cap.valueAsNumber });
    } catch (error) {
      await this.open(this.#scope); // another tab may have started one
      throw error;
    }
    this.#again = false; // asking again is chosen each time, since it is paid for each time
    await this.#follow(await call("judge_run"));
  }

  /** @param {Progress | null} job Null if the server has restarted. */
  async #follow(job) {
    if (this.#following) return;
    this.#following = true;
    this.#status.ariaBusy = "false";
    // The second half of a double click on Start must not land on it.
    const stop = button("", "", (/** @type {MouseEvent} */ event) => {
      if (event.detail < 2) attempt(() => call("stop", { id: "judge" }));
    });
    try {
      for (this.#job = job; this.#job?.ended === false; this.#job = await poll("judge_run", {}, POLL_MS)) {
        fill(this.#status, working(this.#job), fill(stop, t("Stop")));
      }
    } finally {
      this.#following = false;
      await this.#estimate();
    }
    if (this.element.isConnected) await this.#options.onended?.();
  }
}

/** @param {Tally} tally */
const settled = ({ statuses }) => Object.values(statuses).reduce((sum, count) => sum + count, 0);

/** @param {Tally} tally */
function tallyText(tally) {
  const { total, calls, tokens } = tally;
  const done = settled(tally);
  const ungraded = done - (tally.statuses.graded ?? 0);
  const values = { done, total, ungraded, calls, tokens };
  return t("{done} of {total} done, {ungraded} ungraded; {calls} calls and {tokens} tokens used.", values);
}

/** @param {Tally} tally */
const failures = ({ failure, statuses }) =>
  failure &&
  h("p.problem", {}, t("{count} judgments got no reply. {cause}", { count: statuses.failed, cause: told(failure) }));

/** @param {Progress} job */
const working = ({ tally, delay }) => [
  h("progress", { max: tally.total, value: settled(tally) }),
  h("p.working", { role: "status" }, tallyText(tally)),
  delay && h("p.note", {}, told(delay)),
  failures(tally),
];

/** @param {Progress} job */
const outcome = ({ tally, error }) => [
  h("p", { role: "status" }, tallyText(tally), " ", tally.capped && t("Stopped at your cap; start again to go on.")),
  error ? h("p.problem", {}, told(error)) : failures(tally),
];
