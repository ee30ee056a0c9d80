// Who is using the page: a chosen name for the owner, and otherwise a guest or an account.

import { call, isAdmin, myName, session, takeOwnerKey } from "../lib/api.js";
import { button, fill, h, showAddress } from "../lib/dom.js";
import { onTokenForgotten, prefer } from "../lib/preferences.js";
import { t } from "../lib/text.js";

const roleName = (role) => ({ visitor: t("Visitor"), annotator: t("Annotator"), admin: t("Admin") })[role];
const site = (path) => new URL(`../../../${path}`, import.meta.url).href;

function become(token, address) {
  prefer({ token });
  showAddress(address, false);
  location.reload();
}

function signInDialog(address) {
  const name = h("input", { autocomplete: "username", required: true });
  const password = h("input", { type: "password", autocomplete: "current-password", required: true });
  const problem = h("div");
  const onsubmit = async (event) => {
    event.preventDefault();
    try {
      const typed = password.value;
      if (!session.owner_key) become((await call("sign_in", { name: name.value, password: typed })).token, address);
      else if (await takeOwnerKey(typed.trim())) become(typed.trim(), address);
      else throw new Error(t("That is not this arena's key."));
    } catch (error) {
      fill(problem, h("p.problem", { role: "alert" }, error.message));
    }
  };
  const dialog = h(
    "dialog.card",
    { onclose: () => dialog.remove(), onkeydown: (event) => event.stopPropagation() },
    h(
      "form.stack",
      { onsubmit },
      h(
        "div.row",
        {},
        h("h2", {}, t("Sign in")),
        button(".quiet", "✕", () => dialog.close(), { "aria-label": t("Dismiss") }),
      ),
      session.passwords && [
        h("div.fields", {}, h("label.wide", {}, t("Name"), name), h("label.wide", {}, t("Password"), password)),
        problem,
        h("button.primary", {}, t("Sign in")),
      ],
      session.owner_key && [
        h("div.fields", {}, h("label.wide", {}, t("Owner's key"), password)),
        h("small", {}, t("It is the text of owner.key in the arena's data folder.")),
        problem,
        h("button.primary", {}, t("Sign in")),
      ],
      // A Space's frame may get no cookies, so the login happens in a tab of its own.
      session.hub_login &&
        h(
          "a.button",
          { href: site("login/huggingface"), target: top === self ? null : "_blank" },
          t("Sign in with Hugging Face"),
        ),
    ),
  );
  document.querySelector("#arena").append(dialog);
  dialog.showModal();
  (session.owner_key ? password : name).focus();
}

async function signOut() {
  // This ends the browser's other tabs too. If the server is down, forgetting the token is all that can be done.
  await call("sign_out").catch(() => {});
  prefer({ token: null });
  showAddress("#/", false); // this page may not be open to a visitor
  if (session.hub_login) location.href = site("logout");
  else location.reload();
}

/**
 * For a tab that would go on showing what only its account may see. It must not reload by itself: on a Space, it
 * would sign in again with the cookie that the other tab has yet to clear.
 */
export function onSignedOut(clear) {
  if (session.kind === "guest") return;
  onTokenForgotten(clear);
  // A sign-in also ends with its password or its account, of which only the server knows.
  const ask = async () => {
    if (document.hidden) return;
    const now = await call("session").catch(() => session);
    if (now.kind !== session.kind || (isAdmin() && now.role !== "admin")) clear();
  };
  addEventListener("focus", ask);
  document.addEventListener("visibilitychange", ask);
}

/** Nothing where there is no signing in. `address` is opened afterwards; by default, the one that is showing. */
export const signInButton = (style, address) =>
  session.kind !== "owner" &&
  (session.passwords || session.hub_login || session.owner_key) &&
  button(style, t("Sign in"), () => signInDialog(address ?? location.hash));

/** For an owner who came without their link, and would otherwise work as a guest unawares. */
export const visitorNote = () =>
  session.owner_key &&
  session.kind !== "owner" &&
  h(
    "p.note.temporary",
    {},
    t("You are a visitor here. If this arena is yours, open the link that it printed when it started, or sign in with its key."),
  );

/** `rename` gets the name that the owner has typed. `refused` is a link that was not theirs to open. */
export function accountControls(rename, refused) {
  if (session.kind === "owner") {
    const onchange = ({ target }) => rename((target.value = target.value.trim() || myName()));
    return h("label.name", {}, h("span", {}, t("Your name")), h("input", { value: myName(), maxlength: 60, onchange }));
  }
  return [
    h("span.tag", { title: session.name }, session.kind === "account" && `${session.name} · `, roleName(session.role)),
    session.kind === "account" ? button(".quiet", t("Sign out"), signOut) : signInButton(".quiet", refused),
  ];
}
