// What the frame shows for a link that cannot be opened: the reason, and a way on.

import { defaults, isAdmin } from "../lib/api.js";
import { button, h } from "../lib/dom.js";
import { t } from "../lib/text.js";
import { signInButton } from "./account.js";
import { showError } from "./notices.js";

const FOR_ADMINS = ["benchmarks", "judge", "data", "import"];
const NEED_MODELS = ["compare", "verify", "history"];

/** @param {Error} error @param {unknown[]} ways */
const deadEnd = (error, ways) =>
  h(
    "section.card.dead-end",
    {},
    h("h3", {}, t("This could not be opened")),
    h("p", { role: "alert" }, error.message),
    h("div.row.start", {}, ways),
  );

/** @param {Error} error */
export const cannotStart = (error) => deadEnd(error, [button(".primary", t("Try again"), () => location.reload())]);

export const signedOut = () =>
  h(
    "section.card.dead-end",
    {},
    h("h3", { role: "alert" }, t("You are no longer signed in.")),
    h(
      "div",
      {},
      button(".primary", t("Reload the page"), () => location.reload()),
    ),
  );

/**
 * A page that has drawn something else to go on with needs only the message.
 * @param {Error} error
 * @param {HTMLElement} page
 * @param {{ address: string, title: string } | null} start Where the page begins, if the link led further in
 * @param {() => void} retry
 */
export function failedToOpen(error, page, start, retry) {
  const [waiting, ...others] = page.querySelectorAll(".loading");
  const stuck = waiting ?? (page.textContent?.trim() ? null : page);
  if (!stuck) return showError(error.message);
  for (const each of others) each.remove();
  stuck.replaceWith(
    deadEnd(error, [
      start && h("a.button.primary", { href: start.address }, t("Go to {page}", { page: start.title })),
      button(start ? "" : ".primary", t("Try again"), retry),
      !isAdmin() && signInButton(""),
    ]),
  );
}

/** Above the page that is shown in place of `name`. @param {string} name @param {string} address */
export function notOffered(name, address) {
  const note = (/** @type {unknown[]} */ ...parts) => h("div.note.row.start.not-offered", { role: "status" }, parts);
  if (NEED_MODELS.includes(name) && !defaults.serve_models)
    return note(t("That link needs models, which this arena does not serve, so this page is shown instead."));
  const text = [...FOR_ADMINS, ...NEED_MODELS].includes(name)
    ? t("That link needs an account with more rights, so this page is shown instead.")
    : t("That link leads to no page that is open to you, so this one is shown instead.");
  return note(text, !isAdmin() && signInButton(".quiet", address));
}
