import assert from "node:assert/strict";
import { test } from "node:test";
import { claimPieces } from "../../arena/ui/static/lib/claim_pieces.js";

/** @type {(start: number, end: number, verdict: string) => any} */
const claim = (start, end, verdict) => ({ start, end, verdict, doubt: null });

test("offsets count code points, and the graver of two claims shows", () => {
  const pieces = claimPieces("😀 red cat.", [claim(6, 9, "refuted"), claim(2, 9, "unsure")]);
  assert.deepEqual(
    pieces.map(({ text, claim }) => [text, claim?.verdict]),
    [
      ["😀 ", undefined],
      ["red ", "unsure"],
      ["cat", "refuted"],
      [".", undefined],
    ],
  );
});
