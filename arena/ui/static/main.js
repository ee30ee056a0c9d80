// The frame around the pages: header, language, theme and which page is showing.

import { accountControls, onSignedOut, visitorNote } from "./components/account.js";
import { addedPages, connect, defaults, hooks, isAdmin, isShowcase, mayVerify, OWNERS_LINK, readsAll, session } from "./lib/api.js";
import { framed } from "./pages/added/added.js";
import { BenchmarksPage } from "./pages/benchmarks/benchmarks.js";
import { ComparePage } from "./pages/compare/compare.js";
import { DataSection } from "./pages/data/section.js";
import { DemoPage } from "./pages/demo/demo.js";
import { offerDownload } from "./pages/demo/download_offer.js";
import { cannotStart, failedToOpen, notOffered, signedOut } from "./components/dead_ends.js";
import { button, fill, h, shortcutKey } from "./lib/dom.js";
import { HistoryPage } from "./pages/history/history.js";
import { ImportPage } from "./pages/data/import.js";
import { JudgePage } from "./pages/judge/judge.js";
import { LabelPage } from "./pages/label/label.js";
import { LeaderboardPage } from "./pages/leaderboard/leaderboard.js";
import { explainNamesIn, namesKey } from "./components/model_names.js";
import { attempt, notices } from "./components/notices.js";
import { changePlace, returnTo } from "./lib/place.js";
import { prefer, preferences } from "./lib/preferences.js";
import { language, t } from "./lib/text.js";
import { VerifySection } from "./pages/verify/section.js";

// The work itself, in the order in which it is done. Every other page comes second in the header.
const MAIN_PAGES = ["demo", "compare", "verify", "benchmarks", "label", "data"];

export async function mount(element) {
  const header = h("header.top");
  const main = h("main");
  element.append(h("div.arena", { id: "arena" }, header, main, notices));
  explainNamesIn(main);
  if (preferences.dark != null) document.body.classList.toggle("dark", preferences.dark);

  let pages, current;
  let visits = 0;
  const route = (event) => {
    if (OWNERS_LINK.test(location.hash)) return location.reload(); // pasted into a tab that was open
    const previous = current;
    const top = event && changePlace();
    const [name, id] = location.hash.replace(/^#\/?/, "").split("/");
    const offered = Object.hasOwn(pages, name);
    current = offered ? pages[name] : (pages.demo ?? (defaults.serve_models ? pages.compare : pages.label));
    if (current !== previous) previous?.leave?.();
    if (event && current !== previous) scrollTo({ top: 0 });
    document.title = `${current.title()} · VLM Arena`;
    document.documentElement.lang = language();
    const refused = name && !offered ? location.hash : undefined;
    drawHeader(header, pages, current, route, refused);
    const key = [pages.leaderboard, pages.history].includes(current) && h("div.sheet", {}, namesKey());
    const notes = [visitorNote(), session.temporary && temporaryNote(), refused && notOffered(name, refused)];
    fill(main, ...notes, current.element, key);
    // Coming from another page resumes this one; its bare address, reached from within, starts afresh.
    const afresh = (event && current === previous) || refused;
    const visit = ++visits;
    const opened = attempt(async () => {
      try {
        await current.open((offered ? id : undefined) ?? (afresh ? "" : undefined));
      } catch (error) {
        if (visit !== visits) return; // the person has moved on
        const start = offered && id ? { address: `#/${name}`, title: current.title() } : null;
        failedToOpen(error, current.element, start, () => route());
      }
    });
    if (top !== undefined) returnTo(top, main, opened);
  };

  try {
    await connect();
    if (defaults.tour && defaults.serve_models) hooks.beforeAsking = offerDownload;
    pages = { ...offeredPages(), ...framed(await addedPages(), main) };
    const onkeydown = (event) => {
      const shortcut = current.shortcuts?.()[shortcutKey(event)];
      if (!shortcut) return;
      event.preventDefault();
      shortcut(event);
    };
    addEventListener("hashchange", route);
    addEventListener("keydown", onkeydown);
    onSignedOut(() => {
      removeEventListener("hashchange", route);
      removeEventListener("keydown", onkeydown);
      current.leave?.();
      document.title = "VLM Arena";
      fill(header.parentElement, h("main", {}, signedOut()));
    });
    history.scrollRestoration = "manual"; // the browser would try before the page has been drawn
    changePlace();
    route();
  } catch (error) {
    fill(main, cannotStart(error));
  }
}

const temporaryNote = () =>
  h("p.note.temporary", {}, t("Nothing here is kept: votes, labels and uploads are lost when this Space restarts."));

/** The server checks every call; this only leaves out what would be refused. */
function offeredPages() {
  const { serve_models } = defaults;
  const pages = {
    demo: defaults.tour && DemoPage,
    compare: (serve_models || readsAll()) && ComparePage,
    verify: (mayVerify() || isShowcase()) && VerifySection,
    benchmarks: readsAll() && BenchmarksPage,
    label: LabelPage,
    data: isAdmin() && DataSection,
    leaderboard: LeaderboardPage,
    history: (serve_models || readsAll()) && HistoryPage,
    judge: isAdmin() && JudgePage,
    import: isAdmin() && ImportPage,
  };
  return Object.fromEntries(
    Object.entries(pages)
      .filter(([, Page]) => Page)
      .map(([name, Page]) => [name, new Page()]),
  );
}

function drawHeader(header, pages, current, redraw, refused) {
  const change = (changes) => {
    prefer(changes);
    redraw();
  };
  const toggleTheme = () => prefer({ dark: document.body.classList.toggle("dark") });
  const other = language() === "ja" ? "en" : "ja";
  const link = ([name, page]) =>
    h("a", { href: `#/${name}`, "aria-current": page === current ? "page" : null }, page.title());
  const links = (main) => Object.entries(pages).filter(([name]) => MAIN_PAGES.includes(name) === main).map(link);
  const rename = (name) => {
    current.leave?.(); // under the old name
    prefer({ name });
    // The field is often left by pressing a button; redrawing now would swallow that click.
    const reopen = () => current.element.isConnected && attempt(() => current.open());
    if (document.querySelector(":active")) addEventListener("pointerup", () => setTimeout(reopen, 400), { once: true });
    else reopen();
  };
  fill(
    header,
    h("h1", {}, h("img", { src: new URL("icon.svg", import.meta.url), alt: "" }), "VLM Arena"),
    h("nav", {}, h("div.main-pages", {}, links(true)), h("div.other-pages", {}, links(false))),
    accountControls(rename, refused),
    button(".quiet", other === "ja" ? "日本語" : "English", () => change({ language: other }), { lang: other }),
    button(".quiet.theme", "◐", toggleTheme, { "aria-label": t("Switch between light and dark") }),
  );
}
