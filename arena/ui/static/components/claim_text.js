// Claims in an answer, to point at, tap or step through. They are highlights, not elements, so they lie over
// formatted, shaded and marked text alike and leave it as it is.

import { occurrences } from "../lib/occurrences.js";
import { t } from "../lib/text.js";

/**
 * @import { Thing } from "../lib/records.js"
 * @typedef {{ claim: Thing, range: Range }} Spot
 * @typedef {(text: HTMLElement, claim: Thing, place: DOMRect) => void} OnPick
 */

export const TEXTS = "[data-answer] .text:not(.diff)";
const REST_MS = 140; // a pointer that is only passing picks nothing
const SELECTED_MS = 450;
const LONGEST_SELECTION = 120;

/** @type {WeakMap<Element, Spot[]>} */
const spots = new WeakMap();
/** @type {(name: string) => Set<AbstractRange>} */
function highlight(name) {
  if (!CSS.highlights) return new Set(); // an older browser: no underline, but pointing works
  const ranges = new Highlight();
  /** @type {Map<string, Highlight>} */ (/** @type {unknown} */ (CSS.highlights)).set(name, ranges);
  return /** @type {Set<AbstractRange>} */ (/** @type {unknown} */ (ranges));
}
const [underlined, current] = [highlight("arena-claim"), highlight("arena-looked-for")];

/** @type {(element: HTMLElement, claims: Thing[]) => Spot[]} */
function findSpots(element, claims) {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT | NodeFilter.SHOW_ELEMENT);
  /** @type {[Node, number][]} for each character */
  const places = [];
  let text = "";
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    const piece = node.nodeValue ?? (/^(P|DIV|LI|BR|T[DH]|H\d)$/.test(node.nodeName) ? "\n" : "");
    for (let index = 0; index < piece.length; index++) places.push([node, index]);
    text += piece;
  }
  const words = claims.map((claim) => claim.text);
  return occurrences(text, words).map(({ index, start, end }) => {
    const range = new Range();
    range.setStart(...places[start]);
    range.setEnd(places[end - 1][0], places[end - 1][1] + 1);
    return { claim: claims[index], range };
  });
}

/**
 * Call it again whenever the text may have been redrawn.
 * @type {(element: HTMLElement, claims: Thing[], phrase: string | undefined) => void}
 */
export function markClaims(element, claims, phrase) {
  for (const ranges of [underlined, current]) for (const range of ranges) if (range.collapsed) ranges.delete(range);
  const kept = spots.get(element);
  const found = kept?.every(({ range }) => !range.collapsed) ? kept : findSpots(element, claims);
  spots.set(element, found);
  for (const { claim, range } of found) {
    underlined.add(range);
    if (claim.phrase === phrase) current.add(range);
    else current.delete(range);
  }
  if (!found.length) return;
  element.tabIndex = 0;
  element.setAttribute("aria-description", t("The left and right arrows show where a model looked for each claim."));
}

/** @type {(target: EventTarget | null) => HTMLElement | null} */
const textAround = (target) => (target instanceof Element ? target.closest(TEXTS) : null);

/** @type {(text: Element, event: MouseEvent) => Spot | undefined} */
function spotAt(text, { clientX: x, clientY: y }) {
  /** @param {DOMRect} line */
  const under = (line) => line.left <= x && x <= line.right && line.top - 3 <= y && y <= line.bottom + 3;
  return spots.get(text)?.find(({ range }) => [...range.getClientRects()].some(under));
}

/** @type {(root: HTMLElement, onpick: OnPick) => void} */
export function watchClaims(root, onpick) {
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let resting;
  /** @type {Spot | undefined} */
  let last;
  /** @type {(text: HTMLElement, spot: Spot | undefined) => void} */
  function pick(text, spot) {
    clearTimeout(resting);
    if (!spot) return;
    last = spot;
    onpick(text, spot.claim, spot.range.getBoundingClientRect());
  }

  root.addEventListener("pointermove", (event) => {
    clearTimeout(resting);
    const text = textAround(event.target);
    if (!text || event.pointerType === "touch" || event.buttons) return;
    const spot = spotAt(text, event);
    text.style.cursor = spot ? "pointer" : "";
    const selecting = text.contains(getSelection()?.anchorNode ?? null) && !getSelection()?.isCollapsed;
    if (spot && !selecting && !current.has(spot.range)) resting = setTimeout(() => pick(text, spot), REST_MS);
  });
  root.addEventListener("pointerleave", () => clearTimeout(resting));
  root.addEventListener("click", (event) => {
    const text = textAround(event.target);
    if (text && getSelection()?.isCollapsed) pick(text, spotAt(text, event));
  });
  root.addEventListener("focusin", ({ target }) => {
    const text = textAround(target); // a checked claim takes the focus itself
    if (!text || target === text || !(target instanceof Element) || !target.matches("mark:focus-visible")) return;
    const within = spots.get(text)?.find(({ range }) => range.intersectsNode(target));
    pick(text, within);
  });
  root.addEventListener("keydown", (event) => {
    const [text, step] = [textAround(event.target), { ArrowLeft: -1, ArrowRight: 1 }[event.key]];
    const own = text && spots.get(text);
    if (!own?.length || !text || !step || event.shiftKey || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.target !== text && !(/** @type {Element} */ (event.target).matches("mark"))) return;
    event.preventDefault();
    const at = last ? own.indexOf(last) : -1;
    const next = /** @type {Spot} */ (own.at(at < 0 ? Math.min(step, 0) : (at + step) % own.length));
    scrollBy(0, beyondTheScreen(next.range.getBoundingClientRect()));
    pick(text, next);
  });
  root.addEventListener("phrase-selected", (event) => {
    const { phrase, place } = /** @type {CustomEvent} */ (event).detail;
    onpick(/** @type {HTMLElement} */ (event.target), { text: phrase, phrase, noun: phrase }, place);
  });
}

/** @param {DOMRect} place */
const beyondTheScreen = ({ top, bottom }) => Math.min(0, top - 60) || Math.max(0, bottom + 40 - innerHeight);

/** A long selection is for copying. */
function announceSelection() {
  const selection = getSelection();
  const phrase = selection?.toString().replace(/\s+/g, " ").trim();
  if (!selection || !phrase || phrase.length > LONGEST_SELECTION) return;
  const range = selection.getRangeAt(0);
  const around = range.commonAncestorContainer;
  const detail = { phrase, place: range.getBoundingClientRect() };
  const text = textAround(around instanceof Element ? around : around.parentElement);
  text?.dispatchEvent(new CustomEvent("phrase-selected", { bubbles: true, detail }));
}

/** @type {ReturnType<typeof setTimeout> | undefined} */
let settling;
document.addEventListener("selectionchange", () => {
  clearTimeout(settling);
  settling = setTimeout(announceSelection, SELECTED_MS);
});
