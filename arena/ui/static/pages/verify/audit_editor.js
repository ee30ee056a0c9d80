// An audit's name, with the controls that change it or put the audit away.

import { attempt } from "../../components/notices.js";
import { call, isAdmin } from "../../lib/api.js";
import { button, composing, fill, h } from "../../lib/dom.js";
import { t } from "../../lib/text.js";

/** @param {import("../../lib/records.js").AuditHeading} stored */
export function auditControls(stored) {
  const [element, audit] = [h("div.row.start.audit-name"), { ...stored }];

  /** @param {{ name?: string, archived?: boolean }} changes */
  const save = (changes) =>
    attempt(async () => {
      await call("edit_audit", { id: audit.id, ...changes });
      Object.assign(audit, changes);
      draw();
    });

  function draw() {
    fill(
      element,
      h("h2", {}, audit.name),
      audit.archived && h("span.tag", {}, t("Archived")),
      isAdmin() && [
        button(".quiet", t("Rename"), edit),
        button(".quiet", audit.archived ? t("Bring back") : t("Archive"), () => save({ archived: !audit.archived })),
      ],
    );
  }

  function edit() {
    /** @param {KeyboardEvent} event */
    const onkeydown = (event) => event.key === "Escape" && !composing(event) && draw();
    const name = h("input", { value: audit.name, maxlength: 60, required: true, "aria-label": t("Name"), onkeydown });
    /** @param {Event} event */
    const onsubmit = (event) => {
      event.preventDefault();
      save({ name: name.value.trim() });
    };
    fill(
      element,
      h("form.row.start", { onsubmit }, name, h("button.primary", {}, t("Save")), button("", t("Cancel"), draw)),
    );
    name.select();
  }

  draw();
  return element;
}
