import assert from "node:assert/strict";
import { test } from "node:test";
import { claimPieces } from "../../arena/ui/static/lib/claim_pieces.js";

/** @type {(start: number, end: number, verdict: string, kind?: string) => any} */
const claim = (start, end, verdict, kind = "object") => ({ start, end, verdict, kind, doubt: null });

/** @type {(text: string, claims: any[]) => unknown[]} */
const marks = (text, claims) =>
  claimPieces(text, claims).map(({ sentence, pieces }) => [
    sentence?.verdict,
    pieces.map(({ text, claim }) => (claim ? `${text}:${claim.verdict}` : text)),
  ]);

test("offsets count code points, and the graver of two claims shows", () => {
  assert.deepEqual(marks("😀 red cat.", [claim(6, 9, "refuted"), claim(2, 9, "unsure")]), [
    [undefined, ["😀 ", "red :unsure", "cat:refuted", "."]],
  ]);
});

test("neither a sentence nor an unchecked phrase hides the mark of a word", () => {
  const words = [claim(2, 5, "supported"), claim(7, 15, "unchecked", "position"), claim(12, 15, "supported")];
  const sentences = [claim(0, 6, "unsure", "statement"), claim(7, 16, "supported", "statement")];
  assert.deepEqual(marks("A cat. By a dog.", [...sentences, ...words]), [
    ["unsure", ["A ", "cat:supported", "."]],
    [undefined, [" ", "By a :unchecked", "dog:supported", "."]],
  ]);
});
