// "Where it looked" at the desk: the picture lights up for the words in hand, and the box found can be accepted.

import { stageText } from "../../components/answers.js";
import { defaults } from "../../lib/api.js";
import { button, fill, h } from "../../lib/dom.js";
import { atHand, known, locate, lookable, whyNotAtHand } from "../../lib/locations.js";
import { prefer, preferences } from "../../lib/preferences.js";
import { percent, t, told } from "../../lib/text.js";
import { tool } from "./editor.js";

/** @typedef {import("../../lib/locations.js").Location} Location */

const SETTLE_MS = 250; // so that walking through the words with the arrows asks only for the last

export class DeskMap {
  #status = h("div.row.start", { role: "status" });
  #claims = h("div.chips");
  element = h("div.desk-map");

  #subject;
  #editor;
  #viewer;
  /** @type {Promise<import("../../lib/records.js").Lookable> | null} */
  #lookable = null;
  /** @type {{ words: string, location: Location, label: string } | null} */
  #lit = null;
  /** @type {string | null} the words last asked about */
  #words = null;
  #turn = 0; // counts changes, so that a late map is dropped
  #download = false;

  /**
   * @param {import("../../lib/locations.js").Subject} subject
   * @param {import("./editor.js").Editor} editor
   * @param {import("../../components/region_viewer.js").RegionViewer} viewer
   */
  constructor(subject, editor, viewer) {
    this.#subject = subject;
    this.#editor = editor;
    this.#viewer = viewer;
  }

  /** Off until it is asked for, since labelling otherwise needs no model. */
  get #on() {
    return Boolean(preferences.looking);
  }

  /** The box that the current span could take. */
  get #offer() {
    const { active, wordsInHand } = this.#editor;
    const lit = this.#lit;
    const fits = lit && active && active.text === lit.words && wordsInHand === lit.words;
    return fits && active.box_origin !== "attention" ? lit.location.box : null;
  }

  shortcuts() {
    return { w: () => this.#switch(), e: () => this.#accept() };
  }

  toggle() {
    return tool(".quiet", t("Where it looked"), "W", () => this.#switch(), { "aria-pressed": this.#on });
  }

  close() {
    this.#turn += 1;
    this.#lit = this.#words = null;
    this.#viewer.light(null);
  }

  follow() {
    if (!this.#on) {
      this.close();
      return void fill(this.element);
    }
    fill(
      this.element,
      this.#claims, // above what changes its height, or pointing at one would move it
      this.#status,
      h("small", {}, t("Attention is not proof that the thing is there: a false claim gets a map too.")),
    );
    this.#show(this.#editor.wordsInHand);
  }

  #switch() {
    prefer({ looking: !this.#on });
    this.#editor.draw();
  }

  #accept() {
    if (this.#offer) this.#editor.setBox(this.#offer, "attention");
  }

  /** @param {string} words */
  async #show(words) {
    if (words === this.#words) return this.#describe();
    this.close();
    this.#words = words;
    const turn = this.#turn;
    /** @type {(...parts: unknown[]) => void} */
    const say = (...parts) => void (turn === this.#turn && fill(this.#status, ...parts));
    say(h("span.hint", {}, t("Select words, or point at a claim, to see where a model looks for them.")));
    try {
      await this.#find(words, say, () => turn === this.#turn);
    } catch (error) {
      const again = button(".quiet", t("Try again"), () => this.#again(words));
      say(h("span.problem", {}, /** @type {Error} */ (error).message), again);
    }
  }

  /** @param {string} words */
  #again(words) {
    this.#lookable = this.#words = null;
    this.#show(words);
  }

  /** @type {(words: string, say: (...parts: unknown[]) => void, wanted: () => boolean) => Promise<void>} */
  async #find(words, say, wanted) {
    this.#lookable ??= lookable(this.#subject).then((found) => {
      fill(this.#claims, found.lookers.length > 0 && found.claims.map(({ text }) => this.#chip(text)));
      return found;
    });
    const { claims, lookers, problem } = await this.#lookable;
    const [looker] = lookers;
    if (!looker) return say(h("span.hint", {}, problem && told(problem)));
    if (!words) return;
    // A span is often a whole clause, and a map is read from a phrase's last word.
    const named = claims.filter(({ text }) => words.includes(text)).sort((a, b) => b.text.length - a.text.length);
    const phrase = named[0]?.phrase ?? words;
    if (!(atHand(looker, phrase) || this.#download)) {
      const agree = () => {
        this.#download = true;
        this.#again(words);
      };
      const offer = defaults.serve_models && button("", t("Download it and look"), agree);
      return say(h("span.hint", {}, whyNotAtHand(looker)), offer);
    }
    if (!known(looker, phrase)) {
      say(h("span.working", {}, t("Looking…")));
      await new Promise((resolve) => setTimeout(resolve, SETTLE_MS));
    }
    if (!wanted()) return;
    const location = await locate(looker, phrase, {
      also: claims.map((claim) => claim.phrase),
      download: this.#download,
      onwait: ({ progress }) => say(h("span.working", {}, stageText(progress))),
    });
    if (!location || !wanted()) return;
    this.#lit = { words, location, label: looker.label };
    this.#viewer.light(location);
    this.#describe();
  }

  /** @param {string} text */
  #chip(text) {
    const show = () => this.#show(text);
    const back = (/** @type {PointerEvent} */ event) => event.pointerType === "mouse" && this.follow();
    return tool(".chip", text, null, show, { onpointerenter: show, onpointerleave: back, onfocus: show });
  }

  #describe() {
    if (!this.#lit) return;
    const { location, label } = this.#lit;
    fill(
      this.#status,
      h(
        "span",
        {},
        h("q", {}, location.phrase),
        h("small", {}, " ", t("Map by {model}", { model: label })),
        location.yes != null &&
          h("small", {}, " · ", t("asked if it is there: yes {percent}", { percent: percent(location.yes) })),
      ),
      this.#offer && tool("", t("Use this box"), "E", () => this.#accept()),
    );
  }
}
