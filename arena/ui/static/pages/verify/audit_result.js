// What an audit found: each model's rate, what could not be checked, and a page of captions.

import { figure, table } from "../../components/figures.js";
import { Looking } from "../../components/looking.js";
import { modelName } from "../../components/model_names.js";
import { h } from "../../lib/dom.js";
import { t, told } from "../../lib/text.js";
import { claimLegend, countsLine, markedCaption, repair, step, uncalibratedNote } from "./claims.js";

/** @import { AuditedAnswer, AuditPage } from "../../lib/records.js" */

/**
 * @param {string} id
 * @param {number} page
 */
export const auditAddress = (id, page = 1) => `#/verify/audit-${id}${page > 1 ? `.${page}` : ""}`;

/** @param {AuditPage} audit */
function rates({ heading, result: { calibrated, models } }) {
  return h(
    "section.card.rates",
    {},
    h("div.row", {}, h("h3", {}, t("Doubtful claims")), h("span.tag", {}, t("Model-made"))),
    !calibrated && uncalibratedNote(),
    table(
      [t("Model"), t("Doubtful"), t("Captions"), t("Claims"), t("Refuted")],
      models.map((each) => [modelName(each.model), figure(each.rate), each.answers, each.claims, each.refuted]),
    ),
    h(
      "p.hint",
      {},
      t(
        "The share of claims that {verifier} refuted or was unsure of, with its 95% interval. It leaves out whole sentences and claims that were not checked. No person has checked them.",
        heading,
      ),
    ),
  );
}

/** @param {AuditPage} audit */
function unchecked({ result: { reasons }, total }) {
  const count = reasons.reduce((sum, [, answers]) => sum + answers, 0);
  return h(
    "section.card.unchecked",
    {},
    h("h3", {}, t("Not checked: {count} of {total}", { count, total })),
    reasons.map(([reason, answers]) => h("p", {}, h("strong", {}, answers), " · ", told(reason))),
  );
}

/** @param {AuditedAnswer} answer */
function captionCard(answer) {
  const { id, item_id, model, check_id, picture, text, claims, counts, cut_off, flagged, changes, error } = answer;
  const looking = new Looking({ compact: true });
  const card = h(
    "article.card.audited",
    {},
    h("div", {}, looking.show(picture)),
    h(
      "div.stack",
      { "data-answer": picture && id },
      h(
        "header.row",
        {},
        modelName(model),
        h("small", {}, item_id),
        h("a.link", { href: `#/verify/${check_id}` }, t("See the evidence")),
      ),
      error && h("p.note", {}, told(error)),
      markedCaption(text, claims, cut_off, flagged),
      claims.length > 0 && countsLine(counts),
      changes && step(t("Repair"), repair(changes)),
    ),
    looking.retests.element,
  );
  looking.watch(card);
  return card;
}

/** @param {AuditPage} audit */
function pager({ heading, page, pages }) {
  return h(
    "nav.row.pager",
    {},
    page > 1 && h("a.button", { href: auditAddress(heading.id, page - 1) }, t("Previous page")),
    h("small", {}, t("Page {page} of {pages}", { page, pages })),
    page < pages && h("a.button", { href: auditAddress(heading.id, page + 1) }, t("Next page")),
  );
}

/** @param {AuditPage} audit */
export const auditResult = (audit) => [
  audit.result.models.length > 0 && rates(audit),
  audit.result.warnings.map((each) => h("p.note", {}, told(each))),
  audit.result.reasons.length > 0 && unchecked(audit),
  audit.result.answers.length > 0 && h("div.row.spread", {}, h("h3", {}, t("The most doubtful first")), claimLegend()),
  audit.result.answers.map(captionCard),
  audit.pages > 1 && pager(audit),
];
