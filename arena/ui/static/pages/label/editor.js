// The span editor: select, press a type's key, and it is marked.

import { button, composing, fill, h, kbd } from "../../lib/dom.js";
import { CorrectedText } from "./corrected_text.js";
import { lineHeight, markedText } from "../../components/marked.js";
import { MOVING_KEYS, Offsets } from "../../lib/offsets.js";
import { t } from "../../lib/text.js";
import { typeName } from "../../components/verdicts.js";

export const EMPTY = { marks: [], score: null, rejected: [] };
const samePlace = (a, b) => a.start === b.start && a.end === b.end;

/** A button that leaves the selection and the keyboard where they are. */
export const tool = (style, label, key, onclick, attributes = {}) =>
  button(style, [label, key && kbd(key)], onclick, { onmousedown: (event) => event.preventDefault(), ...attributes });

export class Editor {
  #text = h("div.raw", { tabindex: 0, onpointerup: (event) => this.#pointed(event) });
  #types = h("div.types");
  #list = h("div.marks");
  #scores = h("div.scores");
  #hint = h("p.hint", { role: "status" });
  #corrected = new CorrectedText();
  element = h("div.editor", {}, this.#text, this.#types, this.#list, this.#corrected.element, this.#scores, this.#hint);

  #names; // of the types, by key
  #undone = [];
  #active = null; // a mark
  #selection = null; // made with the keyboard
  #scoring = false;
  onfocus = () => {}; // told when the current span or the selection may have changed
  /** @type {(() => void) | null} set where there is a picture */
  drawBox = null;

  /** `place` is the item's queue and position. `types` has each type's key, which is a span's label, and name. */
  constructor({ place, text, types, work, suggestions = [], confidence = [], lanes = [], onchange }) {
    this.#names = new Map(types);
    Object.assign(this, { labels: [...this.#names.keys()], suggestions, confidence, lanes, work: structuredClone(work) });
    this.onchange = (changed) => {
      this.#corrected.follow(place, changed.marks);
      onchange(changed);
    };
    this.#corrected.follow(place, work.marks);
    this.offsets = new Offsets(text);
    this.#text.style.lineHeight = lineHeight(lanes);
    this.#text.ariaLabel = t("The answer");
    this.draw();
  }

  get #pending() {
    return this.suggestions.filter(
      (each) => ![...this.work.marks, ...this.work.rejected].some((other) => samePlace(each, other)),
    );
  }

  /** @returns {import("../../lib/records.js").Mark | null} */
  get active() {
    return this.#active;
  }

  /** The selection, or else the current span, or else the outlined suggestion. */
  get wordsInHand() {
    const range = this.offsets.selectedIn(this.#text) ?? this.#selection;
    return range ? this.offsets.slice(range) : ((this.#active ?? this.#pending[0])?.text ?? "");
  }

  /** @type {(box: object | null, box_origin?: string | null) => void} the current span's; null removes it */
  setBox(box, box_origin = null) {
    if (!this.#active || !(box || this.#active.box)) return;
    this.#change(() => Object.assign(this.#active, { box, box_origin }));
    this.#text.focus({ preventScroll: true }); // or the arrows would go on panning the picture
  }

  shortcuts() {
    if (this.#scoring) {
      const scores = [..."1234567890"].map((key) => [key, () => this.#score(Number(key) || 10)]);
      return {
        ...Object.fromEntries(scores),
        s: () => this.#score(this.work.score),
        escape: () => this.#score(this.work.score),
        backspace: () => this.#score(null),
      };
    }
    const [suggestion] = this.#pending;
    return {
      ...Object.fromEntries(this.labels.map((label, index) => [`${index + 1}`, () => this.#type(label)])),
      ...Object.fromEntries(MOVING_KEYS.map((key) => [key, (event) => this.#move(key, event.shiftKey)])),
      a: () => suggestion && this.accept(suggestion),
      y: () => this.#acceptAll(),
      r: () => suggestion && this.#reject(suggestion),
      j: () =>
        this.#activate(this.work.marks[(this.work.marks.indexOf(this.#active) + 1) % this.work.marks.length], {
          scroll: true,
        }),
      c: () => this.#list.querySelector(".active .correction")?.focus(),
      m: () => this.#list.querySelector(".active .remark")?.focus(),
      d: () =>
        this.#active && this.#change(() => (this.#active.correction = this.#active.correction === "" ? null : "")),
      s: () => this.#askScore(),
      u: () => this.#undo(),
      "ctrl+a": () => this.#select(this.offsets.tidy({ start: 0, end: Infinity })),
      "ctrl+z": () => this.#undo(),
      delete: () => this.#remove(this.#active),
      backspace: () => this.#remove(this.#active),
      escape: () => this.#escape(),
    };
  }

  nameOf(label) {
    return typeName(this.#names.get(label) ?? label);
  }

  say(text) {
    fill(this.#hint, text);
  }

  /** Takes over a suggestion, or another person's span. One of a type that this queue lacks waits for a type. */
  accept(mark, label = mark.label) {
    if (!this.labels.includes(label) && !this.lanes.length)
      return this.say(t("Press a type's key to accept it as that type."));
    this.#add({ ...mark, label });
  }

  /** As one step, which can be undone. */
  replace(work) {
    this.#active = this.#selection = null;
    this.#change(() => (this.work = structuredClone(work)));
  }

  #acceptAll() {
    const fitting = this.#pending.filter(({ label }) => this.labels.includes(label));
    this.#active = this.#selection = null;
    if (fitting.length) this.#change(() => this.work.marks.push(...structuredClone(fitting)));
    if (this.#pending.length) this.say(t("Press a type's key to accept it as that type."));
  }

  #change(edit) {
    this.#undone.push(structuredClone(this.work));
    edit();
    this.work.marks.sort((a, b) => a.start - b.start || a.end - b.end);
    this.draw();
    this.onchange(this.work);
  }

  #add(mark) {
    const here = this.work.marks.filter((other) => samePlace(mark, other));
    const twin = here.find(({ label }) => label === mark.label) ?? here.find(({ label }) => !label);
    if (twin) {
      this.#activate(twin);
      const { label, correction, note, origin, origin_id } = mark;
      const said = { label, correction: correction ?? twin.correction, note: note || twin.note };
      if (Object.keys(said).some((key) => said[key] !== twin[key]))
        this.#change(() => Object.assign(twin, said, origin !== "drawn" && { origin, origin_id }));
      return mark.box && this.setBox(mark.box, mark.box_origin);
    }
    this.#active = mark;
    this.#selection = null;
    this.#change(() => this.work.marks.push(mark));
  }

  #type(label) {
    const range = this.offsets.selectedIn(this.#text) ?? (this.#selection && this.offsets.tidy(this.#selection));
    const missed = !range && !getSelection().isCollapsed; // a drag over spaces, or over the question
    getSelection().removeAllRanges();
    if (range)
      this.#add({
        ...range,
        text: this.offsets.slice(range),
        label,
        correction: null,
        note: "",
        origin: "drawn",
        origin_id: null,
      });
    else if (!missed && this.#active) this.#change(() => (this.#active.label = label));
    else if (!missed && this.#pending.length) this.accept(this.#pending[0], label);
    else this.say(t("First drag over the wrong words, or select them with the arrow keys."));
  }

  #reject(suggestion) {
    this.#active = null;
    this.#change(() => this.work.rejected.push(suggestion));
  }

  #remove(mark) {
    if (!mark) return;
    this.#active = null;
    this.#change(() => (this.work.marks = this.work.marks.filter((other) => other !== mark)));
  }

  /** From a field or the picture it returns to the text; there, it drops the selection. */
  #escape() {
    if (document.activeElement.matches("input, .viewer")) this.#text.focus();
    else this.#activate(null);
  }

  #askScore() {
    this.#scoring = true;
    this.draw();
  }

  #undo() {
    if (!this.#undone.length) return;
    this.work = this.#undone.pop();
    this.#active = null;
    this.draw();
    this.onchange(this.work);
  }

  #score(score) {
    this.#scoring = false;
    this.#change(() => (this.work.score = score));
  }

  #activate(mark, { scroll = false } = {}) {
    getSelection().removeAllRanges();
    [this.#active, this.#selection] = [mark, null];
    this.draw();
    if (scroll) this.#text.querySelector(".active")?.scrollIntoView({ block: "nearest" });
  }

  #move(key, shift) {
    this.#select(
      this.offsets.moved(this.offsets.selectedIn(this.#text) ?? this.#selection ?? this.#active, key, shift),
    );
  }

  #select(range) {
    [this.#selection, this.#active] = [range, null];
    getSelection().removeAllRanges();
    this.draw();
    this.#text.focus({ preventScroll: true }); // or Enter would go to whichever button had the focus
    this.#text.querySelector(".selected")?.scrollIntoView({ block: "nearest" });
  }

  /** A click on a span picks it, and another click the next that overlaps there. */
  #pointed({ target }) {
    if (!getSelection().isCollapsed) return this.onfocus();
    const at = Number(target.dataset.start);
    const here = this.work.marks.filter(({ start, end }) => start <= at && at < end);
    // Redrawing for nothing would break a double click on a word.
    if (here.length || this.#active || this.#selection)
      this.#activate(here[(here.indexOf(this.#active) + 1) % here.length]);
  }

  /** The span whose field is in use is the current one. Its row is not redrawn, so that a press on it lands. */
  #follow(mark) {
    if (mark === this.#active || !this.work.marks.includes(mark)) return;
    [this.#active, this.#selection] = [mark, null];
    for (const [index, row] of this.#list.querySelectorAll(".mark").entries())
      row.classList.toggle("active", this.work.marks[index] === mark);
    this.#drawText();
    this.onfocus();
  }

  #drawText() {
    const { work, labels, confidence, lanes } = this;
    const suggestions = this.#pending;
    fill(
      this.#text,
      markedText(this.offsets, {
        marks: work.marks,
        active: this.#active,
        suggestions,
        selection: this.#selection,
        confidence,
        lanes,
        labels,
      }),
    );
  }

  draw() {
    const { work, labels } = this;
    const suggestions = this.#pending;
    this.#drawText();
    fill(
      this.#types,
      labels.map((label, index) =>
        tool(`.type-${index % 9}`, this.nameOf(label), index < 9 && `${index + 1}`, () => this.#type(label)),
      ),
    );
    fill(
      this.#list,
      work.marks.map((mark) => this.#markRow(mark)),
      suggestions.length > 1 && h("div", {}, tool("", t("Accept all suggestions"), "Y", () => this.#acceptAll())),
      suggestions.map((each, index) => this.#suggestionRow(each, !index)),
    );
    const score = (value) =>
      tool("", value, null, () => this.#score(value === work.score ? null : value), {
        "aria-pressed": value === work.score,
      });
    fill(
      this.#scores,
      h("span.hint", {}, t("Score"), " ", kbd("S")),
      h("div.segments", { role: "group" }, [1, 2, 3, 4, 5, 6, 7, 8, 9, 10].map(score)),
    );
    this.say(this.#scoring && t("Press 1 to 9, or 0 for 10."));
    this.onfocus();
  }

  #markRow(mark) {
    const field = (key, style, placeholder, empty) => {
      let first = true;
      const oninput = ({ target }) => {
        if (first) this.#undone.push(structuredClone(this.work));
        first = false;
        this.#follow(mark);
        mark[key] = target.value || empty;
        this.onchange(this.work);
      };
      const onkeydown = (event) => {
        if (event.key !== "Enter" || composing(event)) return;
        event.preventDefault();
        this.#text.focus();
      };
      const input = h(`input.${style}`, {
        key: [mark, key],
        placeholder,
        "aria-label": placeholder,
        maxlength: 2000,
        oninput,
        onkeydown,
        onkeyup: () => this.#follow(mark), // arriving by Tab
        onpointerdown: () => this.#follow(mark),
      });
      const text = mark[key] ?? "";
      if (input.value !== text) input.value = text; // ⌫ empties a field that is in use
      return input;
    };
    const deleted = mark.correction === "";
    const drawBox = () => {
      this.#activate(mark);
      this.drawBox();
    };
    return h(
      `div.mark${mark === this.#active ? ".active" : ""}`,
      {},
      tool(
        `.quote.type-${this.labels.indexOf(mark.label) % 9}`,
        [kbd(this.labels.indexOf(mark.label) + 1 || "?"), h("span", {}, mark.text)],
        null,
        () => this.#activate(mark),
        { title: this.nameOf(mark.label) },
      ),
      field("correction", "correction", deleted ? t("(delete this text)") : t("Correction (C)"), null),
      field("note", "remark", t("Note (M)"), ""),
      this.drawBox &&
        tool(".quiet", mark.box ? "▣" : "▢", null, drawBox, {
          title: mark.box ? t("Redraw the box") : t("Draw a box"),
          "aria-label": mark.box ? t("Redraw the box") : t("Draw a box"),
          "aria-pressed": Boolean(mark.box),
        }),
      tool(".quiet", "⌫", null, () => this.#change(() => (mark.correction = deleted ? null : "")), {
        title: t("The correction is to delete this text"),
        "aria-pressed": deleted,
      }),
      tool(".quiet", "✕", null, () => this.#remove(mark), { "aria-label": t("Remove") }),
    );
  }

  #suggestionRow(each, current) {
    const from = each.origin === "judge" ? t("The judge suggests") : t("A verifier suggests");
    return h(
      "div.suggestion",
      {},
      h(
        "span",
        {},
        h("small", {}, `${from}: ${this.nameOf(each.label)}`),
        " ",
        h("q", {}, each.text),
        each.correction != null && ` → ${each.correction || t("(delete this text)")}`,
      ),
      tool("", t("Accept"), current && "A", () => this.accept(each)),
      tool("", t("Reject"), current && "R", () => this.#reject(each)),
    );
  }
}
