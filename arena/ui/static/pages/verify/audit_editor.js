// An audit's name, with the controls that change it or put the audit away.

import { attempt } from "../../components/notices.js";
import { call, isAdmin } from "../../lib/api.js";
import { button, composing, fill, h } from "../../lib/dom.js";
import { t } from "../../lib/text.js";

/** @import { AuditHeading } from "../../lib/records.js" */

export class AuditEditor {
  #element = h("div.row.start.audit-name");
  #name = h("input", { maxlength: 60, required: true });
  #renaming = false;

  close() {
    this.#renaming = false;
  }

  /** @param {AuditHeading} audit */
  show(audit) {
    this.#element.dataset.audit = audit.id;
    return fill(this.#element, this.#renaming ? this.#form(audit) : this.#heading(audit));
  }

  /** @param {AuditHeading} audit */
  #heading(audit) {
    const rename = () => {
      [this.#renaming, this.#name.value] = [true, audit.name];
      this.show(audit);
      this.#name.select();
    };
    const archive = () => this.#save(audit, { archived: !audit.archived });
    return [
      h("h2", {}, audit.name),
      audit.archived && h("span.tag", {}, t("Archived")),
      isAdmin() && [
        button(".quiet", t("Rename"), rename),
        button(".quiet", audit.archived ? t("Bring back") : t("Archive"), archive),
      ],
    ];
  }

  /** @param {AuditHeading} audit */
  #form(audit) {
    const cancel = () => {
      this.close();
      this.show(audit);
    };
    /** @param {KeyboardEvent} event */
    const onkeydown = (event) => event.key === "Escape" && !composing(event) && cancel();
    /** @param {Event} event */
    const onsubmit = (event) => {
      event.preventDefault();
      this.#save(audit, { name: this.#name.value.trim() });
    };
    this.#name.ariaLabel = t("Name");
    const buttons = [h("button.primary", {}, t("Save")), button("", t("Cancel"), cancel)];
    return h("form.row.start", { onsubmit, onkeydown }, this.#name, buttons);
  }

  /**
   * @param {AuditHeading} audit
   * @param {{ name?: string, archived?: boolean }} changes
   */
  #save(audit, changes) {
    attempt(async () => {
      await call("edit_audit", { id: audit.id, ...changes });
      if (this.#element.dataset.audit !== audit.id) return; // another one is showing
      this.close();
      this.show({ ...audit, ...changes });
    });
  }
}
