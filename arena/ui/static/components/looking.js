// "Where it looked": a picture that lights up for the claims of the answers beside it, and can be changed to test them.

import { button, composing, fill, h } from "../lib/dom.js";
import { lookable } from "../lib/locations.js";
import { t, told } from "../lib/text.js";
import { markClaims, TEXTS, watchClaims } from "./claim_text.js";
import { MapView } from "./map_view.js";
import { Retests } from "./retests.js";

/** @import { Box, Lookable, LookerView, Picture, Thing } from "../lib/records.js" */

const LEAST_IN_SIGHT = 0.6; // of the picture; with less, it floats over the page while it is lit

/** @type {(message: string) => Lookable} */
const refused = (message) => ({
  claims: [],
  lookers: [],
  problem: { template: message, values: {} }, // it has been translated already
  has_writer: false,
});

/** @param {Element} inside */
const answerAround = (inside) => /** @type {string} */ (inside.closest("[data-answer]")?.getAttribute("data-answer"));

export class Looking {
  #pictures = h("div.maps");
  #bar = h("div.look-bar");
  #pane = h("div.pane", {}, this.#pictures, this.#bar);
  /** @type {HTMLElement} the picture and its controls */
  element = h("div.looking", { onkeydown: (/** @type {KeyboardEvent} */ event) => this.#key(event) }, this.#pane);
  /** The answers on changed pictures, for the page to place. */
  retests = new Retests();

  #input = h("input", { type: "text", maxlength: 120, enterkeyhint: "search" });
  #phraseRow = h("div.look-row.phrase");
  #root = h("div");
  /** @type {Picture | null} */
  #picture = null;
  /** @type {MapView[]} two, of which the second shows only side by side */
  #views = [];
  /** @type {Map<string, Lookable | null>} by answer id, in the page's order; null until it has come */
  #answers = new Map();
  /** @type {{ answer: string, claim: Thing } | null} */
  #picked = null;
  /** @type {string[]} lookers' labels, the latest choice first */
  #chosen = [];
  #sideBySide = false;
  #looks = 0; // so that an earlier one fetches no more
  /** @type {Box | null} */
  #drawn = null;
  #inSight = new IntersectionObserver(([{ intersectionRatio }]) => intersectionRatio > 0.9 && this.#land(), {
    threshold: 0.95,
  });

  #compact;

  /** In a list of pictures, a `compact` one shows its controls only once something is lit or boxed. */
  constructor({ compact = false } = {}) {
    this.#compact = compact;
  }

  /**
   * Follows the answers in `root`, each of which is an element with its id in `data-answer`.
   * @param {HTMLElement} root
   */
  watch(root) {
    this.#root = root;
    watchClaims(root, (text, claim, place) => {
      this.pick(answerAround(text), claim);
      this.#float(place);
    });
    root.addEventListener("keydown", ({ key, target }) => {
      if (key === "Escape" && /** @type {Element} */ (target).closest(TEXTS)) this.#clear();
    });
    new MutationObserver((changes) => {
      if (changes.some(({ target }) => !this.element.contains(target))) this.#scan();
    }).observe(root, { childList: true, subtree: true });
    this.#scan();
  }

  /** @param {Picture | null} picture */
  show(picture) {
    if (picture?.id !== this.#picture?.id || this.#pictures.lang !== document.documentElement.lang) {
      [this.#picture, this.#pictures.lang] = [picture, document.documentElement.lang];
      this.#views = picture ? [0, 1].map(() => new MapView(picture, () => this.#drawBar())) : [];
      this.#clear();
    }
    return this.element;
  }

  #scan() {
    const ids = [...this.#root.querySelectorAll("[data-answer]")].map(answerAround);
    const before = this.#answers;
    if ([...new Set(ids)].join() !== [...before.keys()].join()) {
      this.#answers = new Map(ids.map((id) => [id, before.get(id) ?? null]));
      for (const id of this.#answers.keys()) if (!before.has(id)) this.#load(id);
      this.retests.showOf([...this.#answers.keys()]);
      if (!this.#answers.has(this.#picked?.answer ?? ids[0])) this.#clear();
      this.#drawBar();
    }
    this.#mark();
  }

  /** @param {string} id */
  async #load(id) {
    const found = await lookable({ answer_id: id }).catch((error) => refused(error.message));
    if (!this.#answers.has(id)) return;
    this.#answers.set(id, found);
    this.#mark();
    if (this.#picked?.answer === id) this.#look();
    else this.#drawBar();
  }

  #mark() {
    for (const text of this.#root.querySelectorAll(TEXTS)) {
      const [id, picked] = [answerAround(text), this.#picked];
      const found = this.#answers.get(id);
      const phrase = picked?.answer === id ? picked.claim.phrase : undefined;
      if (found?.lookers.length) markClaims(/** @type {HTMLElement} */ (text), found.claims, phrase);
    }
  }

  /** The answer that was pointed at, or else the first to the latest question; with those beside it. */
  get #turn() {
    const all = [...this.#root.querySelectorAll("[data-answer]")];
    const one = all.find((each) => answerAround(each) === this.#picked?.answer) ?? all.at(-1);
    return [...new Set(all.filter((each) => each.parentElement === one?.parentElement).map(answerAround))];
  }

  /** Each model once, in the order of the answers. */
  get #lookers() {
    const all = [...this.#answers.values()].flatMap((found) => found?.lookers ?? []);
    const ownFirst = all.toSorted((a, b) => Number(b.own) - Number(a.own));
    return ownFirst.filter((each) => each === ownFirst.find(({ label }) => label === each.label));
  }

  /** @returns {LookerView[]} */
  get #showing() {
    const lookers = this.#lookers;
    const labels = [...new Set([...this.#chosen, ...lookers.map(({ label }) => label)])];
    const wanted = labels.filter((label) => lookers.some((each) => each.label === label));
    return lookers.filter(({ label }) => wanted.slice(0, this.#sideBySide ? 2 : 1).includes(label));
  }

  /** Lights the picture for a claim. @type {(answer: string, claim: Thing) => void} */
  pick(answer, claim) {
    const usual = this.#answers.get(answer)?.lookers[0];
    if (usual && answer !== this.#picked?.answer) this.#chosen = [usual.label, ...this.#chosen].slice(0, 4);
    [this.#picked, this.#input.value] = [{ answer, claim }, claim.phrase];
    for (const { viewer } of this.#views) viewer.outline([]);
    this.#mark();
    this.#look();
  }

  /**
   * Lights it for a claim that is listed at `place`, and outlines the `box` in which a witness found it.
   * @type {(answer: string, claim: Thing, box: Box | null, place: DOMRect | undefined) => void}
   */
  pointOut(answer, claim, box, place) {
    this.#scan(); // the answers may have been drawn this very moment
    this.pick(answer, claim);
    if (box) for (const { viewer } of this.#views) viewer.outline([{ box, label: claim.text }]);
    if (place) this.#float(place);
  }

  async #look() {
    const [picked, showing, look] = [this.#picked, this.#showing, ++this.#looks];
    const found = picked && this.#answers.get(picked.answer);
    this.#drawBar();
    if (!picked || !found || !this.#views.length) return;
    if (!showing.length) return this.#views[0].clear(found.problem ? told(found.problem) : undefined);
    // The claims that follow come in the same batch, since they are likely to be read next.
    const at = found.claims.indexOf(picked.claim);
    const also = at < 0 ? [] : [...found.claims.slice(at), ...found.claims.slice(0, at)].map(({ phrase }) => phrase);
    const writer = found.lookers.find(({ own }) => own)?.label;
    const views = showing.map((looker, index) => {
      this.#views[index].want({ looker, phrase: picked.claim.phrase, also, borrowed: looker.label !== writer });
      return this.#views[index];
    });
    for (const view of views) if (look === this.#looks) await view.fetch();
  }

  #clear() {
    [this.#picked, this.#input.value] = [null, ""];
    for (const view of this.#views) {
      view.clear();
      view.viewer.outline([]);
    }
    this.#setBox(null);
    this.#land();
    this.#mark();
  }

  /** @param {Box | null} box */
  #setBox(box) {
    this.#drawn = box;
    for (const { viewer } of this.#views) {
      viewer.cancelDrawing();
      viewer.box = box;
    }
    this.#drawBar();
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    if (composing(event)) return;
    if (event.key === "Escape") this.#clear();
    if (event.key !== "Enter" || event.target !== this.#input) return;
    const phrase = this.#input.value.trim();
    if (phrase) return this.pick(this.#picked?.answer ?? this.#turn[0], { text: phrase, phrase, noun: phrase });
    this.#clear();
    this.#views[0].clear(t("Type a phrase to look for."));
  }

  /**
   * Where the picture has scrolled away, it comes over the page, clear of the words.
   * @param {DOMRect} words
   */
  #float(words) {
    if (!this.#pane.dataset.floats) {
      const { top, bottom, height } = this.#pictures.getBoundingClientRect();
      if (!height || Math.min(bottom, innerHeight) - Math.max(top, 0) >= height * LEAST_IN_SIGHT) return;
      this.element.style.minHeight = `${this.element.offsetHeight}px`; // so that the words stay where they are
      this.#inSight.observe(this.element);
    }
    this.#pane.dataset.floats = words.top + words.bottom > innerHeight ? "above" : "below";
  }

  #land() {
    delete this.#pane.dataset.floats;
    this.element.style.minHeight = "";
    this.#inSight.disconnect();
  }

  #drawBar() {
    const testable = this.#turn.filter((id) => this.#answers.get(id)?.has_writer);
    const lookers = this.#lookers;
    const views = this.#views.slice(0, this.#sideBySide && lookers.length > 1 ? 2 : 1);
    for (const { viewer } of views) viewer.onbox = testable.length ? (box) => this.#setBox(box) : null;
    const frames = views.map(({ element }) => element);
    fill(this.#pictures, frames);
    if (this.#compact && !this.#picked && !this.#drawn) return void fill(this.#bar);
    const problem = [...this.#answers.values()].find((found) => found?.problem)?.problem;
    fill(
      this.#bar,
      lookers.length > 0 ? this.#lookRows(lookers) : problem && h("small", {}, told(problem)),
      testable.length > 0 && this.#testRow(testable, views),
      lookers.length > 0 &&
        h("small.caveat", {}, t("Attention is not proof that the thing is there: a false claim gets a map too.")),
    );
  }

  /** @param {LookerView[]} lookers */
  #lookRows(lookers) {
    const showing = this.#showing;
    /** @type {(label: string, pressed: boolean, change: () => void) => HTMLElement} */
    const choice = (label, pressed, change) => {
      const choose = () => {
        change();
        this.#look();
      };
      return button("", label, choose, { "aria-pressed": pressed });
    };
    const models = lookers.map((looker) =>
      choice(looker.label, showing.includes(looker), () => {
        this.#chosen = [looker.label, ...showing.map(({ label }) => label)];
        this.#sideBySide &&= !showing.includes(looker);
      }),
    );
    const both = choice(t("Side by side"), this.#sideBySide, () => {
      this.#sideBySide = !this.#sideBySide;
    });
    this.#input.placeholder = t("Point at an underlined claim, or type a phrase");
    this.#input.ariaLabel = t("Where it looked");
    const clear = button(".quiet", "✕", () => this.#clear(), { "aria-label": t("Clear the map and the box") });
    return [
      fill(this.#phraseRow, h("strong", {}, t("Where it looked")), this.#input, clear),
      lookers.length > 1 && h("div.lookers", { role: "group", "aria-label": t("Whose map") }, models, both),
    ];
  }

  /** @type {(ids: string[], views: MapView[]) => HTMLElement} */
  #testRow(ids, views) {
    const own = views[this.#showing.findIndex(({ label }) => label === this.#chosen[0])] ?? views[0];
    const box = this.#drawn ?? own?.location?.box;
    /** @type {(change: "hide" | "only", label: string) => HTMLElement} */
    const test = (change, label) => {
      const start = () => {
        this.#land();
        if (box) this.retests.start(ids, change, box, this.#picked?.claim.noun ?? "");
      };
      return button(box && change === "hide" ? ".primary" : "", label, start, { disabled: !box });
    };
    return h(
      "div.look-row.tests",
      {},
      h("strong", {}, t("Ask again")),
      test("hide", t("With the box hidden")),
      test("only", t("With only the box")),
    );
  }
}
