// The one browser for stored answers: on the History page, and under a run for its items.

import { rawSwitch } from "../../components/answer_text.js";
import { emptyState, getAnswers } from "../../components/empty.js";
import { attempt, loading } from "../../components/notices.js";
import { isAdmin, latestOnly } from "../../lib/api.js";
import { button, fill, h, showAddress } from "../../lib/dom.js";
import { remember, remembered } from "../../lib/place.js";
import { t } from "../../lib/text.js";
import { itemCard, openInCompare } from "../benchmarks/items.js";
import { listedEntry, pageOf } from "./entries.js";
import { filterControls, kindTabs, NO_CHOICES, sortChooser } from "./filters.js";
import { ItemDialog } from "./item_dialog.js";
import { Uses } from "./uses.js";
import { addressOf, changed, filterOf, onlyFilters, viewIn, within } from "./view.js";

/**
 * @import { Actions, HistoryEntry } from "../../lib/records.js"
 * @import { Beside, View } from "./view.js"
 */

const TYPING_MS = 200;
const MOST_RESTORED = 500;

export class Browser {
  element = h("div.stack.browser");
  #search = h("input", { type: "search", maxlength: 200 });
  #tabs = h("div.row.kinds");
  #filters = h("div.row.filters");
  #count = h("small", { role: "status" });
  #bar = h("div.row.bar-above");
  #list = h("div.listing", { role: "list" });
  #after = h("div.stack");
  #uses = isAdmin() ? new Uses() : null;
  #dialog = new ItemDialog(
    (step) => this.#step(step),
    () => this.#closeItem(),
  );
  #calls = { page: latestOnly(), count: latestOnly(), choices: latestOnly() };

  #base = "";
  /** @type {Beside | undefined} */
  #beside;
  /** @type {View} */
  #view = {};
  #choices = NO_CHOICES;
  #choicesAreOld = true;
  /** @type {Map<string, { element: HTMLElement, entry?: HistoryEntry }>} */
  #shown = new Map();
  /** @type {number | null} */
  #next = null;
  #lastOpened = "";
  #lastStep = ""; // what Back would undo: "q", "item" or another change
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #typing;

  constructor() {
    /** @param {Event} event */
    const typed = (event) => {
      clearTimeout(this.#typing);
      if (/** @type {InputEvent} */ (event).isComposing) return;
      this.#typing = setTimeout(() => this.change({ q: this.#search.value.trim() }), TYPING_MS);
    };
    for (const name of ["input", "compositionend"]) this.#search.addEventListener(name, typed);
    this.#list.addEventListener("click", (/** @type {MouseEvent} */ event) => this.#clicked(event));
  }

  get #asked() {
    return within(this.#view, this.#beside);
  }

  get #sort() {
    return this.#view.sort ?? (this.#beside ? "position" : "newest");
  }

  get #layout() {
    const layouts = this.#beside ? ["cards", "list", "grid"] : ["list", "grid"];
    return layouts.find((each) => each === this.#view.layout) ?? layouts[0];
  }

  /**
   * @param {string} base The address without a view.
   * @param {{ beside?: Beside, resume?: boolean }} [how] `resume` takes up the last view.
   */
  async open(base, { beside, resume } = {}) {
    const [before, view] = [this.#view, resume ? this.#view : viewIn(location.hash)];
    const same = addressOf("", { ...before, item: "" }) === addressOf("", { ...view, item: "" });
    [this.#base, this.#beside, this.#view, this.#lastStep] = [base, beside, view, ""];
    if (resume) showAddress(addressOf(base, view), false);
    if (same && before.item !== view.item && this.#dialog.element.matches(":modal")) return this.#showItem();
    this.#search.value = view.q ?? "";
    this.#search.placeholder = this.#search.ariaLabel = t("Search questions, answers and notes");
    this.#uses?.close();
    this.#choicesAreOld = true;
    const returning = same && !beside && this.#lastOpened;
    this.#lastOpened = "";
    const panel = this.#uses?.panel;
    fill(
      this.element,
      this.#search,
      this.#tabs,
      this.#filters,
      this.#bar,
      panel,
      this.#list,
      this.#after,
      this.#dialog.element,
    );
    if (!returning) fill(this.#list, loading());
    const least = remembered("listed") ?? (returning ? this.#shown.size : 0);
    await Promise.all([this.#load(least, returning || ""), this.#showItem()]);
  }

  shortcuts() {
    const here = () => document.activeElement?.closest(".listed");
    /** @param {number} step */
    const move = (step) => () => {
      const ids = [...this.#shown.keys()];
      const at = ids.indexOf(here()?.getAttribute("data-id") ?? "");
      this.#focus(ids[at < 0 ? 0 : at + step]);
    };
    /** @param {string} which */
    const press = (which) => () =>
      /** @type {HTMLElement | null | undefined} */ (here()?.querySelector(which))?.click();
    return {
      "/": () => this.#search.focus(),
      escape: () => this.#search.blur(),
      ...{ j: move(1), k: move(-1), s: press("button.star"), n: press("button.write") },
    };
  }

  /** @param {View} changes */
  change = (changes) => {
    const before = this.#view;
    const view = changed(before, changes);
    if (!this.element.isConnected || addressOf("", view) === addressOf("", before)) return;
    const typedOn = Object.keys(changes).join() === "q";
    showAddress(addressOf(this.#base, view), !(typedOn && this.#lastStep === "q")); // a search is one step
    [this.#view, this.#lastStep] = [view, typedOn ? "q" : "filter"];
    this.#choicesAreOld ||= ["kind", "set", "run"].some((key) => view[key] !== before[key]);
    return attempt(() => this.#load());
  };

  async #loadChoices() {
    this.#choicesAreOld = false;
    const { ids = [], controls = [] } = this.#beside ?? {};
    const against = [...new Set([...ids.slice(1), ...controls.map((each) => each.control_run_id)])];
    const { kind, set, run, judge } = filterOf(this.#asked);
    const choices = await this.#calls.choices("history_filters", { filter: { kind, set, run, judge, against } });
    if (!choices) return;
    this.#choices = choices;
    this.#drawControls();
  }

  #drawControls() {
    const [view, choices, beside] = [this.#view, this.#choices, this.#beside];
    const names = { ...(beside && { cards: t("Side by side") }), list: t("List"), grid: t("Grid") };
    /** @param {string[]} layout */
    const tab = ([layout, name]) =>
      button("", name, () => this.change({ layout }), { "aria-pressed": layout === this.#layout });
    const filters = Object.keys(onlyFilters(view));
    const clear = () => {
      this.change(Object.fromEntries(filters.map((key) => [key, ""])));
      this.#search.value = "";
      this.#filters.querySelector("select, button")?.focus();
    };
    fill(this.#tabs, !beside && kindTabs(view, choices, this.change));
    fill(
      this.#filters,
      filterControls(view, choices, this.change, beside),
      filters.some((key) => key !== "kind") && button(".quiet", t("Clear the filters"), clear),
    );
    const uses = this.#uses?.buttonsFor(this.#asked);
    fill(
      this.#bar,
      this.#count,
      this.#shown.size > 0 && uses,
      h(
        "div.row.display",
        {},
        this.#layout === "cards" && rawSwitch(),
        sortChooser(this.#asked, choices, this.#sort, this.change),
        h("div.segments", { role: "group" }, Object.entries(names).map(tab)),
      ),
    );
  }

  /**
   * @param {number} [least] To show, as many as when the person was last here.
   * @param {string} [from] The entry that they are coming back from.
   */
  async #load(least = 0, from = "") {
    const view = this.#view;
    this.#drawControls();
    this.#list.ariaBusy = "true";
    fill(this.#after);
    try {
      let current = await this.#loadPage(0);
      while (current && this.#next != null && this.#shown.size < Math.min(least, MOST_RESTORED)) {
        current = await this.#loadPage(this.#next);
      }
      if (!current) return;
    } catch (error) {
      if (view === this.#view) this.#failed(/** @type {Error} */ (error));
      return;
    }
    this.#drawControls();
    if (from && !view.item) this.#focus(from);
    // After the page, which in a large store would otherwise wait for them
    await Promise.all([this.#choicesAreOld && this.#loadChoices(), this.#shown.size > 0 && this.#loadCount()]);
  }

  async #loadCount() {
    const view = this.#view;
    const count = await this.#calls.count("history_count", { filter: filterOf(this.#asked) });
    if (count == null || addressOf("", onlyFilters(view)) !== addressOf("", onlyFilters(this.#view))) return;
    const values = { count: count.toLocaleString(), model: this.#beside?.labels[0] };
    fill(this.#count, this.#beside ? t("{count} items, filtered on {model}", values) : t("Answers: {count}", values));
  }

  /**
   * The last filter's items must not pass for this one's.
   * @param {Error} error
   */
  #failed(error) {
    this.#shown = new Map();
    this.#drawControls();
    fill(this.#count);
    fill(this.#list).ariaBusy = "false";
    const again = button("", t("Try again"), () => attempt(() => this.#load()));
    fill(this.#after, h("p.problem", { role: "alert" }, error.message), h("div", {}, again));
  }

  /**
   * False if something newer has been asked for meanwhile.
   * @param {number} offset
   */
  async #loadPage(offset) {
    const [beside, layout, sort] = [this.#beside, this.#layout, this.#sort];
    const order = /** @type {Actions["history"]["given"]["order"]} */ (sort); // the server checks it
    const asked = { filter: filterOf(this.#asked), order, offset };
    const cards = layout === "cards" && beside;
    const page = await (cards
      ? this.#calls.page("items_of_run", { ...asked, run_ids: beside.ids })
      : this.#calls.page("history", asked));
    if (!page) return false;
    if (!offset) [this.#shown] = [new Map(), fill(this.#count)];
    for (const item of "items" in page ? page.items : []) {
      if (cards)
        this.#shown.set(`${item.position}`, { element: itemCard(item, beside.labels, openInCompare(beside.ids)) });
    }
    for (const entry of "entries" in page ? page.entries : []) {
      if (this.#shown.has(entry.id)) continue;
      const href = addressOf(this.#base, { ...this.#view, item: entry.id });
      this.#shown.set(entry.id, { entry, element: listedEntry(entry, { href, sort, inRun: Boolean(beside) }) });
    }
    this.#next = page.next;
    if (this.element.isConnected) remember("listed", this.#shown.size);
    Object.assign(this.#list, {
      className: `listing ${layout}-layout`,
      ariaBusy: "false",
      role: cards ? null : "list",
    });
    fill(
      this.#list,
      [...this.#shown.values()].map(({ element }) => element),
    );
    fill(
      this.#after,
      this.#shown.size
        ? page.next != null && button("", t("Show more"), () => attempt(() => this.#more()))
        : this.#nothing(),
    );
    return true;
  }

  async #more() {
    const [before, byKeyboard] = [this.#shown.size, this.#after.querySelector(":focus-visible")];
    if (this.#next != null && (await this.#loadPage(this.#next)) && byKeyboard)
      this.#focus([...this.#shown.keys()][before]);
  }

  #nothing() {
    if (Object.keys(onlyFilters(this.#view)).length)
      return h("div", { role: "status" }, emptyState(t("No answer matches.")));
    return this.#beside ? emptyState(t("Not answered yet")) : emptyState(t("Nothing here yet."), getAnswers());
  }

  /** @param {string | undefined} id */
  #focus(id) {
    /** @type {HTMLElement | null | undefined} */ (
      this.#shown.get(id ?? "")?.element.querySelector("a, button")
    )?.focus();
  }

  /** @param {MouseEvent} event */
  #clicked(event) {
    const link = /** @type {Element} */ (event.target).closest(".listed a");
    const entry = this.#shown.get(link?.closest(".listed")?.getAttribute("data-id") ?? "")?.entry;
    if (!entry || event.ctrlKey || event.metaKey || event.shiftKey) return;
    if (pageOf(entry)) this.#lastOpened = entry.id;
    else {
      event.preventDefault();
      this.#openItem(entry.id, true);
    }
  }

  /** @type {(item: string, step: boolean) => void} */
  #openItem(item, step) {
    this.#view = changed(this.#view, { item });
    if (step) this.#lastStep = "item";
    showAddress(addressOf(this.#base, this.#view), step);
    this.#showItem();
  }

  #closeItem() {
    if (this.#lastStep === "item") history.back();
    else this.#openItem("", false);
    this.#lastStep = "";
  }

  async #showItem() {
    const { item } = this.#view;
    if (item) {
      this.#lastOpened = item;
      return this.#dialog.show(item, this.#beside, this.#shown.get(item)?.entry?.run?.run_id);
    }
    if (!this.#dialog.element.matches(":modal")) return this.#dialog.element.close();
    this.#dialog.element.close();
    this.#focus(this.#lastOpened);
    this.#lastOpened = "";
  }

  /** @param {number} step */
  async #step(step) {
    const neighbour = () => {
      const ids = [...this.#shown].flatMap(([id, { entry }]) => (entry && !pageOf(entry) ? [id] : []));
      return ids[ids.indexOf(this.#view.item) + step];
    };
    if (!neighbour() && step > 0) await attempt(() => this.#more());
    if (this.#view.item && neighbour()) this.#openItem(neighbour(), false);
  }
}
