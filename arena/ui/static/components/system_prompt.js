// A contender's system prompt: the field that sets one, and the fold that shows one.

import { h } from "../lib/dom.js";
import { t } from "../lib/text.js";

/**
 * Folded away unless it holds a prompt.
 * @param {object} list of models that it belongs to
 * @param {number} number of the model's row
 * @param {string} text
 * @param {(text: string) => void} oninput
 */
export function systemField(list, number, text, oninput) {
  const field = h(
    "textarea",
    {
      key: [list, number],
      rows: 2,
      maxlength: 8000,
      placeholder: t("Such as: Answer in one short sentence."),
      "aria-label": t("System prompt {number}", { number }),
      oninput: () => oninput(field.value),
    },
    text,
  );
  return h("details.system-prompt", { open: Boolean(text) }, h("summary", {}, t("System prompt")), field);
}

/**
 * What the tag in a contender's name stands for.
 * @param {string | undefined} text
 */
export const systemNote = (text) =>
  text && h("details.system-prompt", {}, h("summary", {}, `${t("System prompt")}: ${text}`), h("p", {}, text));
