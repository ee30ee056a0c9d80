// Making an export on the server, showing how far it is, and saving it.

import { call, poll } from "../lib/api.js";
import { button, fill, h } from "../lib/dom.js";
import { t, told } from "../lib/text.js";
import { attempt } from "./notices.js";

/**
 * @param {Element} status where the progress, and then any warnings, are shown
 * @param {Promise<string>} started the export's token
 * @param {boolean} [counted] whether its rows mean something to the user
 */
export async function download(status, started, counted = true) {
  try {
    const token = await started;
    const cancel = button("", t("Stop"), () => attempt(() => call("stop", { id: token })));
    /** @type {import("../lib/records.js").ExportProgress} */
    let progress = { rows: 0, ended: false, ready: false, error: null, warnings: [] };
    while (!progress.ended) {
      const doing = counted ? t("Rows written: {count}", { count: progress.rows }) : t("Preparing the download…");
      fill(status, h("p.working", {}, doing), cancel);
      progress = await poll("export_progress", { token }, 300);
    }
    if (!progress.ready) {
      fill(status, h("p.problem", {}, progress.error ? told(progress.error) : t("The export was cancelled.")));
      return;
    }
    h("a", { href: new URL(`../../downloads/${token}`, import.meta.url), download: true }).click();
    const done = counted
      ? t("The download has started. Rows: {count}", { count: progress.rows })
      : t("The download has started.");
    fill(
      status,
      h("p", {}, done),
      progress.warnings.map((warning) => h("p.note", {}, told(warning))),
    );
  } catch (error) {
    fill(status);
    throw error;
  }
}
