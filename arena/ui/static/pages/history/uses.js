// Turning the answers that a filter finds into a queue, an audit, a judging job or an export.

import { JudgeForm } from "../../components/judge_form.js";
import { attempt, loading } from "../../components/notices.js";
import { call, mayVerify } from "../../lib/api.js";
import { button, field, fill, h, selectField } from "../../lib/dom.js";
import { namedForToday, t } from "../../lib/text.js";
import { addressOf, filterOf, onlyFilters } from "./view.js";

/** @import { View } from "./view.js" */

/**
 * Says which answers another page has been handed, with a way back to them.
 * @param {View} view
 */
export async function handedOver(view) {
  const filter = filterOf(view);
  const [found, usable] = await Promise.all(
    [false, true].map((revealed) => call("history_count", { filter, revealed })),
  );
  return h(
    "p.handed",
    {},
    h("strong", {}, t("Answers that the filter finds: {count}", { count: usable.toLocaleString() })),
    " ",
    found > usable && [t("Left out until you vote on them: {count}.", { count: found - usable }), " "],
    h("a.link", { href: addressOf("#/history", view) }, t("See them")),
  );
}

export class Uses {
  panel = h("section.card.use", { hidden: true });
  #buttons = h("div.row.uses", { role: "group" });
  #judge = new JudgeForm({ kinds: ["score", "spans"] });
  /** @type {View} */
  #view = {};
  #open = "";
  #turn = 0;

  /**
   * A panel closes when the filter changes, so that it never acts on other answers than it counted.
   * @param {View} view
   */
  buttonsFor(view) {
    if (JSON.stringify(onlyFilters(view)) !== JSON.stringify(this.#view)) this.close();
    this.#view = onlyFilters(view);
    this.#draw();
    return this.#buttons;
  }

  close() {
    this.#turn++;
    this.#open = "";
    fill(this.panel).hidden = true;
  }

  #draw() {
    /** @type {(name: string, label: string, form: () => Promise<unknown>) => HTMLElement} */
    const opener = (name, label, form) =>
      button(".quiet", label, () => attempt(() => this.#toggle(name, form)), { "aria-expanded": this.#open === name });
    /** @type {(base: string, label: string) => HTMLElement} */
    const link = (base, label) =>
      h("a.button.quiet", { href: addressOf(base, { ...this.#view, layout: "list" }) }, label);
    this.#buttons.ariaLabel = t("Use these answers");
    fill(
      this.#buttons,
      opener("queue", t("Queue them"), () => this.#queueForm()),
      mayVerify() && link("#/verify/audits", t("Audit them")),
      opener("judge", t("Judge them"), () => this.#judgeForm()),
      link("#/data/export", t("Export them")),
    );
  }

  /** @type {(name: string, form: () => Promise<unknown>) => Promise<void>} */
  async #toggle(name, form) {
    const closing = this.#open === name;
    this.close();
    const turn = this.#turn;
    if (!closing) [this.#open, fill(this.panel, loading()).hidden] = [name, false];
    this.#draw();
    if (closing) return;
    const parts = await Promise.all([handedOver(this.#view), form()]).catch((error) =>
      h("p.problem", {}, error.message),
    );
    if (turn === this.#turn) fill(this.panel, parts).querySelector("a")?.remove(); // they are right below
  }

  async #judgeForm() {
    await this.#judge.open({ answer_ids: await call("answers_to_judge", { filter: filterOf(this.#view) }) });
    return this.#judge.element;
  }

  async #queueForm() {
    const filter = filterOf(this.#view);
    const cards = await call("queues");
    const taken = cards.map(({ queue }) => queue.name);
    const name = h("input", { maxlength: 60, required: true, value: namedForToday(t("Queue"), taken) });
    /** @type {[string, string][]} */
    const queues = cards
      .filter(({ queue }) => queue.kind === "spans" && !queue.archived)
      .map(({ queue }) => [queue.id, queue.name]);
    const [named, start, done] = [field(t("Name"), name), h("button.primary"), h("p", { role: "status" })];
    /** @type {string | null} */
    let queue_id = null;
    /** @param {string} id */
    const choose = (id) => {
      queue_id = id || null;
      name.disabled = Boolean(id);
      named.style.display = id ? "none" : "";
      fill(start, id ? t("Add to the queue") : t("Make the queue")).disabled = false;
    };
    /** @param {Event} event */
    const onsubmit = (event) => {
      event.preventDefault();
      start.disabled = true;
      attempt(async () => {
        const queued = await call("queue_found", { filter, queue_id, name: name.value }).catch((error) => {
          start.disabled = false;
          throw error;
        });
        const link = h("a.link", { href: `#/label/review-${queued.queue_id}` }, t("Open the queue"));
        fill(done, t("Answers added: {count}.", { count: queued.added }), " ", link);
        link.focus();
      });
    };
    choose("");
    const which =
      queues.length > 0 && selectField(t("Labelling queue"), [["", t("A new queue")], ...queues], "", choose);
    const hint = t("Failed and empty answers, controls and those already in the queue are left out.");
    return h(
      "form.stack",
      { onsubmit },
      h("div.fields", {}, which, named),
      h("div.row.start", {}, start, h("small", {}, hint)),
      done,
    );
  }
}
