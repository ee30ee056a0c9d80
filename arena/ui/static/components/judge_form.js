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

/** @import { Actions, JudgeResult } from "../lib/records.js" */
/** @typedef {Actions["judge_offer"]["given"]} Work */
/** @typedef {Pick<Work, "run_ids" | "answer_ids">} Scope With neither, the whole store. */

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
  /** @type {JudgeResult | null} */
  #offer = null;
  /** @type {JudgeResult | null} The job that this form is following, or last followed. */
  #job = null;
  #following = false;
  #callLatest = latestOnly();

  /**
   * @param {object} [options]
   * @param {NonNullable<Work["kinds"]>} [options.kinds] To choose from, the first being on. Without any, a run gets what it needs.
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
    this.#drawFields(models.map(({ name }) => name));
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

  /** @returns {Work} */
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
    const { name, estimate, asked_before, problem, notice, notes } = this.#offer;
    const again = toggle(
      t("Ask again where the judge refused or could not be read ({count})", { count: asked_before }),
      this.#again,
      (/** @type {boolean} */ on) => {
        this.#again = on;
        attempt(() => this.#estimate());
      },
    );
    const waiting = [
      t("{count} judgments waiting for {judge}:", { count: estimate.judgments, judge: name }),
      " ",
      costText(estimate),
    ];
    const nothing = asked_before
      ? t("Everything of these kinds has been asked once.")
      : t("Nothing of these kinds is waiting.");
    const cap = this.#cap.valueAsNumber;
    fill(
      this.#status,
      this.#job && outcome(this.#job),
      notice && h("p.note", {}, told(notice)),
      h("p", {}, estimate.judgments ? waiting : nothing),
      notes.map((each) => h("p.hint", {}, told(each))),
      asked_before > 0 && again,
      estimate.calls > cap && h("p.hint", {}, t("It will stop at your limit of {count} calls.", { count: cap })),
      problem ? h("p.note", {}, told(problem)) : h("p.hint", {}, privacyText(this.#offer)),
      button(".primary", this.#options.label ?? t("Start judging"), () => attempt(() => this.#start()), {
        disabled: !estimate.judgments || Boolean(problem),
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

  /** @param {JudgeResult | null} job Null if the server has restarted. */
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

/** @param {JudgeResult} job */
function tallyText({ estimate, graded, ungraded, calls, tokens }) {
  const values = { done: graded + ungraded, total: estimate.judgments, ungraded, calls, tokens };
  return t("{done} of {total} done, {ungraded} ungraded; {calls} calls and {tokens} tokens used.", values);
}

/** @param {JudgeResult} job */
const failures = ({ failure, failed }) =>
  failure && h("p.problem", {}, t("{count} judgments got no reply. {cause}", { count: failed, cause: told(failure) }));

/** @param {JudgeResult} job */
const working = (job) => [
  h("progress", { max: job.estimate.judgments, value: job.graded + job.ungraded }),
  h("p.working", { role: "status" }, tallyText(job)),
  job.delay && h("p.note", {}, told(job.delay)),
  failures(job),
];

/** @param {JudgeResult} job */
const outcome = (job) => [
  h("p", { role: "status" }, tallyText(job), " ", job.capped && t("Stopped at your cap; start again to go on.")),
  job.error ? h("p.problem", {}, told(job.error)) : failures(job),
];
