// A caption's claims with their doubts: marked in the text, listed with their evidence, and the repair.

import { claimPieces, gravestFirst } from "../../lib/claim_pieces.js";
import { h } from "../../lib/dom.js";
import { percent, t } from "../../lib/text.js";

/** @import { Change, ClaimResult, Probe, VerifyResult } from "../../lib/records.js" */

export const LONGEST_OPEN_LIST = 6;

/** @param {ClaimResult["verdict"]} verdict */
export const verdictText = (verdict) =>
  verdict
    ? {
        supported: `✓ ${t("Supported")}`,
        refuted: `✕ ${t("Refuted")}`,
        unsure: `? ${t("Unsure")}`,
        unreadable: `– ${t("Unreadable reply")}`,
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

/** @param {ReturnType<typeof claimPieces>[number]} piece */
function markedClaim({ text, claim }) {
  if (!claim?.verdict) return text;
  const { verdict, doubt } = claim;
  const note = dotted(verdictText(verdict), doubtText(doubt));
  // The note opens towards the middle, so that it stays on a narrow screen.
  const aim = () => mark.classList.toggle("leftwards", mark.getClientRects()[0].left > innerWidth / 2);
  const attributes = { "data-note": note, "aria-description": note, onpointerenter: aim, onfocus: aim };
  /** @type {HTMLElement} */
  const mark = h(`mark.claim.${verdict}`, { ...attributes, tabindex: verdict === "supported" ? -1 : 0 }, text);
  return mark;
}

/**
 * Signs and notes are drawn by CSS, so the text stays as it was written.
 * @param {string} text
 * @param {ClaimResult[]} claims
 * @param {boolean} cutOff
 */
export const markedCaption = (text, claims, cutOff) => [
  h("div.text.claims", {}, claimPieces(text, claims).map(markedClaim)),
  cutOff && h("small", {}, t("Cut off at the token limit")),
];

export const claimLegend = () =>
  h(
    "small.claim-legend",
    {},
    h("span.claim.refuted", {}, t("Refuted")),
    h("span.claim.unsure", {}, t("Unsure")),
    h("span.claim.supported", {}, t("Supported")),
  );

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

/** @param {Probe} probe */
function exchange({ prompt, reply, agreement }) {
  const yes = agreement !== null && t("yes {percent}", { percent: percent(agreement) });
  return h("p.exchange", {}, prompt, h("strong", {}, dotted(`→ ${reply}`, yes)));
}

/** @type {(claim: ClaimResult, threshold: number) => HTMLElement} */
function claimRow({ phrase, question, verdict, doubt, probes, probability }, threshold) {
  const yeses = probes.flatMap(({ agreement }) => agreement ?? []);
  const evidence = dotted(
    `“${phrase}”`,
    doubtText(doubt),
    yeses.length > 0 && t("yes {percent}", { percent: yeses.map(percent).join(", ") }),
    probability !== null && t("written at {percent}", { percent: percent(probability) }),
    probability !== null && probability < threshold && t("a trigger: the writer hesitated"),
  );
  return h(
    "details",
    {},
    h(
      "summary.finding",
      {},
      h(`span.verdict.${verdict ?? "unasked"}`, {}, verdictText(verdict)),
      h("span", {}, question),
      h("small", {}, evidence),
    ),
    probes.map(exchange),
  );
}

/**
 * A long caption has dozens of claims; those that held up are folded away.
 * @param {ClaimResult[]} claims
 * @param {number} threshold
 */
function claimList(claims, threshold) {
  /** @param {ClaimResult} claim */
  const row = (claim) => claimRow(claim, threshold);
  const folded = claims.length > LONGEST_OPEN_LIST ? claims.filter(({ verdict }) => verdict === "supported") : [];
  return [
    h("div", {}, claims.filter((claim) => !folded.includes(claim)).map(row)),
    folded.length > 0 &&
      h("details.fold", {}, h("summary", {}, `${verdictText("supported")}: ${folded.length}`), folded.map(row)),
  ];
}

/** @type {(result: VerifyResult, threshold: number) => unknown[]} */
export function doubtSteps({ caption, claims, changes, cut_off, uncalibrated }, threshold) {
  const asked = claims.filter(({ probes }) => probes.length > 0).sort(gravestFirst); // a repeat has none
  return [
    uncalibrated && uncalibratedNote(),
    caption && step([t("Caption"), asked.length > 0 && claimLegend()], markedCaption(caption, claims, cut_off)),
    asked.length > 0 && step(t("Claims"), claimList(asked, threshold)),
    changes && step(t("Repair"), repair(changes)),
  ];
}
