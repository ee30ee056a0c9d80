// A caption cut into pieces by its claims, for marking.

/** @import { ClaimResult } from "./records.js" */

const MILDEST_FIRST = [null, "supported", "unreadable", "unsure", "refuted"];

/** @type {(a: ClaimResult, b: ClaimResult) => number} */
export const gravestFirst = (a, b) =>
  MILDEST_FIRST.indexOf(b.verdict) - MILDEST_FIRST.indexOf(a.verdict) || (b.doubt ?? 0) - (a.doubt ?? 0);

/**
 * The pieces spell the text. Where claims overlap, the graver shows.
 * @type {(text: string, claims: ClaimResult[]) => { text: string, claim: ClaimResult | undefined }[]}
 */
export function claimPieces(text, claims) {
  const characters = [...text]; // offsets count code points
  /** @type {(ClaimResult | undefined)[]} */
  const owners = characters.map(() => undefined);
  for (const claim of claims.toSorted(gravestFirst).reverse()) owners.fill(claim, claim.start, claim.end);
  /** @type {ReturnType<typeof claimPieces>} */
  const pieces = [];
  for (const [place, character] of characters.entries()) {
    const last = pieces.at(-1);
    if (last && last.claim === owners[place]) last.text += character;
    else pieces.push({ text: character, claim: owners[place] });
  }
  return pieces;
}
