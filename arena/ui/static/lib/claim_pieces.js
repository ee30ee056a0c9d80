// A caption cut into pieces by its claims, for marking.

/** @import { ClaimResult } from "./records.js" */

const MILDEST_FIRST = ["supported", null, "unchecked", "unreadable", "unsure", "refuted"];

/** @type {(a: ClaimResult, b: ClaimResult) => number} */
export const gravestFirst = (a, b) =>
  MILDEST_FIRST.indexOf(b.verdict) - MILDEST_FIRST.indexOf(a.verdict) || (b.doubt ?? 0) - (a.doubt ?? 0);

/** @param {ClaimResult} claim */
const isDoubtful = ({ verdict }) => verdict === "refuted" || verdict === "unsure";

/** A doubt shows over all else. Otherwise a word shows over the phrase around it. @type {typeof gravestFirst} */
const topmostFirst = (a, b) =>
  isDoubtful(a) || isDoubtful(b) ? gravestFirst(a, b) : a.end - a.start - (b.end - b.start) || gravestFirst(a, b);

/** The claim that shows at each place. @type {(length: number, claims: ClaimResult[]) => (ClaimResult | undefined)[]} */
function owners(length, claims) {
  const found = Array(length).fill(undefined);
  for (const claim of claims.toSorted(topmostFirst).reverse()) found.fill(claim, claim.start, claim.end);
  return found;
}

/** @typedef {{ text: string, claim: ClaimResult | undefined }} Piece */

/**
 * The pieces spell the text. Those of a sentence that is in doubt as a whole are grouped under it.
 * @type {(text: string, claims: ClaimResult[]) => { sentence: ClaimResult | undefined, pieces: Piece[] }[]}
 */
export function claimPieces(text, claims) {
  const characters = [...text]; // offsets count code points
  const ofWords = claims.filter(({ kind }) => kind !== "statement");
  const ofSentences = claims.filter((claim) => claim.kind === "statement" && isDoubtful(claim));
  const [words, sentences] = [owners(characters.length, ofWords), owners(characters.length, ofSentences)];
  /** @type {ReturnType<typeof claimPieces>} */
  const groups = [];
  for (const [place, character] of characters.entries()) {
    if (!place || sentences[place] !== sentences[place - 1]) groups.push({ sentence: sentences[place], pieces: [] });
    const { pieces } = groups[groups.length - 1];
    const last = pieces.at(-1);
    if (last && last.claim === words[place]) last.text += character;
    else pieces.push({ text: character, claim: words[place] });
  }
  return groups;
}
