// A caption's claims with their doubts: marked in the text, listed with their evidence, and the repair.

import { claimPieces, gravestFirst } from "../../lib/claim_pieces.js";
import { h } from "../../lib/dom.js";
import { percent, t, told } from "../../lib/text.js";

/** @import { Change, ClaimCounts, ClaimResult, VerifyResult } from "../../lib/records.js" */
/** @import { Piece } from "../../lib/claim_pieces.js" */

export const LONGEST_OPEN_LIST = 6;

/** @param {ClaimResult["verdict"]} verdict */
export const verdictText = (verdict) =>
  verdict
    ? {
        supported: `✓ ${t("Supported")}`,
        refuted: `✕ ${t("Refuted")}`,
        unsure: `? ${t("Unsure")}`,
        unreadable: `– ${t("Unreadable reply")}`,
        unchecked: `○ ${t("Not checked")}`,
      }[verdict]
    : t("Not asked");

/** @param {string} label */
export const writerName = (label) => (label === "unknown" ? t("Pasted caption") : label);

/**
 * @param {unknown} title
 * @param {unknown[]} content
 */
export const step = (title, ...content) => h("section.step", {}, h("h3", {}, title), content);

/** @param {number | null} doubt */
const doubtText = (doubt) => doubt !== null && t("doubt {percent}", { percent: percent(doubt) });

/** @param {unknown[]} parts */
const dotted = (...parts) => parts.filter(Boolean).join(" · ");

/** @param {ClaimResult} claim */
const noteOn = ({ verdict, doubt, correction }) =>
  dotted(verdictText(verdict), doubtText(doubt), correction && `→ ${correction}`);

/** @param {Piece} piece */
function markedClaim({ text, claim }) {
  if (!claim?.verdict) return text;
  const [{ verdict }, note] = [claim, noteOn(claim)];
  // The note opens towards the middle, so that it stays on a narrow screen.
  const aim = () => mark.classList.toggle("leftwards", mark.getClientRects()[0].left > innerWidth / 2);
  const attributes = { "data-note": note, "aria-description": note, onpointerenter: aim, onfocus: aim };
  /** @type {HTMLElement} */
  const mark = h(`mark.claim.${verdict}`, { ...attributes, tabindex: verdict === "supported" ? -1 : 0 }, text);
  return mark;
}

/** @param {ReturnType<typeof claimPieces>[number]} group */
function markedSentence({ sentence, pieces }) {
  const words = pieces.map(markedClaim);
  if (!sentence) return words;
  return h("span.doubted-sentence", { title: dotted(told(sentence.kind_text), noteOn(sentence)) }, words);
}

/**
 * Signs and notes are drawn by CSS, so the text stays as it was written.
 * @param {string} text
 * @param {ClaimResult[]} claims
 * @param {boolean} cutOff
 * @param {boolean} flagged
 */
export const markedCaption = (text, claims, cutOff, flagged = false) => [
  flagged && h("strong.flagged-whole", {}, `⚑ ${t("Flagged whole: it could not be mended")}`),
  h("div.text.claims", {}, claimPieces(text, claims).map(markedSentence)),
  cutOff && h("small", {}, t("Cut off at the token limit")),
];

export const claimLegend = () =>
  h(
    "small.claim-legend",
    {},
    h("span.claim.refuted", {}, t("Refuted")),
    h("span.claim.unsure", {}, t("Unsure")),
    h("span.claim.supported", {}, t("Supported")),
    h("span.claim.unchecked", {}, t("Not checked")),
    h("span.doubted-sentence", {}, t("Sentence in doubt")),
  );

/** @param {ClaimCounts} counts */
export const countsLine = (counts) => h("p.counts", {}, told(counts.text));

export const uncalibratedNote = () =>
  h("p.note", {}, t("This verifier is uncalibrated: its doubts have not been measured against labelled pictures."));

/** @param {Change[]} changes */
export const markedChanges = (changes) =>
  h(
    "div.text.diff",
    {},
    changes.map(({ text, kind }) => (kind === "kept" ? text : h(kind === "added" ? "ins" : "del", {}, text))),
  );

/** @param {Change[]} changes */
export const repair = (changes) => [
  markedChanges(changes),
  changes.every(({ text, kind }) => kind === "removed" || !text.trim()) &&
    h("small", {}, t("Nothing is left of this caption.")),
];

/** @param {ClaimResult} claim */
export const evidenceLines = ({ evidence }) => evidence.map((each) => h("p.evidence", {}, told(each)));

/** @type {(claim: ClaimResult, threshold: number) => HTMLElement} */
function claimRow(claim, threshold) {
  const { title, kind_text, verdict, doubt, measured, why_unchecked, probability } = claim;
  const facts = dotted(
    told(kind_text),
    doubtText(doubt),
    measured && told(measured),
    probability !== null && t("written at {percent}", { percent: percent(probability) }),
    probability !== null && probability < threshold && t("a trigger: the writer hesitated"),
  );
  const summary = [
    h(`span.verdict.${verdict ?? "unasked"}`, {}, verdictText(verdict)),
    h("span", {}, title),
    h("small", {}, facts),
    why_unchecked && h("small", {}, told(why_unchecked)),
  ];
  if (!claim.evidence.length) return h("div.finding", {}, summary);
  return h("details", { open: verdict === "refuted" }, h("summary.finding", {}, summary), evidenceLines(claim));
}

/**
 * A long caption has dozens of claims; those that held up, or were not checked, are folded away.
 * @param {ClaimResult[]} claims
 * @param {number} threshold
 */
function claimList(claims, threshold) {
  /** @param {ClaimResult} claim */
  const row = (claim) => claimRow(claim, threshold);
  /** @type {ClaimResult["verdict"][]} */
  const folds = claims.length > LONGEST_OPEN_LIST ? ["unchecked", "supported"] : [];
  /** @param {ClaimResult["verdict"]} verdict */
  const fold = (verdict) => {
    const own = claims.filter((claim) => claim.verdict === verdict);
    const summary = h("summary", {}, `${verdictText(verdict)}: ${own.length}`);
    return own.length > 0 && h("details.fold", {}, summary, own.map(row));
  };
  return [h("div", {}, claims.filter(({ verdict }) => !folds.includes(verdict)).map(row)), folds.map(fold)];
}

/** @type {(result: VerifyResult, threshold: number) => unknown[]} */
export function doubtSteps(result, threshold) {
  const { caption, claims, changes, cut_off, about_auroc } = result;
  const listed = claims.filter(({ repeat }) => !repeat).sort(gravestFirst);
  const any = listed.length > 0;
  return [
    any && countsLine(result.counts),
    result.uncalibrated && uncalibratedNote(),
    result.warnings.map((each) => h("p.note", {}, told(each))),
    caption &&
      step([t("Caption"), any && claimLegend()], markedCaption(caption, claims, cut_off, result.outcome === "flagged")),
    changes && step(t("Repair"), repair(changes)),
    any && step(t("Claims"), claimList(listed, threshold), about_auroc && h("small", {}, told(about_auroc))),
    result.passes.slice(1).map((later, index) => {
      const own = later.claims.filter(({ repeat }) => !repeat).sort(gravestFirst);
      const marked = markedCaption(later.caption, later.claims, later.cut_off, false);
      return step(t("Round {number}", { number: index + 2 }), marked, claimList(own, threshold));
    }),
  ];
}
