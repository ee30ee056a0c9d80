// The answer as the spans correct it. The server works it out, just as it does for an export.

import { call } from "../../lib/api.js";
import { fill, h } from "../../lib/dom.js";
import { t } from "../../lib/text.js";

/** @import { CorrectedText as Corrected, Mark } from "../../lib/records.js" */

const QUIET_MS = 300;

export class CorrectedText {
  element = h("div.corrected", { "aria-live": "polite" });
  #wanted = "";
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;

  /** @type {(place: { queue_id: string, position: number }, marks: Mark[]) => void} */
  follow(place, marks) {
    const corrects = marks.some(({ correction }) => correction != null);
    const wanted = corrects ? JSON.stringify(marks.map(({ start, end, correction }) => [start, end, correction])) : "";
    if (wanted === this.#wanted) return;
    this.#wanted = wanted;
    clearTimeout(this.#timer);
    if (!corrects) return this.#show();
    this.element.ariaBusy = "true";
    this.#timer = setTimeout(async () => {
      const shown = await call("corrected_text", { ...place, marks }).then(drawn, (error) =>
        h("small.problem", {}, error.message),
      );
      if (wanted === this.#wanted) this.#show(shown);
    }, QUIET_MS);
  }

  /** @param {unknown} [shown] */
  #show(shown) {
    this.element.ariaBusy = "false";
    fill(this.element, shown);
  }
}

/** @param {Corrected} result */
const drawn = (result) => [
  h("small", {}, t("Corrected text")),
  result.text.trim() ? h("p.text", {}, result.text) : h("p.hint", {}, t("Nothing is left of the answer.")),
  result.uncorrected > 0 &&
    h("small", {}, t("Marked spans that are still in it: {count}", { count: result.uncorrected })),
];
