// "Where they disagree": one turn's answers checked in place, and the person's rulings on their conflicts.

import { waitText } from "../../components/answers.js";
import { attempt } from "../../components/notices.js";
import { call, poll, session } from "../../lib/api.js";
import { button, fill, h, kbd, selectField } from "../../lib/dom.js";
import { boxOf } from "../../lib/locations.js";
import { t, told } from "../../lib/text.js";
import { disputeCard, rulingsOn, saidAlone, saidTogether } from "./dispute_parts.js";

/** @import { Looking } from "../../components/looking.js" */
/** @import { Actions, DisputesFound, DisputesView, DisputesWait, PointResult } from "../../lib/records.js" */

const POLL_MS = 300;

export class Disputes {
  /** @type {HTMLElement} */
  element = h("section.disputes");
  /** @type {DisputesView | null} */
  #view = null;
  #verifier = "";
  #current = 0; // the conflict that is open
  #starting = false;
  /** @type {Promise<unknown>} The first load and then each ruling, so that they keep their order. */
  #pending;
  #turn;
  #looking;
  #onmarks;
  #hasKeys = false;
  #more = h("details");
  // These stay on the page between two polls, so that a press on Stop is not lost.
  #status = h("span.working", { role: "status" });
  #stopButton = button("", "", (/** @type {MouseEvent} */ event) => event.detail < 2 && this.#stop());
  #waitRow = h("div.row", {}, this.#status, this.#stopButton);

  /**
   * @param {{ comparison_id: string, battle_id: string }} turn
   * @param {Looking} looking
   * @param {() => void} onmarks when the answers are to be drawn again
   */
  constructor(turn, looking, onmarks) {
    this.#turn = turn;
    this.#looking = looking;
    this.#onmarks = onmarks;
    this.#pending = attempt(() => this.#follow());
  }

  /** The answers with their disputed and doubted claims marked, by answer id. */
  get marked() {
    return this.#view?.found?.marked;
  }

  /** @param {boolean} hasKeys Only one turn's can be worked by keyboard. */
  show(hasKeys) {
    this.#hasKeys = hasKeys;
    this.#draw();
    return this.element;
  }

  /** @returns {Record<string, () => unknown>} */
  shortcuts() {
    const { found, working } = this.#view ?? {};
    if (working) return { escape: () => this.#stop() };
    if (!found) return { w: () => this.#start() };
    const count = found.result.disputes.length;
    if (!count) return { w: () => this.#reveal() };
    const open = this.#mayRule ? [...rulingsOn(found.result.disputes[this.#current]), { keys: ["u"], wrong: [] }] : [];
    return {
      ...Object.fromEntries(open.flatMap(({ keys, wrong }) => keys.map((key) => [key, () => this.#rule(wrong)]))),
      w: () => this.choose(this.#current),
      j: () => this.choose((this.#current + 1) % count),
      k: () => this.choose((this.#current + count - 1) % count),
    };
  }

  /**
   * Opens a conflict, and lights the picture for it.
   * @param {number} index
   * @param {Element} [from] The words that were pressed, which then stay where they are.
   */
  choose(index, from) {
    const dispute = this.#view?.found?.result.disputes[index];
    if (!dispute) return;
    this.#current = index;
    this.#draw();
    if (!from) this.#openCard?.scrollIntoView({ block: "nearest" });
    this.#light(dispute, from ?? this.#openCard);
  }

  get #openCard() {
    return this.element.querySelector(".dispute.open");
  }

  get #mayRule() {
    return session.role !== "visitor";
  }

  #reveal() {
    this.element.scrollIntoView({ block: "nearest" });
  }

  /** @type {(point: PointResult, from: Element | null) => void} */
  #light = ({ claims, favoured, look_for, box }, from) => {
    const { answer_id, phrase } = claims.find(({ side }) => side === favoured) ?? claims[0];
    const claim = { text: phrase, phrase: look_for || phrase, noun: look_for || phrase };
    this.#looking.pointOut(answer_id, claim, box && boxOf(box), from?.getBoundingClientRect());
  };

  async #follow() {
    this.#view = await call("battle_disputes", this.#turn);
    while (this.#view.working && this.element.isConnected) {
      this.#draw();
      this.#view = await poll("battle_disputes", this.#turn, POLL_MS);
    }
    this.#current = 0;
    this.#draw();
    if (this.#view.found && this.element.isConnected) this.#onmarks();
  }

  async #start(again = false) {
    if (this.#starting) return;
    this.#starting = true;
    await this.#pending; // the key may come before the offer has
    const verifier = this.#verifier || this.#view?.verifiers[0]?.name;
    if (verifier && (again || !this.#view?.found))
      await attempt(async () => {
        const before = this.#view?.found?.result.id;
        await call("check_answers", { ...this.#turn, verifier });
        this.#reveal();
        await this.#follow();
        if (!this.element.isConnected || this.#view?.found?.result.id === before) return;
        if (this.#view?.found?.result.disputes.length) this.choose(0);
        else this.#reveal();
      });
    this.#starting = false;
  }

  #stop() {
    const id = this.#view?.working?.key;
    if (id) attempt(() => call("stop", { id }));
  }

  /** @param {string[]} sides */
  #rule(sides) {
    const found = this.#view?.found;
    if (!found) return;
    const wrong = /** @type {Actions["rule_on_dispute"]["given"]["wrong"]} */ (sides);
    const ruling = { ...this.#turn, check_id: found.result.id, number: this.#current, wrong };
    const send = async () => {
      found.ruled_wrong = await call("rule_on_dispute", ruling);
      this.#draw();
      this.#openCard?.scrollIntoView({ block: "nearest" });
    };
    this.#pending = this.#pending.then(() => attempt(send));
  }

  #draw() {
    if (!this.#view) return;
    const { found, working, error } = this.#view;
    this.element.ariaLabel = t("Where they disagree");
    this.element.classList.toggle("keyless", !this.#hasKeys);
    this.element.classList.toggle("card", Boolean(found));
    fill(
      this.element,
      working ? this.#wait(working) : found ? this.#findings(found) : this.#offer(t("Where they disagree"), kbd("W")),
      error && h("p.problem", { role: "alert" }, told(error)),
    );
  }

  /** @param {DisputesWait} working */
  #wait(working) {
    const { done, total, progress, place_in_queue } = working;
    const checking = !place_in_queue && ["reading", "writing"].includes(progress.stage);
    const status = t("Checking answer {number} of {total}…", { number: Math.min(done + 1, total), total });
    const text = checking ? status : waitText(working);
    if (this.#status.textContent !== text) fill(this.#status, text);
    if (!this.#waitRow.isConnected) fill(this.#stopButton, t("Stop"), kbd("Esc"));
    return this.#waitRow;
  }

  /** @param {unknown[]} label */
  #offer(...label) {
    const verifiers = this.#view?.verifiers ?? [];
    const chosen = verifiers.find(({ name }) => name === this.#verifier) ?? verifiers[0];
    if (!chosen) return null;
    /** @param {string} name */
    const setVerifier = (name) => {
      this.#verifier = name;
      this.#draw();
    };
    const options = verifiers.map(({ name }) => [name, name]);
    return h(
      "div.row.start.offer",
      {},
      button("", label, () => this.#start(true)),
      selectField(t("Checked by"), options, chosen.name, setVerifier),
      chosen.hosted && h("small", {}, t("The picture is sent to its server.")),
    );
  }

  /** @param {DisputesFound} found */
  #findings({ result, ruled_wrong }) {
    const { disputes, alone, shared, sides, verifier, warnings } = result;
    const cards = disputes.map((dispute, index) =>
      disputeCard(dispute, {
        number: index + 1,
        open: index === this.#current,
        ruled: ruled_wrong[index],
        choose: () => this.choose(index),
        rule: this.#mayRule ? (wrong) => this.#rule(wrong) : null,
      }),
    );
    const again = this.#offer(t("Check again"));
    return [
      h(
        "div.row.spread",
        {},
        h("h3", {}, t("Where they disagree")),
        disputes.length > 1 && h("small.keys", {}, kbd("J"), kbd("K"), t("Next and previous")),
      ),
      cards.length ? h("ol", {}, cards) : h("p", { role: "status" }, t("No conflict was found.")),
      saidAlone(alone, sides, this.#light),
      saidTogether(shared, sides, this.#light),
      warnings.map((warning) => h("p.note", {}, told(warning))),
      fill(
        this.#more,
        h("summary", {}, verifier ? t("Model-made: checked by {verifier}", { verifier }) : t("Details")),
        sides.map(({ side, counts, check_id }) =>
          h(
            "div.grounds",
            {},
            h("span.letter", {}, side),
            h(
              "p",
              {},
              told(counts.text),
              " ",
              this.#mayRule && h("a.link", { href: `#/verify/${check_id}` }, t("See the evidence")),
            ),
          ),
        ),
        again,
      ),
    ];
  }
}
