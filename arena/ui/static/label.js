// The Label page: the queues, and the way in to a desk, a review or a ruling.

import { Adjudication } from "./adjudication.js";
import { call } from "./api.js";
import { Desk } from "./desk.js";
import { fill, h } from "./dom.js";
import { QueueForm } from "./queue_form.js";
import { reviewSheet } from "./review.js";
import { t } from "./text.js";

export class LabelPage {
  element = h("div.label");
  #inner = null;

  title = () => t("Label");

  shortcuts = () => this.#inner?.shortcuts() ?? {};

  leave() {
    this.#inner?.leave?.();
    this.#inner = null;
  }

  /** The address is `QUEUE` or `review-QUEUE`, either with an optional `.POSITION`. */
  async open(address = location.hash.split("/")[2] ?? "") {
    const [, review, queueId, position] = address.match(/^(review-)?([^.]*)(?:\.(\d+))?/);
    if (review || queueId !== this.#inner?.queueId) this.leave();
    if (!queueId) return fill(this.element, await this.#queues());
    if (review && !position) return fill(this.element, reviewSheet(await call("review", { queue_id: queueId })));
    this.#inner = review ? new Adjudication(queueId) : new Desk(queueId);
    fill(this.element, this.#inner.element);
    await this.#inner.open(position ? Number(position) : null);
  }

  async #queues() {
    const [queues, sources] = await Promise.all([call("queues"), call("queue_sources")]);
    const form = h("details.card", { open: !queues.length }, h("summary", {}, t("New queue")), new QueueForm(sources).element);
    return h(
      "div.sheet",
      {},
      h("h2", {}, t("Queues")),
      queues.length ? h("div.cards", {}, queues.map(queueCard)) : h("p.hint", {}, t("A queue hands stored answers to annotators, one at a time. No model needs to be loaded.")),
      form,
    );
  }
}

function queueCard({ queue, fill: { items, filled }, mine }) {
  const kind = queue.kind === "spans" ? t("Hallucinations") : t("Which is better");
  return h(
    "section.card.queue",
    {},
    h("div.row", {}, h("h3", {}, queue.name), h("span.tag", {}, kind)),
    h("progress", { max: items, value: filled }),
    h("small", {}, t("You: {mine} · complete: {filled} of {items}", { mine, filled, items })),
    h(
      "div.row",
      {},
      h(`a.button${filled < items ? ".primary" : ""}`, { href: `#/label/${queue.id}` }, mine ? t("Continue") : t("Start")),
      h("a.link", { href: `#/label/review-${queue.id}` }, t("Review")),
    ),
  );
}
