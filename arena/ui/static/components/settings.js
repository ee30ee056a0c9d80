// Picture detail and numeric settings, folded away.

import { defaults, session } from "../lib/api.js";
import { h, selectField } from "../lib/dom.js";
import { t } from "../lib/text.js";

const numbers = () => ({
  max_tokens: [t("Token limit"), { min: 1, max: defaults.most_tokens }],
  temperature: [t("Temperature"), { min: 0, max: 2, step: "any" }],
  seed: [t("Seed"), { min: 0, max: 2 ** 31 - 1 }],
});

export const detailOptions = () => [
  ["", t("Each model's usual")],
  ["low", t("Low (fast)")],
  ["high", t("High (slow)")],
];

export class SettingsFold {
  #element = null;

  /** `initial` says which numbers to offer. */
  constructor(initial) {
    this.values = { detail: null, ...initial };
  }

  /** False after pointing at a setting that is out of range. */
  valid() {
    const invalid = this.#element?.querySelector(":invalid");
    if (invalid) this.#element.open = true;
    return invalid?.reportValidity() ?? true;
  }

  draw() {
    const { values } = this;
    const number = ([key, [label, limits]]) => {
      const oninput = (event) => (values[key] = event.target.valueAsNumber);
      return (
        key in values &&
        h("label", {}, label, h("input", { key: [this, key], type: "number", required: true, value: values[key], oninput, ...limits }))
      );
    };
    const details = detailOptions().filter(([key]) => session.role !== "visitor" || ["", "low", defaults.detail].includes(key));
    const detail = selectField(t("Picture detail"), details, values.detail ?? "", (value) => (values.detail = value || null));
    this.#element = h(
      "details",
      { open: this.#element?.open },
      h("summary", {}, t("Settings")),
      h("div.fields", {}, detail, Object.entries(numbers()).map(number)),
    );
    return this.#element;
  }
}
