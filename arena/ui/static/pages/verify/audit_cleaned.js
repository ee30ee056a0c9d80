// Downloading the audited set in its own layout, with its repairs made and a log of them.

import { download } from "../../components/download.js";
import { attempt } from "../../components/notices.js";
import { call } from "../../lib/api.js";
import { button, fill, h, toggle } from "../../lib/dom.js";
import { t } from "../../lib/text.js";

/** @import { AuditPage } from "../../lib/records.js" */

export class CleanedDownload {
  #element = h("section.card.cleaned");
  #status = h("div.stack", { role: "status" });
  #id = "";
  #dropFlagged = false;
  #busy = false;

  /**
   * @param {AuditPage} audit
   * @param {boolean} running
   */
  show({ heading: { id }, result: { repaired, flagged } }, running) {
    if (id !== this.#id) {
      [this.#id, this.#dropFlagged] = [id, false];
      fill(this.#status);
    }
    const drop = (/** @type {boolean} */ on) => {
      this.#dropFlagged = on;
    };
    const about = running
      ? t("It can be downloaded once every caption has been checked.")
      : t("The same layout, rows and order, with a log of each change. People's labels outrank the verifier.");
    return fill(
      this.#element,
      h("h3", {}, t("The cleaned set")),
      h("p", {}, t("Repaired by the verifier: {repaired} · Flagged, with no repair: {flagged}", { repaired, flagged })),
      h("p.hint", {}, about),
      h(
        "div.row.start",
        {},
        button(".primary", t("Download the cleaned set"), () => this.#download(), { disabled: running }),
        toggle(t("Leave out flagged captions"), this.#dropFlagged, drop),
      ),
      this.#status,
    );
  }

  async #download() {
    if (this.#busy) return;
    this.#busy = true;
    const given = { id: this.#id, drop_flagged: this.#dropFlagged };
    await attempt(() => download(this.#status, call("download_cleaned", given), false));
    this.#busy = false;
  }
}
