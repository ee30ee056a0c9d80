// What an audit found: each model's rate, what could not be checked, and the phrases refuted most often.

import { figure, table } from "../../components/figures.js";
import { modelName } from "../../components/model_names.js";
import { h } from "../../lib/dom.js";
import { t, told } from "../../lib/text.js";
import { addressOf } from "../history/view.js";
import { uncalibratedNote } from "./claims.js";

/** @import { AuditPage } from "../../lib/records.js" */

/**
 * @param {string} id
 * @param {number} page
 * @param {string | null} phrase
 */
export const auditAddress = (id, page = 1, phrase = null) =>
  addressOf(`#/verify/audit-${id}${page > 1 ? `.${page}` : ""}`, phrase ? { q: phrase } : {});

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

/** @param {AuditPage} audit */
function phrases({ heading: { id }, phrase: chosen, result }) {
  /** @param {AuditPage["result"]["phrases"][number]} each */
  const link = ({ phrase, captions }) =>
    h(
      "a.phrase",
      {
        href: auditAddress(id, 1, phrase === chosen ? null : phrase),
        "aria-current": phrase === chosen ? "true" : null,
      },
      h("span", {}, phrase),
      h("strong", { title: t("{count} captions", { count: captions }) }, captions),
    );
  return h(
    "section.card.phrases",
    {},
    h("h3", {}, t("Refuted most often")),
    h("div.row.start", {}, result.phrases.map(link)),
    h("p.hint", {}, t("Each phrase opens onto the captions in which it was refuted.")),
  );
}

/** @param {AuditPage} audit */
export const phraseNote = ({ heading, phrase, matching }) =>
  phrase !== null &&
  h(
    "div.row.start.phrase-note",
    {},
    h("strong", {}, t("“{phrase}” was refuted in {count} captions", { phrase, count: matching })),
    h("a.link", { href: auditAddress(heading.id) }, t("Show all captions")),
  );

/** @param {AuditPage} audit */
export const auditSummary = (audit) => [
  audit.result.models.length > 0 && rates(audit),
  audit.result.warnings.map((each) => h("p.note", {}, told(each))),
  audit.result.reasons.length > 0 && unchecked(audit),
  audit.result.phrases.length > 0 && phrases(audit),
];
