// A run's name and note, with the controls that change them or put the run away.

import { attempt } from "../../components/notices.js";
import { call, isAdmin } from "../../lib/api.js";
import { button, composing, field, fill, h } from "../../lib/dom.js";
import { t } from "../../lib/text.js";

/** @import { RunResult } from "../../lib/records.js" */

/**
 * What is typed and not saved, by run id. It outlives a redraw, another page and a change of language.
 * @type {Map<string, { name?: string, note?: string }>}
 */
const drafts = new Map();

/**
 * @param {RunResult} run
 * @param {unknown[]} key
 * @param {(saved: boolean) => unknown} onclose
 */
function editor(run, key, onclose) {
  // Only what is typed here is sent, so that a note from another tab survives a new name.
  const draft = drafts.get(run.id) ?? {};
  drafts.set(run.id, draft);
  const name = h("input", {
    key: [...key, "name"],
    value: draft.name ?? run.name,
    maxlength: 80,
    placeholder: t("Such as: step-1200"),
    oninput: () => Object.assign(draft, { name: name.value }),
  });
  const oninput = () => Object.assign(draft, { note: note.value });
  const note = h("textarea", { key: [...key, "note"], rows: 2, maxlength: 2000, oninput }, draft.note ?? run.note);
  /** @param {boolean} saved */
  const close = (saved) => {
    drafts.delete(run.id);
    return onclose(saved);
  };
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    attempt(() => call("edit_runs", { run_ids: [run.id], ...draft }).then(() => close(true)));
  };
  /** @param {KeyboardEvent} event */
  const onkeydown = (event) => event.key === "Escape" && !composing(event) && close(false);
  return h(
    "form.run-editor",
    { onsubmit, onkeydown },
    field(t("Name of the run"), name),
    field(t("Note on the run"), note),
    h(
      "div.row.start",
      {},
      h("button.primary", {}, t("Save")),
      button("", t("Cancel"), () => close(false)),
    ),
  );
}

/**
 * @param {RunResult} run
 * @param {object} shownBy The list or page that it is in.
 * @param {unknown} title
 * @param {() => unknown} onchange
 * @param {unknown} [details] Shown under the title.
 */
export function runControls(run, shownBy, title, onchange, details) {
  const key = [shownBy, run.id];
  const element = h("div.run-controls", { "data-run": run.id, key });
  const archive = () => attempt(() => call("edit_runs", { run_ids: [run.id], archived: !run.archived }).then(onchange));
  const edit = () => {
    drafts.set(run.id, {});
    draw();
    element.querySelector("input")?.focus();
  };
  /** @param {boolean} saved */
  const closed = async (saved) => {
    if (saved) await onchange();
    else draw();
    /** @type {HTMLElement | null} */ (document.querySelector(`[data-run="${run.id}"] button`))?.focus();
  };
  function draw() {
    const editing = drafts.has(run.id);
    fill(
      element,
      h(
        "div.about",
        {},
        h("div.row", {}, h("strong", {}, title), run.archived && h("span.tag", {}, t("Archived"))),
        details,
        run.note && !editing && h("p.run-note", {}, run.note),
      ),
      editing
        ? editor(run, key, closed)
        : isAdmin() &&
            h(
              "div.row",
              {},
              button(".quiet", t("Name and note"), edit),
              button(".quiet", run.archived ? t("Bring back") : t("Archive"), archive),
            ),
    );
  }
  draw();
  return element;
}
