// The settings that go beyond the paper's one trigger and one round, folded away.

import { field, h } from "../lib/dom.js";
import { t } from "../lib/text.js";

export class Refining {
  #triggers = h("input", { type: "number", min: 1, placeholder: 1 });
  #rounds = h("input", { type: "number", min: 1, max: 5, placeholder: 1 });
  #triggersField = field(t("Triggers to ask about"), this.#triggers);
  #fields = h("div.fields");
  #element = h("details", {}, h("summary", {}, t("Ask more, and repeat")), this.#fields);

  /** @param {boolean} byTriggers Other methods ask about every claim. */
  draw(byTriggers) {
    this.#fields.replaceChildren(...(byTriggers ? [this.#triggersField] : []), field(t("Rounds"), this.#rounds));
    return this.#element;
  }

  /** @param {boolean} byTriggers */
  read(byTriggers) {
    return { triggers: (byTriggers && this.#triggers.valueAsNumber) || 1, rounds: this.#rounds.valueAsNumber || 1 };
  }
}
