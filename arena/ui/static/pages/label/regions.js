// The picture beside the span editor: each span's box, and the tools that draw and remove one.

import { RegionViewer } from "../../components/region_viewer.js";
import { fill, h } from "../../lib/dom.js";
import { t } from "../../lib/text.js";
import { tool } from "./editor.js";
import { DeskMap } from "./desk_map.js";

/** @import { Mark, Picture } from "../../lib/records.js" */
/**
 * @typedef {import("./editor.js").Editor} Editor
 * @typedef {import("../../components/region_viewer.js").Outline} Outline
 */

export class Regions {
  #viewer;
  #tools = h("div.row.start.region-tools");
  #help = h("div");
  /** @type {Editor | null} */
  #editor = null;
  /** @type {DeskMap | null} */
  #map = null;
  /** @type {Outline[]} */
  #opinions = [];
  /** @type {Mark | null} */
  #shown = null;

  /** @param {Picture} picture */
  constructor(picture) {
    this.#viewer = new RegionViewer(picture);
    this.element = h("div.regions", {}, this.#viewer.element, this.#tools, this.#help);
  }

  /**
   * Follows an editor. The next answer about the same picture brings a new one, and the zoom stays.
   * @param {Editor} editor
   * @param {{ subject?: import("../../lib/locations.js").Subject | null, opinions?: Outline[] }} options
   *   `subject` only where the queue allows a model's help; `opinions` are other people's boxes
   */
  attach(editor, { subject = null, opinions = [] }) {
    this.#map?.close();
    this.#editor = editor;
    this.#opinions = opinions;
    this.#map = subject && new DeskMap(subject, editor, this.#viewer);
    fill(this.#help, this.#map?.element);
    editor.onfocus = () => this.#draw();
    editor.drawBox = () => this.#startDrawing();
    editor.draw();
  }

  close() {
    this.#map?.close();
  }

  shortcuts() {
    return { ...this.#map?.shortcuts(), x: () => this.#startDrawing(), q: () => this.#editor?.setBox(null) };
  }

  #startDrawing() {
    if (this.#editor?.active) this.#viewer.startDrawing();
    else this.#editor?.say(t("First mark a span, or click one. A box belongs to a span."));
  }

  #draw() {
    const editor = this.#editor;
    if (!editor) return;
    const active = editor.active ?? null;
    if (active !== this.#shown) this.#viewer.cancelDrawing(); // it was begun for another span
    this.#shown = active;
    this.#viewer.onbox = active && ((box) => editor.setBox(box, "drawn"));
    this.#viewer.box = active?.box ?? null;
    /** @type {Mark[]} */
    const marks = editor.work.marks;
    const others = marks.flatMap((mark) => (mark.box && mark !== active ? [{ box: mark.box, label: mark.text }] : []));
    this.#viewer.outline([...this.#opinions, ...others]);
    fill(
      this.#tools,
      tool(".quiet", active?.box ? t("Redraw the box") : t("Draw a box"), "X", () => this.#startDrawing()),
      active?.box && tool(".quiet", t("Remove the box"), "Q", () => editor.setBox(null)),
      this.#map?.toggle(),
    );
    this.#map?.follow();
  }
}
