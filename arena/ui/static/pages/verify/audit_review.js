// A page of an audit's captions, worst first. One key keeps a repair and one undoes it.

import { Looking } from "../../components/looking.js";
import { modelName } from "../../components/model_names.js";
import { attempt } from "../../components/notices.js";
import { call, isAdmin } from "../../lib/api.js";
import { gravestFirst } from "../../lib/claim_pieces.js";
import { button, fill, h, kbd } from "../../lib/dom.js";
import { lookable } from "../../lib/locations.js";
import { t, told } from "../../lib/text.js";
import { claimLegend, countsLine, markedCaption, repair, step } from "./claims.js";

/** @import { AuditedAnswer, AuditPage, CaptionReview } from "../../lib/records.js" */

const IN_SIGHT_PIXELS = 120; // of a card; a key never decides one that the person cannot see
const SETTLING_MS = 250; // so that a double press cannot pass a caption unseen

class Card {
  /** @type {HTMLElement} */
  element;
  answer;
  /** @type {CaptionReview | undefined} */
  review;
  #looking = new Looking({ compact: true });
  #decision = h("div.decision");
  #lit = false;
  #ondecide;

  /**
   * @param {AuditedAnswer} answer
   * @param {(keep: boolean) => void} ondecide
   */
  constructor(answer, ondecide) {
    this.answer = answer;
    this.#ondecide = ondecide;
    const { id, item_id, model, check_id, picture, text, claims, counts, cut_off, flagged, changes, error } = answer;
    this.element = h(
      "article.card.audited",
      { tabindex: -1, "aria-label": item_id },
      h("div", {}, this.#looking.show(picture)),
      h(
        "div.stack",
        { "data-answer": picture && id },
        h(
          "header.row",
          {},
          modelName(model),
          h("small", {}, item_id),
          h("a.link", { href: `#/verify/${check_id}` }, t("See the evidence")),
        ),
        error && h("p.note", {}, told(error)),
        markedCaption(text, claims, cut_off, flagged),
        claims.length > 0 && countsLine(counts),
        changes && step(t("Repair"), repair(changes)),
        this.#decision,
      ),
      this.#looking.retests.element,
    );
    this.#looking.watch(this.element);
  }

  get decidable() {
    return isAdmin() && (this.answer.flagged || Boolean(this.answer.changes));
  }

  get inSight() {
    const { top, bottom } = this.element.getBoundingClientRect();
    return bottom > IN_SIGHT_PIXELS && top < innerHeight - IN_SIGHT_PIXELS;
  }

  /** @param {CaptionReview | undefined} review */
  show(review) {
    this.review = review;
    const own = review?.own;
    const { text } = this.answer;
    const flagged = this.answer.flagged || !this.answer.refined.trim(); // a set gets no empty caption
    const refined = flagged ? text : this.answer.refined;
    const words = flagged
      ? { keep: t("Keep the flag"), undo: t("Lift the flag"), kept: t("Flag kept"), undone: t("Flag lifted") }
      : { keep: t("Keep the repair"), undo: t("Undo the repair"), kept: t("Repair kept"), undone: t("Repair undone") };
    const said = own && { kept: `✓ ${words.kept}`, undone: `↩ ${words.undone}`, labelled: t("Labelled by you") }[own];
    /** @type {(keep: boolean, label: string, key: string) => HTMLElement} */
    const choice = (keep, label, key) =>
      button("", [label, kbd(key)], () => this.#ondecide(keep), {
        "aria-pressed": own === (keep ? "kept" : "undone"),
        "aria-keyshortcuts": key,
      });
    const undone = own === "undone";
    const [expected, stillFlagged] = [undone ? text : refined, flagged && !undone];
    const otherwise = review?.by_people && (review.text !== expected || review.flagged !== stillFlagged);
    this.element.dataset.verdict = this.decidable && own ? own : "";
    fill(
      this.#decision,
      this.decidable &&
        h(
          "div.row.start",
          {},
          choice(true, words.keep, "K"),
          choice(false, words.undo, "U"),
          h("strong.said", { role: "status" }, said),
        ),
      otherwise &&
        h(
          "div.note",
          {},
          h("strong", {}, t("With everyone's labels, the cleaned set gets:")),
          h("div.written", {}, review.flagged && "⚑ ", review.text),
        ),
    );
  }

  /** Lights the picture for the gravest claim, once. */
  async light() {
    const { id, picture, claims } = this.answer;
    const [worst] = claims
      .filter(({ verdict, kind }) => verdict === "refuted" && kind !== "statement")
      .sort(gravestFirst);
    if (this.#lit || !picture || !worst) return;
    this.#lit = true;
    const { phrase } = worst;
    const { claims: things, lookers } = await lookable({ answer_id: id });
    const thing = things.find(({ text }) => text.includes(phrase)) ?? things.find(({ noun }) => phrase.includes(noun));
    if (lookers.length) this.#looking.pick(id, thing ?? { text: phrase, phrase, noun: phrase });
  }
}

export class AuditReview {
  element = h("div.stack.review");
  #count = h("small");
  #end = h("div.row.start.review-end", { role: "status" });
  /** @type {Card[]} */
  #cards = [];
  /** @type {Card | undefined} */
  #current;
  /** @type {AuditPage | null} */
  #audit = null;
  #busy = false;
  #turned = false; // by a key, so the next page starts at its first caption
  #watcher = new IntersectionObserver(
    (seen) => seen.some(({ isIntersecting }) => isIntersecting) && attempt(async () => this.#current?.light()),
    { threshold: 0.2 },
  );
  #addressOf;

  /** @param {(audit: AuditPage, page: number) => string} addressOf */
  constructor(addressOf) {
    this.#addressOf = addressOf;
  }

  /** @returns {Record<string, () => unknown>} */
  shortcuts() {
    if (!this.element.isConnected || !this.#current) return {};
    return {
      k: () => this.#key(true),
      u: () => this.#key(false),
      n: () => this.#move(1),
      p: () => this.#move(-1),
      l: () => this.element.classList.toggle("unlit"),
    };
  }

  /** Null where this page has nothing to decide. */
  startButton() {
    const start = () => this.#current && this.#goTo(this.#current);
    return this.#current ? button("", t("Review the repairs"), start) : null;
  }

  /** @param {AuditPage} audit */
  show(audit) {
    const before = this.#current?.answer.id;
    this.#audit = audit;
    this.#cards = audit.result.answers.map((answer) => {
      const card = new Card(answer, (keep) => this.#decide(card, keep));
      card.show(audit.reviews?.captions.find(({ answer_id }) => answer_id === answer.id));
      card.element.addEventListener("focusin", () => this.#choose(card));
      return card;
    });
    const open = this.#cards.filter(({ decidable }) => decidable);
    this.#choose(open.find(({ answer }) => answer.id === before) ?? open.find(({ review }) => !review?.own) ?? open[0]);
    this.#showCount(audit.reviews?.reviewed ?? 0);
    return fill(
      this.element,
      this.#cards.length > 0 && h("div.row.spread", {}, h("h3", {}, t("The most doubtful first")), claimLegend()),
      open.length > 0 && this.#help(),
      this.#cards.map(({ element }) => element),
      audit.pages > 1 && this.#pager(audit),
    );
  }

  /** Once it is on the page. Whether it has scrolled to the caption in hand. */
  resume() {
    const turned = this.#turned && Boolean(this.#current);
    this.#turned = false;
    if (turned && this.#current) this.#goTo(this.#current);
    return turned;
  }

  #help() {
    /** @type {(key: string, label: string) => HTMLElement} */
    const key = (name, label) => h("small.key", {}, kbd(name), " ", label);
    const keys = [
      key("K", t("Keep")),
      key("U", t("Undo")),
      key("N", t("Next")),
      key("P", t("Previous")),
      key("L", t("Light on or off")),
    ];
    const stored = t(
      "Each choice is stored as your label, and can be changed. Undoing says that the caption was right.",
    );
    return h("div.row.review-help", {}, keys, h("small", {}, stored), this.#count);
  }

  /** @param {AuditPage} audit */
  #pager(audit) {
    const { page, pages } = audit;
    return h(
      "nav.row.pager",
      {},
      page > 1 && h("a.button", { href: this.#addressOf(audit, page - 1) }, t("Previous page")),
      h("small", {}, t("Page {page} of {pages}", { page, pages })),
      page < pages && h("a.button", { href: this.#addressOf(audit, page + 1) }, t("Next page")),
    );
  }

  /** @param {Card} last */
  #showEnd(last) {
    const back = button("", t("Back to the top"), () => scrollTo({ top: 0 }));
    last.element.after(fill(this.#end, h("strong", {}, t("That was the last one.")), back));
    this.#end.scrollIntoView({ block: "nearest" });
  }

  /** @param {number} count */
  #showCount(count) {
    fill(this.#count, count > 0 && t("Reviewed by you: {count}", { count }));
  }

  /** @param {Card | undefined} card */
  #choose(card) {
    if (card === this.#current || (card && !card.decidable)) return;
    this.#current?.element.removeAttribute("aria-current");
    this.#watcher.disconnect();
    this.#current = card;
    card?.element.setAttribute("aria-current", "true");
    if (card) this.#watcher.observe(card.element);
  }

  /** @param {Card} card */
  #goTo(card) {
    this.#choose(card);
    card.element.focus({ preventScroll: true });
    card.element.scrollIntoView({ block: card.element.offsetHeight < innerHeight ? "center" : "start" });
  }

  /** @param {boolean} keep */
  #key(keep) {
    const current = this.#current;
    if (current?.inSight) return this.#decide(current, keep, true);
    const seen = this.#cards.find(({ decidable, inSight }) => decidable && inSight) ?? current;
    if (seen) this.#goTo(seen);
  }

  /** @param {number} step */
  #move(step) {
    const [audit, open] = [this.#audit, this.#cards.filter(({ decidable }) => decidable)];
    if (!audit || !this.#current) return;
    const next = open[open.indexOf(this.#current) + step];
    if (next) return this.#goTo(next);
    // What can be decided comes first, so a page that ends with anything else is the last of it.
    const more = step < 0 ? audit.page > 1 : audit.page < audit.pages && this.#cards.at(-1)?.decidable;
    if (!more) return step > 0 && this.#showEnd(this.#current);
    this.#turned = true;
    location.hash = this.#addressOf(audit, audit.page + step);
  }

  /** @type {(card: Card, keep: boolean, goOn?: boolean) => Promise<void>} */
  async #decide(card, keep, goOn = false) {
    const { check_id } = card.answer;
    const id = this.#audit?.heading.id;
    if (this.#busy || !id || !check_id) return;
    this.#busy = true;
    this.element.classList.add("settling");
    await attempt(async () => {
      const { reviewed, captions } = await call("decide_repair", { id, check_id, keep });
      card.show(captions[0]);
      this.#showCount(reviewed);
      if (goOn && card === this.#current && card.element.isConnected) this.#move(1);
    });
    if (goOn) await new Promise((resolve) => setTimeout(resolve, SETTLING_MS));
    this.#busy = false;
    this.element.classList.remove("settling");
  }
}
