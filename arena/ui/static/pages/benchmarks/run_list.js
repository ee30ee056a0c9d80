// Every run, to find, name, note and archive, and to choose the ones that the table of results is made from.

import { modeName } from "../../components/method.js";
import { attempt } from "../../components/notices.js";
import { selectionName } from "../../components/sets.js";
import { latestOnly } from "../../lib/api.js";
import { button, fill, h } from "../../lib/dom.js";
import { prefer, preferences } from "../../lib/preferences.js";
import { t, when } from "../../lib/text.js";
import { runControls } from "./run_editor.js";

/** @import { RunResult } from "../../lib/records.js" */

const AT_A_TIME = 10;

/** @returns {Record<string, boolean>} The runs that were switched on or off in this browser, by id. */
export const runChoices = () => preferences.runs ?? {};

/**
 * @param {string[]} ids
 * @param {boolean} on
 */
export const chooseRuns = (ids, on) =>
  prefer({ runs: { ...runChoices(), ...Object.fromEntries(ids.map((id) => [id, on])) } });

export class RunList {
  element = h("section.stack.run-list", { hidden: true });
  #search = h("input", { type: "search", maxlength: 500, oninput: () => attempt(() => this.load()) });
  #tools = h("div.row.start");
  #rows = h("div.card");
  #call = latestOnly();
  #archived = false;
  #most = AT_A_TIME;
  #chosen = new Set();
  #onchange;

  /** @param {() => unknown} onchange After anything that changes the table. */
  constructor(onchange) {
    this.#onchange = onchange;
  }

  open() {
    this.#search.placeholder = this.#search.ariaLabel = t("Search names, notes, models and sets");
    fill(this.element, h("h2", {}, t("All runs")), this.#tools, this.#rows);
    return this.load();
  }

  /** @param {string[]} ids */
  showChosen(ids) {
    this.#chosen = new Set(ids);
    for (const box of this.#rows.querySelectorAll("input[type=checkbox]")) box.checked = this.#chosen.has(box.value);
  }

  async load() {
    const asked = { search: this.#search.value, archived: this.#archived, limit: this.#most };
    const found = await this.#call("list_runs", asked);
    if (!found) return;
    const { runs, ids, archived } = found;
    this.element.hidden = !(runs.length || archived || this.#search.value || this.#archived);
    /** @type {(label: string, on: boolean) => unknown} */
    const shelf = (label, on) => {
      const change = () => {
        this.#archived = on;
        attempt(() => this.load());
      };
      return button("", label, change, { "aria-pressed": on === this.#archived });
    };
    fill(
      this.#tools,
      this.#search,
      h("div.segments", { role: "group" }, shelf(t("In use"), false), shelf(`${t("Archived")} (${archived})`, true)),
      !this.#archived &&
        runs.length > 1 && [
          button(".quiet", t("Tick all"), () => this.#choose(ids, true)),
          button(".quiet", t("Untick all"), () => this.#choose(ids, false)),
        ],
    );
    const more = () => {
      this.#most += 5 * AT_A_TIME;
      attempt(() => this.load());
    };
    fill(
      this.#rows,
      runs.length
        ? !this.#archived && h("small", {}, t("The ticked runs make the table of results."))
        : h("p.hint", { role: "status" }, t("No run matches.")),
      runs.map((run) => this.#row(run)),
      ids.length > runs.length && button("", `${t("Show more")} (${ids.length - runs.length})`, more),
    );
  }

  /**
   * @param {string[]} ids
   * @param {boolean} on
   */
  #choose(ids, on) {
    chooseRuns(ids, on);
    attempt(async () => this.#onchange());
  }

  /** @param {RunResult} run */
  #row(run) {
    const title = `${run.name || run.label} · ${selectionName(run.set)}`;
    const box = h("input", {
      type: "checkbox",
      value: run.id,
      checked: this.#chosen.has(run.id),
      "aria-label": t("In the table: {run}", { run: title }),
      onchange: () => this.#choose([run.id], box.checked),
    });
    const facts = [
      run.name && run.label,
      run.decoding ? t("{name}: {value}", { name: t("Token limit"), value: run.decoding.max_tokens }) : t("Imported"),
      run.refine && t("{name}: {value}", { name: t("Self-verify the captions"), value: modeName(run.refine) }),
      t("{done} of {total} answered", { done: run.answered, total: run.items }),
      when(run.created_at),
      run.id.slice(0, 8),
    ];
    const link = h("a", { href: `#/benchmarks/${run.id}` }, title);
    const changed = () => Promise.all([this.load(), this.#onchange()]);
    const details = h("small", {}, facts.filter(Boolean).join(" · "));
    return h("div.listed-run", {}, !run.archived && box, runControls(run, this, link, changed, details));
  }
}
