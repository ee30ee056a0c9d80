// A person's star and note on something stored.

import { call } from "../lib/api.js";
import { button, composing, fill, h } from "../lib/dom.js";
import { t } from "../lib/text.js";

/** @import { Actions, StarView } from "../lib/records.js" */

const CHANGED = "arena-star";

/**
 * `buttons` and `note` are placed apart. Other copies on the page follow what is done to this one.
 * @param {Pick<Actions["star_item"]["given"], "kind" | "id">} target
 * @param {StarView} stored
 * @param {unknown[]} [key] Tells this copy from the others, so that a note being written outlasts a redraw.
 */
export function starControls(target, stored, key) {
  let state = stored;
  let saving = Promise.resolve(true);
  const toggle = button(".quiet.star", "", () => save(() => ({ starred: !state.starred })), {
    "aria-label": t("Star"),
  });
  const write = button(".quiet.write", "✎", () => edit());
  const problem = h("p.problem", { role: "alert" });
  const note = h("div.star-note", { key });
  const buttons = h("span.star-buttons", { "data-star": target.id }, write, toggle);

  function draw() {
    fill(toggle, state.starred ? "★" : "☆").ariaPressed = `${state.starred}`;
    write.title = write.ariaLabel = state.note ? t("Edit the note") : t("Add a note");
    if (!note.querySelector("textarea")) fill(note, state.note && h("p", {}, state.note));
  }

  /**
   * One at a time, so that two quick presses end where they began.
   * @param {() => Partial<StarView>} changes
   */
  function save(changes) {
    saving = saving.then(async () => {
      try {
        const detail = await call("star_item", { ...target, ...changes() });
        problem.remove();
        const copies = document.querySelectorAll(`[data-star="${CSS.escape(target.id)}"]`);
        for (const each of new Set([buttons, ...copies])) each.dispatchEvent(new CustomEvent(CHANGED, { detail }));
        return true;
      } catch (error) {
        note.append(fill(problem, /** @type {Error} */ (error).message));
        return false;
      }
    });
    return saving;
  }

  function edit() {
    const open = note.querySelector("textarea");
    if (open) return open.focus();
    /** @param {boolean} keep What could not be saved stays in the field. */
    const finish = async (keep) => {
      const text = field.value.trim();
      // A first note stars its item, since only starred ones are listed and reported.
      const changes = () => ({ note: text, ...(text && !state.note && { starred: true }) });
      if (keep && text !== state.note && !(await save(changes))) return;
      if (keep && field.value.trim() !== text) return;
      field.onblur = null;
      if (document.activeElement === field) write.focus();
      field.remove();
      draw();
    };
    /** @param {KeyboardEvent} event */
    const onkeydown = (event) => {
      if (composing(event) || !(event.key === "Escape" || (event.key === "Enter" && !event.shiftKey))) return;
      event.preventDefault();
      finish(event.key === "Enter");
    };
    const about = { "aria-label": t("Note"), placeholder: t("A note. Enter saves it, and Esc cancels.") };
    const field = h("textarea", { rows: 2, maxlength: 2000, onkeydown, ...about }, state.note);
    field.onblur = () => document.hasFocus() && finish(true);
    fill(note, field);
    field.focus();
    field.selectionStart = field.value.length;
  }

  buttons.addEventListener(CHANGED, (/** @type {CustomEvent<StarView>} */ { detail }) => {
    state = detail;
    draw();
  });
  draw();
  return { buttons, note };
}
