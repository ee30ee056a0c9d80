// A demo starts without its models, so the first thing that needs them asks before it downloads.

import { call } from "../../lib/api.js";
import { button, h } from "../../lib/dom.js";
import { t } from "../../lib/text.js";

/** @import { Download } from "../../lib/records.js" */

let agreed = false;

/** Resolves once the models are there or may be fetched; otherwise it aborts what was about to start. */
export async function offerDownload() {
  const needed = agreed ? [] : await call("downloads_needed");
  agreed = !needed.length || (await ask(needed));
  if (!agreed) throw new DOMException("", "AbortError");
}

/** @type {(needed: Download[]) => Promise<boolean>} */
function ask(needed) {
  const dialog = h("dialog.card.download-offer", {
    "aria-label": t("Download the models?"),
    onkeydown: (/** @type {Event} */ event) => event.stopPropagation(), // it is no shortcut of the page behind
  });
  dialog.append(
    h("h2", {}, t("Download the models?")),
    h("p", {}, t("What you have seen was recorded. Something new needs the models themselves, on this computer.")),
    h(
      "ul",
      {},
      needed.map(({ model, gb }) => h("li", {}, model, gb && h("small", {}, ` ${gb.toFixed(1)} GB`))),
    ),
    h("small", {}, t("They come from the Hugging Face Hub, once. Your pictures and questions stay here.")),
    h(
      "div.row",
      {},
      button("", t("Not now"), () => dialog.close()),
      button(".primary", t("Download and go on"), () => dialog.close("download")),
    ),
  );
  document.querySelector("#arena")?.append(dialog);
  dialog.showModal();
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "download");
    }),
  );
}
