// The form that describes a model to add, or one to correct.

import { button, field, fill, h, selectField } from "../lib/dom.js";
import { t } from "../lib/text.js";

/** @import { Proposal } from "../lib/records.js" */

/** @type {(kind?: Proposal["kind"]) => Proposal} */
const blank = (kind = "weights") => ({
  kind,
  source: "",
  name: "",
  address: "",
  revision: "",
  base: "",
  quantization: null,
});

export class ModelForm {
  element = h("form.stack.model-form", { onsubmit: (/** @type {Event} */ event) => this.#submit(event) });
  #status = h("div");
  #values = blank();
  /** @type {string | null} */
  #replacing = null;
  #busy = false;
  #save;

  /** @param {(proposal: Proposal, replacing: string | null) => Promise<void>} save */
  constructor(save) {
    this.#save = save;
    this.#draw();
  }

  /** @param {Proposal} [given] Without one, the form is emptied. */
  edit(given) {
    [this.#values, this.#replacing] = [{ ...(given ?? blank(this.#values.kind)) }, given?.name ?? null];
    fill(this.#status);
    this.#draw();
    if (given) this.focus();
  }

  focus = () => this.element.querySelector("input").focus();

  /** @param {string} name of a model that has been removed */
  forget(name) {
    if (name === this.#replacing) this.edit();
  }

  /** @param {Event} event */
  async #submit(event) {
    event.preventDefault();
    if (this.#busy) return;
    this.#busy = true;
    fill(this.#status, h("p.working", { role: "status" }, t("Looking for the model…")));
    try {
      await this.#save(this.#values, this.#replacing);
      this.edit();
    } catch (error) {
      fill(this.#status, h("p.problem", { role: "alert" }, /** @type {Error} */ (error).message));
    }
    this.#busy = false;
  }

  /**
   * @param {"source" | "name" | "address" | "revision" | "base"} key
   * @param {string} placeholder
   */
  #input(key, placeholder) {
    const input = h("input", {
      value: this.#values[key],
      placeholder,
      required: key === "source" || key === "address",
      maxlength: key === "name" ? 60 : 1000,
      autocomplete: "off",
      autocapitalize: "off",
      spellcheck: "false",
      oninput: () => {
        this.#values[key] = input.value;
      },
    });
    return input;
  }

  #weights() {
    const precisions = [
      ["", t("The usual here")],
      ["nf4", t("nf4 (4 bits)")],
      ["int8", t("int8 (8 bits)")],
      ["none", t("unquantized")],
    ];
    /** @param {Proposal["quantization"] | ""} value */
    const setPrecision = (value) => {
      this.#values.quantization = value || null;
    };
    return [
      h("label.wide", {}, t("Hub id or folder"), this.#input("source", "owner/model")),
      field(t("Name here"), this.#input("name", t("Optional"))),
      selectField(t("Quantization"), precisions, this.#values.quantization ?? "", setPrecision),
      field(t("Revision"), this.#input("revision", t("Optional"))),
      field(t("An adapter's base model"), this.#input("base", t("The one that it names"))),
      h("p.hint.wide", {}, t("A whole model or a PEFT adapter. A folder must be on the machine that runs the arena.")),
    ];
  }

  #hosted() {
    const example = t("Such as {address}", { address: "http://localhost:8000/v1" });
    return [
      this.#values.kind === "endpoint" &&
        h("label.wide", {}, t("Address of its OpenAI-compatible API"), this.#input("address", example)),
      field(t("The server's id for the model"), this.#input("source", "")),
      field(t("Name here"), this.#input("name", t("Optional"))),
      h(
        "p.hint.wide",
        {},
        t(
          "Pictures and questions are sent to it. A key comes only from an environment variable, which is named once you have added the model.",
        ),
      ),
    ];
  }

  #draw() {
    /** @type {(kind: Proposal["kind"], label: string) => Element} */
    const choice = (kind, label) => {
      const choose = () => {
        this.#values.kind = kind;
        fill(this.#status);
        this.#draw();
      };
      return button("", label, choose, { "aria-pressed": kind === this.#values.kind });
    };
    const name = this.#replacing;
    fill(
      this.element,
      h(
        "div.row.spread",
        {},
        h("h3", {}, name ? t("Change {model}", { model: name }) : t("Add a model")),
        h(
          "div.segments",
          { role: "group" },
          choice("weights", t("Run it here")),
          choice("endpoint", t("Endpoint")),
          choice("openai", "OpenAI"),
        ),
      ),
      h("div.fields", {}, this.#values.kind === "weights" ? this.#weights() : this.#hosted()),
      this.#status,
      h(
        "div.row.start",
        {},
        h("button.primary", {}, name ? t("Save") : t("Add")),
        name && button(".quiet", t("Cancel"), () => this.edit()),
      ),
    );
  }
}
