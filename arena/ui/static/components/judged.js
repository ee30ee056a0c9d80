// The marks and spans that judges have given single answers, with their reasons.

import { call } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { t } from "../lib/text.js";
import { judgmentCard } from "./verdicts.js";

/**
 * Empty where no judge has seen these answers. Only for admins.
 * @param {string[]} answer_ids In the order of their letters.
 * @param {boolean} [folded] While they could sway a vote.
 */
export function judged(answer_ids, folded = false) {
  const element = h("div.verdicts.judged");
  call("judgments_of", { answer_ids })
    .then((found) => {
      const card = judgmentCard(answer_ids.length > 1 ? found : found.map((each) => ({ ...each, positions: [] })));
      const fold = h("details", { open: !folded }, h("summary", {}, t("What the judges said")), card);
      fill(element, found.length > 0 && fold);
    })
    .catch(() => {}); // the answers' own notice says why
  return element;
}
