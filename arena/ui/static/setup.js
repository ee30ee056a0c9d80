// Choosing the mode, the models and the decoding settings for a new comparison.

import { call, defaults } from "./api.js";
import { button, fill, h, select } from "./dom.js";
import { attempt } from "./notices.js";
import { letter, t } from "./text.js";

const MOST_COLUMNS = 4;

export class Setup {
  element = h("form.setup", { onsubmit: (event) => event.preventDefault() });
  #mode = "blind";
  #handPicked = false; // in blind mode: compare the chosen models, not a pair from the lineup
  #offered = null; // fetched only to be shown, so a blind comparison never loads a name
  #models = [];
  #settingsOpen = false;
  #settings = { detail: defaults.detail, max_tokens: defaults.max_tokens, temperature: 0, seed: 0 };

  get #choosing() {
    return this.#mode === "named" || this.#handPicked;
  }

  /** The arguments of a first question, or null after pointing at a setting that is out of range. */
  read() {
    if (!this.element.checkValidity()) {
      this.element.querySelector("details").open = true;
      this.element.reportValidity();
      return null;
    }
    return { mode: this.#mode, models: this.#choosing ? this.#models : null, ...this.#settings };
  }

  #change(mode, handPicked) {
    attempt(async () => {
      if (!this.#offered) {
        const { models, lineup } = await call("model_choices");
        this.#offered = models;
        this.#models = lineup.slice(0, 2);
        while (this.#models.length < 2) this.#addModel();
      }
      [this.#mode, this.#handPicked] = [mode, handPicked];
      this.draw();
    });
  }

  #addModel() {
    const unused = this.#offered.find(({ name }) => !this.#models.some(([chosen]) => chosen === name));
    this.#models.push([unused.name, unused.quantization]);
  }

  draw() {
    const controls = () => [...this.element.querySelectorAll("button, select, input")];
    const focused = controls().indexOf(document.activeElement);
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
      this.#choosing ? this.#modelRows(blind) : defaults.small_models && smallModelsNote(),
      this.#settingsFold(),
    );
    controls()[focused]?.focus();
  }

  #modelRows(blind) {
    const edit = (change) => (value) => {
      change(value);
      this.draw();
    };
    const find = (name) => this.#offered.find((model) => model.name === name);
    const names = this.#offered.map(({ name }) => [name, name]);
    const row = ([name, quantization], index) => {
      const memory = find(name).memory_gb;
      const precisions = ["nf4", "int8", "none"].map((key) => {
        const label = key === "none" ? t("unquantized") : key;
        return [key, memory[key] ? `${label} · ${memory[key]} GB` : label];
      });
      const setModel = edit((value) => (this.#models[index] = [value, find(value).quantization]));
      const setPrecision = edit((value) => (this.#models[index][1] = value));
      const remove = edit(() => this.#models.splice(index, 1));
      const number = index + 1;
      return h(
        "div.model-row",
        {},
        !blind && h("span.letter", {}, letter(index)),
        select(t("Model {number}", { number }), names, name, setModel),
        quantization
          ? select(t("Quantization {number}", { number }), precisions, quantization, setPrecision)
          : h("span.hint", {}, t("Hosted: the picture is sent to its server")),
        this.#models.length > 2 && button(".quiet", "✕", remove, { "aria-label": t("Remove") }),
      );
    };
    const add = edit(() => this.#addModel());
    return h(
      "div.model-rows",
      {},
      this.#models.map(row),
      this.#models.length < MOST_COLUMNS && button(".quiet", t("+ Add a model"), add),
      this.#models.some(([name]) => find(name).small) && smallModelsNote(),
    );
  }

  #settingsFold() {
    const settings = this.#settings;
    const number = (key, label, limits) => {
      const oninput = (event) => (settings[key] = event.target.valueAsNumber);
      return h("label", {}, label, h("input", { type: "number", required: true, value: settings[key], oninput, ...limits }));
    };
    const details = [["low", t("Low (fast)")], ["high", t("High (the model's own)")]];
    const detail = select(t("Picture detail"), details, settings.detail, (value) => (settings.detail = value));
    return h(
      "details",
      { open: this.#settingsOpen, ontoggle: (event) => (this.#settingsOpen = event.target.open) },
      h("summary", {}, t("Settings")),
      h(
        "div.fields",
        {},
        h("label", {}, t("Picture detail"), detail),
        number("max_tokens", t("Most tokens"), { min: 1, max: 8192 }),
        number("temperature", t("Temperature"), { min: 0, max: 2, step: "any" }),
        number("seed", t("Seed"), { min: 0, max: 2 ** 31 - 1 }),
      ),
    );
  }
}

const smallModelsNote = () =>
  h("p.note", {}, t("The default models here are very small, so that they run without a GPU. They answer in English, even to Japanese questions, and are often wrong."));
