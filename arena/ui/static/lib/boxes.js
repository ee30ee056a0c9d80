// Boxes in fractions of a picture. Whatever is done to one, it stays inside the picture.

/** @import { Box } from "./records.js" */
/** @typedef {[x: number, y: number]} Point */

const LEAST_SIDE = 0.02;

/** @type {(value: number, low?: number, high?: number) => number} */
const clamp = (value, low = 0, high = 1) => Math.min(high, Math.max(low, value));

/** @type {(corner: Point, opposite: Point) => Box} */
export const between = ([x, y], [otherX, otherY]) => ({
  left: clamp(Math.min(x, otherX)),
  top: clamp(Math.min(y, otherY)),
  right: clamp(Math.max(x, otherX)),
  bottom: clamp(Math.max(y, otherY)),
});

/** @type {(box: Box, dx: number, dy: number) => Box} */
export function moved({ left, top, right, bottom }, dx, dy) {
  const [x, y] = [clamp(dx, -left, 1 - right), clamp(dy, -top, 1 - bottom)];
  return between([left + x, top + y], [right + x, bottom + y]);
}

/**
 * By its bottom right corner.
 * @type {(box: Box, dx: number, dy: number) => Box}
 */
export const resized = ({ left, top, right, bottom }, dx, dy) =>
  between([left, top], [Math.max(right + dx, left + LEAST_SIDE), Math.max(bottom + dy, top + LEAST_SIDE)]);

/** @param {Box} box */
export const hasArea = ({ left, top, right, bottom }) => right > left && bottom > top;
