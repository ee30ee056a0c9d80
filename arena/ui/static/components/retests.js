// The same question asked again on a changed picture, beside the original's answers.

import { call, poll } from "../lib/api.js";
import { button, fill, h } from "../lib/dom.js";
import { boxOf } from "../lib/locations.js";
import { t, told } from "../lib/text.js";
import { answerText, parsed } from "./answer_text.js";
import { stopText, waitText, warningNote } from "./answers.js";
import { modelName } from "./model_names.js";
import { attempt } from "./notices.js";
import { RegionViewer } from "./region_viewer.js";

/** @import { Box, RetestAnswer, RetestRow, RetestView } from "../lib/records.js" */

/** @type {(row: RetestRow, phrase: string) => HTMLElement | false} */
function finding({ before, after }, phrase) {
  if (after.stop_reason !== "finished" && after.stop_reason !== "length") return false;
  if (phrase && before.has_phrase) {
    return after.has_phrase
      ? h("span.tag.still", {}, t("Still says “{phrase}”", { phrase }))
      : h("span.tag.gone", {}, t("No longer says “{phrase}”", { phrase }));
  }
  return before.text === after.text && h("span.tag.still", {}, t("The same, word for word"));
}

/** @param {RetestAnswer} answer */
function notes({ stop_reason, error, warning }) {
  const ending = stopText(stop_reason);
  return [ending && h("small", {}, ending), error && h("p.problem", {}, told(error)), warningNote(warning)];
}

/** @type {(row: RetestRow, title: string) => { element: HTMLElement, update: (row: RetestRow, view: RetestView) => void }} */
function modelRow({ model, before }, title) {
  const [text, status, heading] = [answerText(), h("div.ending", { role: "status" }), h("header")];
  const name = modelName(model);
  const original = [answerText().show([before.text], parsed(before.html)), notes(before)];
  const element = h(
    "div.pair",
    {},
    heading,
    h("div.before", { role: "group", "aria-label": t("The original") }, original),
    h("div.after", { role: "group", "aria-label": title }, text.element, status),
  );
  return {
    element,
    update(row, { phrase, place_in_queue, ended }) {
      const { after, progress } = row;
      text.show([after.text], parsed(after.html));
      fill(heading, name, finding(row, phrase));
      const working = !after.stop_reason && !ended && h("span.working", {}, waitText({ progress, place_in_queue }));
      if (!working || status.textContent !== working.textContent) fill(status, working, notes(after));
    },
  };
}

/** @param {RetestView} first */
function card(first) {
  const { retest } = first;
  const title = retest.change === "hide" ? t("With the box hidden") : t("With only the box");
  const [source, changed] = [new RegionViewer(retest.source), new RegionViewer(retest.picture)];
  source.box = boxOf(retest.box);
  changed.element.style.aspectRatio = source.element.style.aspectRatio;
  const rows = first.rows.map((row) => modelRow(row, title));
  const stop = button("", t("Stop"), () => attempt(() => call("stop", { id: first.id })));
  const footer = h("footer");
  /** @type {HTMLElement} */
  const element = h(
    "section.retest",
    {},
    h("p.asked", {}, h("strong", {}, t("Asked again")), " ", retest.prompt),
    h(
      "div.pair",
      {},
      h("figure", {}, h("figcaption", {}, t("The original")), source.element),
      h("figure", {}, h("figcaption", {}, title), changed.element),
    ),
    first.follows && h("p.note", {}, t("The earlier turns were sent again too, and may name what is gone.")),
    rows.map((row) => row.element),
    footer,
  );
  /** @param {RetestView} view */
  function update(view) {
    for (const [index, row] of rows.entries()) row.update(view.rows[index], view);
    fill(footer, !view.ended && stop, view.error && h("p.problem", {}, told(view.error)));
  }
  update(first);
  return { element, update };
}

export class Retests {
  /** @type {HTMLElement} */
  element = h("div.retests");
  /** @type {string[]} */
  #answers = [];
  /** @type {Map<string, { of: string[], element: HTMLElement }>} The tests under way, by id. */
  #live = new Map();
  #starting = false;

  /**
   * Shows the tests of these answers, the latest first, and follows any that is under way.
   * @param {string[]} answer_ids
   */
  async showOf(answer_ids) {
    this.#answers = answer_ids;
    const live = () => [...this.#live.values()].filter(({ of }) => this.#shows(of)).map(({ element }) => element);
    fill(this.element, live());
    if (!answer_ids.length) return;
    const tests = await call("retests_of", { answer_ids }).catch(() => []); // the answers' own notice says why
    if (answer_ids !== this.#answers) return;
    /** @param {RetestView} test */
    const cardOf = (test) => {
      const followed = this.#live.get(test.id);
      if (followed) return followed.element;
      return test.ended ? card(test).element : this.#follow(answer_ids, test);
    };
    const cards = tests.map(cardOf);
    fill(this.element, [...new Set([...live(), ...cards])]);
  }

  /** @type {(answer_ids: string[], change: "hide" | "only", box: Box, phrase: string) => Promise<void>} */
  start = (answer_ids, change, box, phrase) =>
    attempt(async () => {
      if (this.#starting || this.#live.size) throw new Error(t("The models are still answering. Wait, or press Stop."));
      this.#starting = true;
      try {
        const element = this.#follow(answer_ids, await call("retest", { answer_ids, change, box, phrase }));
        if (this.#shows(answer_ids)) this.element.prepend(element);
        element.scrollIntoView({ block: "nearest", behavior: "smooth" });
      } finally {
        this.#starting = false;
      }
    });

  /** @param {string[]} ids */
  #shows = (ids) => ids.every((id) => this.#answers.includes(id));

  /**
   * Its card, which is kept up to date until it ends.
   * @type {(of: string[], first: RetestView) => HTMLElement}
   */
  #follow(of, first) {
    const { element, update } = card(first);
    this.#live.set(first.id, { of, element });
    attempt(async () => {
      try {
        for (let view = first; !view.ended; update(view)) {
          view = (await poll("watch_retest", { id: first.id }, 200)) ?? { ...view, ended: true };
        }
      } finally {
        this.#live.delete(first.id);
      }
    });
    return element;
  }
}
