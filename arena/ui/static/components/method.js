// Choosing how captions are checked.

import { call, defaults } from "../lib/api.js";
import { h, selectField, toggle } from "../lib/dom.js";
import { percent, t } from "../lib/text.js";
import { Refining } from "./refining.js";

/** A run's mode may be followed by its settings, as in "paper triggers=3". */
export const modeName = (name) =>
  name.replace(/^\S+/, (mode) => ({ paper: t("The paper's method"), thorough: t("Thorough") })[mode] ?? mode);

export const modeOptions = () => Object.keys(defaults.needs_writer).map((mode) => [mode, modeName(mode)]);

const SAME_MODEL = "";

export class Method {
  mode = defaults.verify_mode;
  threshold = 0.85;
  writers = []; // the names of the models whose captions are to be checked
  #atHand = []; // verifiers, the best measured first
  #chosen = null; // until the person chooses a verifier
  #hasWriter = true;
  #voteFirst = false;
  #refining = new Refining();

  constructor(models, onchange) {
    Object.assign(this, { models, onchange });
  }

  async load() {
    this.#atHand = await call("verifier_choices");
  }

  /** Such a method asks the caption's own model, about the triggers alone. */
  get needsWriter() {
    return this.#hasWriter && Boolean(defaults.needs_writer[this.mode]);
  }

  /** A caption whose writer is not here can only be checked by another model. */
  set hasWriter(has) {
    this.#hasWriter = has;
  }

  /** The name of the best-measured verifier, if any at hand has been measured. */
  get measured() {
    return this.#atHand.find(({ measured }) => measured)?.model[0];
  }

  /** A model that checks itself repeats its mistakes, so an unmeasured writer is the last choice. */
  get #usual() {
    const offered = this.#atHand.filter(({ model: [name] }) => this.models.find(name)); // one may have been removed
    const best = offered.find(({ model: [name], measured }) => measured || !this.writers.includes(name));
    return (best ?? offered[0])?.model[0] ?? this.models.chosen[0][0];
  }

  get #checker() {
    if (this.needsWriter || (this.#chosen === SAME_MODEL && this.#hasWriter)) return SAME_MODEL;
    return this.models.find(this.#chosen) ? this.#chosen : this.#usual;
  }

  read() {
    const name = this.#checker;
    const { model, detail = null } = this.#atHand.find((each) => each.model[0] === name) ?? {};
    const verifier = name ? (model ?? [name, this.models.find(name).quantization]) : null;
    const mode = this.#hasWriter ? this.mode : defaults.verify_mode;
    const counts = this.#refining.read(this.needsWriter);
    return { mode, threshold: this.threshold, verifier, detail, vote_first: this.#voteFirst, ...counts };
  }

  /** Who will check, in a line that shows while the choices are folded away. */
  byline() {
    const model = this.#checker;
    if (model === SAME_MODEL) return t("The model checks its own caption.");
    const who =
      model === this.measured
        ? t("{model} checks it, as the best-measured verifier here.", { model })
        : t("{model} checks it.", { model });
    return [who, !this.models.find(model).quantization && [" ", t("The picture is sent to its server.")]];
  }

  draw() {
    const setMode = (value) => {
      this.mode = value;
      this.onchange();
    };
    const setChecker = (value) => {
      this.#chosen = value;
      this.onchange();
    };
    const verifiers = this.models.offered.map(({ name }) => [name, name]);
    if (this.#hasWriter) verifiers.push([SAME_MODEL, t("The same model")]);
    return h(
      "div.fields",
      {},
      !this.needsWriter && selectField(t("Checked by"), verifiers, this.#checker, setChecker),
      this.#hasWriter && selectField(t("Method"), modeOptions(), this.mode, setMode),
    );
  }

  refining = () => this.#refining.draw(this.needsWriter);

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
