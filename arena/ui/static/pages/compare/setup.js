// Choosing the mode, the models and the decoding settings for a new comparison.

import { defaults } from "../../lib/api.js";
import { button, fill, h } from "../../lib/dom.js";
import { ModelList, smallModelsNote } from "../../components/models.js";
import { attempt } from "../../components/notices.js";
import { SettingsFold } from "../../components/settings.js";
import { t } from "../../lib/text.js";

export class Setup {
  element = h("div.setup");
  #mode = "blind";
  #handPicked = false; // in blind mode: compare the chosen models, not a pair from the lineup
  #models = new ModelList({ least: 2, most: 4, prompts: true, onchange: () => this.draw() });
  #settings = new SettingsFold({ max_tokens: defaults.max_tokens, temperature: 0, seed: 0 });

  get #choosing() {
    return this.#mode === "named" || this.#handPicked;
  }

  /** The arguments of a first question, or null after pointing at a setting that is out of range. */
  read() {
    if (!this.#settings.valid()) return null;
    const [models, systems] = this.#choosing ? [this.#models.chosen, this.#models.systems] : [null, []];
    return { mode: this.#mode, models, systems, ...this.#settings.values };
  }

  #change(mode, handPicked) {
    attempt(async () => {
      await this.#models.load();
      [this.#mode, this.#handPicked] = [mode, handPicked];
      this.draw();
    });
  }

  draw() {
    const blind = this.#mode === "blind";
    const mode = (value, label) =>
      button("", label, () => value !== this.#mode && this.#change(value, false), {
        "aria-pressed": value === this.#mode,
      });
    const toggle = this.#handPicked ? t("Use a random pair") : t("Choose the models");
    fill(
      this.element,
      h(
        "div.row",
        {},
        h("div.segments", { role: "group" }, mode("blind", t("Blind")), mode("named", t("Named"))),
        h("span.hint", {}, blind ? t("Sides are random, and names show after you vote.") : t("Names show throughout.")),
        blind && button(".quiet", toggle, () => this.#change("blind", !this.#handPicked)),
      ),
      this.#choosing ? this.#models.rows(!blind) : defaults.small_models && smallModelsNote(this.#models, () => this.#change("named", false)),
      this.#settings.draw(),
    );
  }
}
