// The Label page: the queues, and the way in to a desk, a review or a ruling.

import { emptyState, getAnswers } from "../../components/empty.js";
import { Adjudication } from "./adjudication.js";
import { call, defaults, isAdmin, myName } from "../../lib/api.js";
import { Desk } from "./desk.js";
import { fill, h } from "../../lib/dom.js";
import { isBegun } from "./kept_fields.js";
import { attempt, loading } from "../../components/notices.js";
import { deskLink, ownList } from "./own_list.js";
import { NEW_QUEUE, queueForm } from "./queue_form.js";
import { addingSheet, settingsSheet } from "./queue_settings.js";
import { reviewSheet } from "./review.js";
import { t } from "../../lib/text.js";

const SHEETS = { review: reviewSheet, mine: ownList, settings: settingsSheet, add: addingSheet };

/** A clicked button or fold would keep the focus, and take the Enter that was meant to submit. */
function dropFocus({ detail, target }) {
  if (detail > 0) target.closest(".desk :is(button, summary)")?.blur();
}

export class LabelPage {
  element = h("div.label", { onclick: dropFocus });
  #inner = null;
  #name = null;
  #visits = 0;

  title = () => t("Label");

  shortcuts = () => this.#inner?.shortcuts() ?? {};

  leave() {
    this.#inner?.leave?.();
    this.#inner = null;
  }

  /** The address is `QUEUE` or `review-QUEUE`, either with an optional `.POSITION`, or another of `SHEETS`. */
  async open(address = location.hash.split("/")[2] ?? "") {
    const [, part, queueId, position] = address.match(/^(?:(review|mine|settings|add)-)?([^.]*)(?:\.(\d+))?/);
    const review = part === "review";
    if (part || queueId !== this.#inner?.queueId) this.leave();
    const renamed = this.#name !== null && this.#name !== myName();
    const visit = ++this.#visits;
    this.#name = myName();
    if (!queueId || (part && !(review && position))) {
      fill(this.element, h("div.sheet", {}, loading()));
      const sheet = await (queueId ? SHEETS[part](queueId) : this.#queues());
      if (visit === this.#visits) fill(this.element, sheet); // a slow one must not cover a later page
      return;
    }
    this.#inner = review ? new Adjudication(queueId) : new Desk(queueId);
    fill(this.element, this.#inner.element);
    const someoneElses = renamed && !review;
    await this.#inner.open(position && !someoneElses ? Number(position) : null);
  }

  async #queues() {
    const all = await call("queues");
    const [queues, archived] = [false, true].map((put) => all.filter(({ queue }) => queue.archived === put));
    const needsAnswers = isAdmin() && !all.length && !(await call("history", { filter: {} })).entries.length;
    const open = isAdmin() && ((!queues.length && !needsAnswers) || isBegun(NEW_QUEUE));
    const form = h("details.card", { open }, h("summary", {}, t("New queue")));
    // The form names the models, so an annotator who leaves it closed is never sent them.
    const names = all.map(({ queue }) => queue.name);
    const addForm = async () => form.append(queueForm(await call("queue_sources"), names));
    form.addEventListener("toggle", () => attempt(addForm), { once: true });
    return h(
      "div.sheet",
      {},
      h("h2", {}, t("Queues")),
      !defaults.serve_models &&
        queues.length > 0 &&
        h("p.hint", {}, t("This arena serves no models. Vote on and label the stored answers.")),
      queues.length ? h("div.cards", {}, queues.map(queueCard)) : noQueues(needsAnswers),
      isAdmin() && form,
      archived.length > 0 &&
        h(
          "details.archived",
          {},
          h("summary", {}, t("Archived queues ({count})", { count: archived.length })),
          h("div.cards", {}, archived.map(queueCard)),
        ),
    );
  }
}

function noQueues(needsAnswers) {
  if (!isAdmin()) return emptyState(t("No queue is open to you yet."), ["#/leaderboard", t("See the leaderboard")]);
  const about = t("A queue hands stored answers to annotators, one at a time. No model needs to be loaded.");
  return needsAnswers ? emptyState(t("There are no answers to label yet."), getAnswers()) : h("p.hint", {}, about);
}

function queueCard(card) {
  const { queue, mine, waiting } = card;
  const { items, filled } = card.fill;
  const kind = queue.kind === "spans" ? t("Hallucinations") : t("Which is better");
  return h(
    "section.card.queue",
    {},
    h("div.row", {}, h("h3", {}, queue.name), h("span.tag", {}, kind)),
    h("progress", { max: items, value: filled }),
    h("small", {}, items ? t("You: {mine} · complete: {filled} of {items}", { mine, filled, items }) : t("Its answers were erased.")),
    h(
      "div.row",
      {},
      deskLink(card),
      !waiting && !queue.archived && h("span.hint", {}, t("Nothing is left for you")),
      isAdmin() && h("a.link", { href: `#/label/review-${queue.id}` }, t("Review")),
      card.begun && !queue.archived && h("a.link", { href: `#/label/mine-${queue.id}` }, t("Your answers")),
    ),
  );
}
