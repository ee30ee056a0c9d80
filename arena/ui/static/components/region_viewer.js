// A zoomable picture on which a map can be lit, and a box drawn by mouse, touch or keyboard.

import { between, hasArea, moved, resized } from "../lib/boxes.js";
import { fill, h } from "../lib/dom.js";
import { percent, t } from "../lib/text.js";
import { heatCanvas } from "./heat.js";
import { viewer } from "./viewer.js";

/**
 * @import { Point } from "../lib/boxes.js"
 * @import { Box, Picture } from "../lib/records.js"
 * @typedef {{ box: Box, label: string, colour?: string }} Outline
 * @typedef {{ point: Point, box: Box, map: number[][] }} Lit
 */

const LEAST_DRAG_PIXELS = 5;
const STEP = 0.02;
const MIDDLE = { left: 0.35, top: 0.35, right: 0.65, bottom: 0.65 };
/** @type {Record<string, Point>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const CORNERS = ["left top", "right top", "left bottom", "right bottom"];

/** @type {(element: HTMLElement, box: Box) => HTMLElement} */
function placed(element, { left, top, right, bottom }) {
  element.style.inset = [top, 1 - right, 1 - bottom, left].map((side) => `${side * 100}%`).join(" ");
  return element;
}

/** @param {Box} box */
const boxText = ({ left, top, right, bottom }) =>
  t("A box from {left} to {right} across, and from {top} to {bottom} down", {
    left: percent(left),
    right: percent(right),
    top: percent(top),
    bottom: percent(bottom),
  });

export class RegionViewer {
  /** @type {HTMLElement} */
  element;
  /** @type {HTMLElement} exactly covers the picture, however that is fitted and zoomed */
  #surface = h("div.surface");
  #light = h("div.light");
  #others = h("div");
  #outline = h(
    "div.region",
    { role: "img" },
    CORNERS.map((corner) => h("span", { "data-corner": corner })),
  );
  #help = h("p.drawing-help", { role: "status" });
  /** @type {Box | null} */
  #box = null;
  /** @type {{ before: Box | null } | null} */
  #drawing = null;
  /** @type {Lit | null} */
  #lit = null;
  #onbox;

  /**
   * @param {Picture} picture
   * @param {((box: Box) => void) | null} [onbox] told of each box that the person draws or adjusts; without it, none can be
   */
  constructor(picture, onbox = null) {
    this.#onbox = onbox;
    this.element = viewer(picture);
    this.element.style.setProperty("--ratio", String(picture.width / picture.height));
    this.element
      .querySelector("img")
      ?.after(h("div.layer", {}, fill(this.#surface, this.#light, this.#others, this.#outline)));
    this.element.append(this.#help);
    this.element.addEventListener("pointerdown", (event) => this.#press(event));
    this.element.addEventListener("keydown", (event) => this.#key(event), { capture: true }); // before the viewer pans
    this.box = null;
  }

  /** Whether a box can be drawn now. */
  set onbox(/** @type {((box: Box) => void) | null} */ onbox) {
    this.#onbox = onbox;
    this.box = this.#box;
  }

  /** The solid box, which the person can move and resize. Setting it does not call `onbox`. */
  get box() {
    return this.#box;
  }

  set box(box) {
    this.#box = box;
    this.#outline.hidden = !box;
    if (box) placed(this.#outline, box).ariaLabel = boxText(box);
    this.element.classList.toggle("editable", Boolean(this.#onbox));
  }

  /**
   * Shows a map with its point and, dashed, its box. Null puts the light out.
   * @param {Lit | null} lit
   */
  light(lit) {
    if (lit === this.#lit) return;
    this.#lit = lit;
    if (!lit) return void fill(this.#light);
    const [x, y] = lit.point;
    const found = h("div.found", { role: "img", "aria-label": boxText(lit.box) });
    fill(this.#light, heatCanvas(lit.map), placed(found, lit.box), placed(h("div.peak"), between([x, y], [x, y])));
  }

  /**
   * Shows other boxes, each with its name, which cannot be moved.
   * @param {Outline[]} outlines
   */
  outline(outlines) {
    const drawn = outlines.map(({ box, label, colour }) =>
      placed(h("div.outlined", { style: colour && `--colour: ${colour}` }, h("span", {}, label)), box),
    );
    fill(this.#others, drawn);
  }

  /** The next drag or the arrow keys make a box. A mouse needs this only while the picture is zoomed. */
  startDrawing() {
    this.#drawing = { before: this.#box };
    this.element.classList.add("drawing");
    fill(
      this.#help,
      t("Drag across the picture."),
      h("span", {}, " ", t("Or move the box with the arrows, resize it with Shift, and press Enter.")),
    );
    this.element.focus({ preventScroll: true });
    this.element.scrollIntoView({ block: "nearest" });
  }

  cancelDrawing() {
    if (this.#drawing) this.box = this.#drawing.before;
    this.#stopDrawing();
  }

  #stopDrawing() {
    this.#drawing = null;
    this.element.classList.remove("drawing");
    fill(this.#help);
  }

  /** @param {Box} box */
  #finish(box) {
    this.#stopDrawing();
    this.box = box;
    this.#onbox?.(box);
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    if (!this.#drawing || event.target !== this.element || event.ctrlKey || event.metaKey || event.altKey) return;
    const box = this.#box ?? this.#lit?.box ?? MIDDLE;
    if (event.key in ARROWS) {
      const [dx, dy] = ARROWS[event.key];
      this.box = (event.shiftKey ? resized : moved)(box, dx * STEP, dy * STEP);
    } else if (event.key === "Enter") this.#finish(box);
    else if (event.key === "Escape") this.cancelDrawing();
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  /** @type {(event: PointerEvent) => Point} */
  #pointOf({ clientX, clientY }) {
    const { left, top, width, height } = this.#surface.getBoundingClientRect();
    return [(clientX - left) / width, (clientY - top) / height];
  }

  /**
   * How the box follows the pointer after this press; null if the press is for panning or scrolling.
   * @param {PointerEvent} press
   * @returns {((point: Point) => Box) | null}
   */
  #gesture(press) {
    const [target, start, box] = [/** @type {HTMLElement} */ (press.target), this.#pointOf(press), this.#box];
    if (!this.#onbox || press.button || !press.isPrimary || target.closest("button")) return null;
    const corner = target.dataset.corner;
    if (box && corner) {
      const [x, y] = [corner.includes("left") ? box.right : box.left, corner.includes("top") ? box.bottom : box.top];
      return (point) => between([x, y], point);
    }
    if (box && target === this.#outline) return ([x, y]) => moved(box, x - start[0], y - start[1]);
    const free = press.pointerType === "mouse" && !this.element.classList.contains("zoomed");
    return this.#drawing || free ? (point) => between(start, point) : null;
  }

  /** @param {PointerEvent} press */
  #press(press) {
    const follow = this.#gesture(press);
    if (!follow) return;
    const [before, over] = [this.#box, new AbortController()];
    let dragged = false;
    /** @type {(type: "pointermove" | "pointerup" | "pointercancel", handle: (event: PointerEvent) => void) => void} */
    const on = (type, handle) =>
      addEventListener(type, (event) => event.pointerId === press.pointerId && handle(event), { signal: over.signal });
    on("pointermove", (event) => {
      dragged ||= Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) >= LEAST_DRAG_PIXELS;
      if (dragged) this.box = follow(this.#pointOf(event));
    });
    on("pointerup", () => {
      over.abort();
      if (dragged && this.#box && hasArea(this.#box)) this.#finish(this.#box);
      else this.box = before;
    });
    on("pointercancel", () => {
      over.abort();
      this.box = before;
    });
  }
}
