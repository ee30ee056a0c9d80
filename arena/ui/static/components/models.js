// Choosing models and their quantizations.

import { openAddedModels } from "./added_models.js";
import { call, connect, defaults, isAdmin } from "../lib/api.js";
import { button, h, select } from "../lib/dom.js";
import { namesKey } from "./model_names.js";
import { attempt } from "./notices.js";
import { systemField } from "./system_prompt.js";
import { letter, t, told } from "../lib/text.js";

const lists = new Set(); // those that have loaded, each of which must learn of an added or removed model

export class ModelList {
  offered = null; // fetched only to be shown, so a blind comparison never loads a name
  chosen = []; // [name, quantization] pairs
  #systems = []; // what has been typed, by row
  #key = null;

  /** With `prompts`, an admin can give each row a system prompt. */
  constructor({ least, most, onchange, prompts = false }) {
    Object.assign(this, { least, most, onchange, prompts });
  }

  /** One for each chosen model; null leaves it its own. */
  get systems() {
    return this.chosen.map((_, index) => this.#systems[index] ?? null);
  }

  async load() {
    if (this.offered) return;
    const choices = await call("model_choices");
    this.chosen = structuredClone(choices.lineup.slice(0, 2).slice(-this.least));
    this.#offer(choices);
    lists.add(this);
  }

  /** A chosen model that is gone, or has changed between hosted and local, loses its row. */
  #offer({ models, lineup }) {
    [this.offered, this.lineup] = [models, lineup];
    const stays = this.chosen.map(([name, quantization]) => this.find(name) && !this.find(name).quantization === !quantization);
    this.#systems = this.systems.filter((_, index) => stays[index]);
    this.chosen = this.chosen.filter((_, index) => stays[index]);
    while (this.chosen.length < Math.min(this.least, this.offered.length)) this.#add();
  }

  static async #reload() {
    const [choices] = await Promise.all([call("model_choices"), connect()]);
    for (const list of lists) list.#offer(choices);
    for (const list of lists) list.onchange();
  }

  /** In place of the first small model, or else of the last. */
  async use(name) {
    await this.load();
    if (this.chosen.some(([chosen]) => chosen === name)) return;
    const small = this.chosen.findIndex(([chosen]) => this.find(chosen).small);
    const index = small < 0 ? this.chosen.length - 1 : small;
    [this.chosen[index], this.#systems[index]] = [[name, this.find(name).quantization], null];
  }

  #openAdded = () =>
    attempt(() => openAddedModels({ onchange: ModelList.#reload, onuse: (name) => this.use(name).then(this.onchange) }));

  #add() {
    const unused = this.offered.find(({ name }) => !this.chosen.some(([chosen]) => chosen === name));
    this.chosen.push([unused.name, unused.quantization]);
  }

  find = (name) => this.offered.find((model) => model.name === name);

  #editing = (change) => (value) => {
    change(value);
    this.onchange();
  };

  rows(lettered) {
    return h(
      "div.model-rows",
      {},
      this.chosen.map((pair, index) => [this.#row(pair, index, lettered), this.#system(pair, index)]),
      h(
        "div.row.start",
        {},
        this.chosen.length < Math.min(this.most, this.offered.length) &&
          button(
            ".quiet",
            t("+ Add a model"),
            this.#editing(() => this.#add()),
          ),
        isAdmin() && button(".quiet.own-models", t("Your own models…"), this.#openAdded, { "aria-haspopup": "dialog" }),
      ),
      (this.#key = namesKey(this.#key?.open)),
      this.chosen.some(([name]) => this.find(name).small) && smallModelsNote(this, this.onchange),
    );
  }

  #system([name], index) {
    const text = this.#systems[index] ?? this.find(name).system;
    return this.prompts && isAdmin() && systemField(this, index + 1, text, (typed) => (this.#systems[index] = typed));
  }

  #row([name, quantization], index, lettered) {
    const memory = this.find(name).memory_gb;
    const precisions = ["nf4", "int8", "none"]
      .filter((key) => isAdmin() || key === quantization)
      .map((key) => {
        const label = key === "none" ? t("unquantized") : key;
        return [key, memory[key] ? `${label} · ${memory[key]} GB` : label];
      });
    const setModel = this.#editing((value) => (this.chosen[index] = [value, this.find(value).quantization]));
    const setPrecision = this.#editing((value) => (this.chosen[index][1] = value));
    const remove = this.#editing(() => [this.chosen, this.#systems].map((list) => list.splice(index, 1)));
    const number = index + 1;
    return h(
      "div.model-row",
      {},
      lettered && h("span.letter", {}, letter(index)),
      select(
        t("Model {number}", { number }),
        this.offered.map((model) => [model.name, model.name]),
        name,
        setModel,
      ),
      quantization
        ? select(t("Quantization {number}", { number }), precisions, quantization, setPrecision)
        : h("span.hint", {}, t("Hosted: the picture is sent to its server")),
      this.chosen.length > this.least && button(".quiet", "✕", remove, { "aria-label": t("Remove") }),
    );
  }
}

/** With a `list`, it offers a model that speaks Japanese; `onused` follows once that is among the chosen. */
export function smallModelsNote(list, onused) {
  const { japanese_model: model, device_warning: warning } = defaults;
  const use = () => attempt(() => list.use(model.name).then(onused));
  const sizes = model && { model: model.name, download: model.download_gb, memory: model.memory_gb };
  return h(
    "div.note.small-models",
    {},
    h(
      "p",
      {},
      t(
        "The default models here are very small, so that they run without a GPU, and are often wrong. Ask in English: a Japanese question gets English or nonsense back.",
      ),
    ),
    warning && h("p", {}, told(warning)),
    list &&
      model && [
        h(
          "p",
          {},
          t("{model} can answer in Japanese, more slowly. It downloads about {download} GB when first asked, and needs about {memory} GB of memory.", sizes),
          !model.has_been_run && [" ", t("We have not run it ourselves.")],
        ),
        !list.chosen.some(([name]) => name === model.name) && button("", t("Use {model}", sizes), use),
      ],
  );
}
