// Choosing how captions are checked.

import { defaults } from "../lib/api.js";
import { h, selectField, toggle } from "../lib/dom.js";
import { percent, t } from "../lib/text.js";
import { Refining } from "./refining.js";

/** A run's mode may be followed by its settings, as in "paper triggers=3". */
export const modeName = (name) =>
  name.replace(/^\S+/, (mode) => ({ paper: t("The paper's method"), thorough: t("Thorough") })[mode] ?? mode);

export const modeOptions = () => Object.keys(defaults.needs_writer).map((mode) => [mode, modeName(mode)]);

export class Method {
  mode = defaults.verify_mode;
  threshold = 0.85;
  #verifier = "";
  #hasWriter = true;
  #voteFirst = false;
  #refining = new Refining();

  constructor(models, onchange) {
    Object.assign(this, { models, onchange });
  }

  /** Such a method asks the caption's own model, about the triggers alone. */
  get needsWriter() {
    return Boolean(defaults.needs_writer[this.mode]);
  }

  /** A caption whose writer is not here can only be checked by another model. */
  set hasWriter(has) {
    this.#hasWriter = has;
    if (!has && this.needsWriter) this.mode = defaults.verify_mode;
  }

  get #checker() {
    const chosen = this.models.find(this.#verifier) && this.#verifier; // an added model may have been removed
    return chosen || (this.#hasWriter ? "" : this.models.chosen[0][0]);
  }

  read() {
    const name = !this.needsWriter && this.#checker;
    const verifier = name ? [name, this.models.find(name).quantization] : null;
    const counts = this.#refining.read(this.needsWriter);
    return { mode: this.mode, threshold: this.threshold, verifier, vote_first: this.#voteFirst, ...counts };
  }

  draw() {
    const setMode = (value) => {
      this.mode = value;
      this.onchange();
    };
    const verifiers = this.models.offered.map(({ name }) => [name, name]);
    if (this.#hasWriter) verifiers.unshift(["", t("The same model")]);
    const fields = h(
      "div.fields",
      {},
      selectField(
        t("Method"),
        modeOptions().filter(([mode]) => this.#hasWriter || !defaults.needs_writer[mode]),
        this.mode,
        setMode,
      ),
      !this.needsWriter && selectField(t("Checked by"), verifiers, this.#checker, (value) => (this.#verifier = value)),
    );
    return [fields, this.#refining.draw(this.needsWriter)];
  }

  blindSwitch() {
    return toggle(
      t("Vote blind on before and after, then see the steps"),
      this.#voteFirst,
      (on) => (this.#voteFirst = on),
    );
  }

  /** `onmove` runs at every step of the slider. */
  slider(onmove) {
    const shown = h("output", {}, percent(this.threshold));
    const oninput = (event) => {
      this.threshold = event.target.valueAsNumber;
      shown.textContent = percent(this.threshold);
      onmove();
    };
    const input = h("input", { type: "range", min: 0, max: 1, step: 0.01, value: this.threshold, oninput });
    return h("label.threshold", {}, t("Trigger below"), input, shown);
  }
}
