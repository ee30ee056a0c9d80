// The dialog in which an admin adds, tries and removes models.

import { call, defaults } from "../lib/api.js";
import { button, fill, h, toggle } from "../lib/dom.js";
import { t, told } from "../lib/text.js";
import { ModelForm } from "./model_form.js";
import { ModelTrial } from "./model_trial.js";

/**
 * @import { AddedView, KeyView, Proposal, Scene } from "../lib/records.js"
 * @typedef {{ onchange: () => Promise<unknown>, onuse: (name: string) => Promise<unknown> }} Listeners
 */

/** @param {Listeners} listeners `onchange` runs at the start too, since another tab may have made changes. */
export const openAddedModels = (listeners) => new AddedModelsDialog(listeners).open();

class AddedModelsDialog {
  #list = h("div.stack");
  #status = h("div", { role: "status" });
  #form = new ModelForm((proposal, replacing) => this.#save(proposal, replacing));
  /** @type {AddedView[]} */
  #models = [];
  /** @type {Scene[]} */
  #scenes = [];
  /** @type {{ name: string, trial: ModelTrial } | null} */
  #trying = null;
  #listeners;
  #dialog;

  /** @param {Listeners} listeners */
  constructor(listeners) {
    this.#listeners = listeners;
    const close = button(".quiet", "✕", () => this.#dialog.close(), { "aria-label": t("Dismiss") });
    this.#dialog = h(
      "dialog.card.added-models",
      {
        "aria-label": t("Your own models"),
        onclose: () => this.#closed(),
        onkeydown: (/** @type {Event} */ event) => event.stopPropagation(), // the page's shortcuts rest
      },
      h("div.row", {}, h("h2", {}, t("Your own models")), close),
      defaults.device_warning && h("p.note", {}, told(defaults.device_warning)),
      this.#status,
      this.#list,
      this.#form.element,
    );
  }

  async open() {
    const [gallery] = await Promise.all([call("gallery"), this.#reload()]);
    if (document.querySelector(".added-models")) return; // the button was pressed twice
    this.#scenes = gallery.scenes;
    document.querySelector("#arena")?.append(this.#dialog);
    this.#dialog.showModal();
    addEventListener("hashchange", () => this.#dialog.close(), { once: true });
    if (this.#models.length === 0) this.#form.focus();
  }

  #closed() {
    this.#trying?.trial.stop();
    this.#dialog.remove();
    /** @type {HTMLElement | null} */ (document.querySelector("button.own-models"))?.focus(); // it was redrawn
  }

  async #reload() {
    [this.#models] = await Promise.all([call("added_models"), this.#listeners.onchange()]);
    if (!this.#models.some(({ given }) => given.name === this.#trying?.name)) this.#try(null);
    this.#draw();
  }

  /**
   * @param {Proposal} proposal
   * @param {string | null} replacing
   */
  async #save(proposal, replacing) {
    const { name, memory_gb } = await call("add_model", { proposal, replacing });
    const needs = memory_gb && t("It needs about {memory} GB of memory.", { memory: memory_gb });
    fill(this.#status, h("p.hint", {}, `✓ ${t("{model} is now in every list of models.", { model: name })} `, needs));
    await this.#reload();
    this.#try(name);
  }

  /** @param {string | null} name */
  #try(name) {
    this.#trying?.trial.stop();
    this.#trying = name === null ? null : { name, trial: new ModelTrial(name, this.#scenes) };
    this.#draw();
    this.#trying?.trial.focus();
  }

  /**
   * The page's own notices would be behind the dialog.
   * @param {() => Promise<unknown>} work
   */
  async #attempt(work) {
    fill(this.#status);
    try {
      await work();
    } catch (error) {
      fill(this.#status, h("p.problem", {}, /** @type {Error} */ (error).message));
      this.#status.scrollIntoView({ block: "nearest" });
      await this.#reload().catch(() => this.#draw()); // a switch that was refused goes back
    }
  }

  /** @param {string} name */
  async #use(name) {
    await this.#reload();
    if (!this.#models.some(({ given }) => given.name === name))
      throw new Error(t("{name} is not among the added models any more.", { name }));
    await this.#listeners.onuse(name);
    this.#dialog.close();
  }

  /** @param {Proposal} given */
  #remove(given) {
    const model = given.name;
    if (!confirm(t("Remove {model} from the lists? Its answers and votes stay.", { model }))) return;
    this.#attempt(async () => {
      await call("remove_model", { name: model });
      this.#form.forget(model);
      await this.#reload();
      if (!this.#dialog.contains(document.activeElement)) this.#form.focus();
    });
  }

  /** @param {AddedView} added */
  #row({ given, in_lineup, hidden, key }) {
    const { name } = given;
    const trial = this.#trying?.name === name ? this.#trying.trial : null;
    const use = () => this.#attempt(() => this.#use(name));
    /** @param {boolean} joins */
    const join = (joins) => this.#attempt(() => call("set_in_lineup", { name, joins }).then(() => this.#reload()));
    const base = given.base && t("over {base}", { base: given.base });
    const place = given.kind === "openai" ? "OpenAI" : given.address;
    return h(
      "section.added-model",
      { "aria-label": name },
      h(
        "div.row.start",
        {},
        h("h3", {}, name),
        !hidden && [
          button(".quiet", t("Use it"), use),
          button(".quiet", t("Try it"), () => this.#try(trial ? null : name), { "aria-expanded": Boolean(trial) }),
        ],
        button(".quiet", t("Edit"), () => this.#form.edit(given)),
        button(".quiet.danger", t("Remove"), () => this.#remove(given)),
      ),
      h("p.hint", {}, [given.source, given.revision, base, given.quantization, place].filter(Boolean).join(" · ")),
      key && keyNote(key),
      hidden
        ? h("p.note", {}, t("arena.toml has a model of the same name, which is used in place of this one."))
        : toggle(t("In the lineup: drawn for blind battles, and open to everyone"), in_lineup, join),
      trial?.element,
    );
  }

  #draw() {
    const rows = this.#models.map((added) => this.#row(added));
    const empty = h(
      "p.hint",
      {},
      t("A model that you add can be chosen at once, here and in commands, and stays after a restart."),
    );
    fill(this.#list, rows.length > 0 ? rows : empty);
  }
}

/** @param {KeyView} key */
function keyNote({ variable, is_set, needed }) {
  if (is_set) return h("p.hint", {}, t("It is sent the key in {variable}.", { variable }));
  if (needed) return h("p.note", {}, t("It needs a key. Set {variable} and start the arena again.", { variable }));
  return h(
    "p.hint",
    {},
    t("It is sent no key. If it needs one, set {variable} and start the arena again.", { variable }),
  );
}
