// The Import page, for a set, answers, votes or spans: upload, look, and only then store.

import { attempt } from "../../components/notices.js";
import { setNotes } from "../../components/set_notes.js";
import { call, defaults, mayVerify, poll } from "../../lib/api.js";
import { button, fill, h, showAddress } from "../../lib/dom.js";
import { t, told } from "../../lib/text.js";
import { dropZone, sendFiles } from "./files.js";
import { ImportForm } from "./import_form.js";

/** @import { Given, ImportPlan, Selection, UploadStatus } from "../../lib/records.js" */
/** @typedef {NonNullable<UploadStatus["outcome"]>} Outcome */

const kindTexts = () => ({
  set: [t("A set"), t("Pictures and questions, to run models on.")],
  answers: [t("Answers or captions"), t("Made elsewhere, to score, judge or audit.")],
  votes: [t("Pairwise votes"), t("LMArena's, or any table with two models and a winner.")],
  spans: [t("Hallucination spans"), t("From Label Studio or Mu-SHROOM.")],
});

/**
 * @param {string | undefined} name
 * @returns {name is ImportPlan["kind"]}
 */
const isKind = (name) => name !== undefined && Object.hasOwn(kindTexts(), name);

/** @param {string} stage */
const stageText = (stage) =>
  ({
    sending: t("Uploading…"),
    unpacking: t("Unpacking…"),
    rows: t("Reading the rows…"),
    pictures: t("Reading the pictures…"),
  })[stage] ?? t("Storing…");

export class ImportPage {
  element = h("div.sheet.data.import");
  #bar = h("progress");
  #doing = h("p.working", { role: "status" });
  /** @type {ImportPlan["kind"]} */
  #kind = "set";
  #token = "";
  #busy = false;
  #cancelled = false;
  #error = "";
  /** @type {ImportForm | null} */
  #form = null;
  /** @type {Outcome | null} */
  #outcome = null;
  /** @type {Selection[]} */
  #kept = [];

  title = () => t("Import");

  /** @param {string} [kind] */
  async open(kind) {
    if (isKind(kind) && !this.#busy) {
      [this.#kind, this.#outcome, this.#error] = [kind, null, ""];
    }
    this.#draw();
    const underWay = !this.#token && call("import_under_way");
    const [kept, token] = await Promise.all([call("kept_sets"), underWay, this.#form?.show(this.#kind)]);
    this.#kept = kept;
    this.#draw();
    if (!token || this.#busy) return;
    this.#token = token;
    this.#while(async () => {
      this.#outcome = await this.#jobEnded();
    });
  }

  #draw() {
    /** @param {[string, string[]]} entry */
    const kind = ([key, [name, about]]) => {
      const choose = () => {
        showAddress(`#/import/${key}`, false);
        attempt(() => this.open(key));
      };
      const state = { "aria-pressed": key === this.#kind, disabled: this.#busy };
      return button(".kind", [h("strong", {}, name), h("small", {}, about)], choose, state);
    };
    const anew = button(".quiet", t("Choose other files"), () => attempt(() => this.#discard()));
    fill(
      this.element,
      h("div.row", {}, h("h2", {}, t("Import your data")), this.#form && !this.#busy && anew),
      h("div.kinds", {}, Object.entries(kindTexts()).map(kind)),
      this.#step(),
      this.#error && h("p.problem", { role: "alert" }, this.#error),
      this.#kept.length > 0 && this.#keptSets(),
    );
  }

  #step() {
    if (this.#busy) {
      const cancel = () => {
        this.#cancelled = true;
        attempt(() => call("stop", { id: this.#token }));
      };
      return h("section.card", {}, this.#bar, h("div.row", {}, this.#doing, button("", t("Cancel"), cancel)));
    }
    if (this.#outcome) return this.#receipt(this.#outcome);
    return this.#form?.element ?? dropZone((files) => this.#while(async () => this.#upload(await files)));
  }

  /** @param {() => Promise<void>} work */
  async #while(work) {
    [this.#busy, this.#cancelled, this.#error] = [true, false, ""];
    this.#report({ stage: this.#form ? "rows" : "sending", done: 0, total: 0 });
    this.#draw();
    try {
      await work();
    } catch (error) {
      const cause = /** @type {Error} */ (error).message;
      this.#error = this.#cancelled ? t("Nothing was imported.") : `${cause} ${t("Nothing was imported.")}`;
    }
    this.#busy = false;
    await attempt(() => this.open());
    this.element.querySelector(":scope > [role=alert]")?.scrollIntoView({ block: "nearest" });
  }

  /** @param {{ stage: string, done: number, total: number }} progress */
  #report({ stage, done, total }) {
    if (total) Object.assign(this.#bar, { max: total, value: done });
    else this.#bar.removeAttribute("value");
    const amount = (/** @type {number} */ n) => (stage === "sending" ? `${(n / 1e6).toFixed(1)} MB` : n);
    const count = total ? t("{done} of {total}", { done: amount(done), total: amount(total) }) : done || "";
    fill(this.#doing, `${stageText(stage)} ${count}`);
  }

  /** @param {import("./files.js").Chosen[]} files */
  async #upload(files) {
    const total = files.reduce((sum, { file }) => sum + file.size, 0);
    const token = await call("begin_upload", { files: files.length, size: total });
    this.#token = token;
    let done = 0;
    try {
      await sendFiles(token, files, (bytes) => {
        if (this.#cancelled) throw new Error("cancelled");
        done += bytes;
        this.#report({ stage: "sending", done, total });
      });
      await call("unpack_upload", { token });
      await this.#jobEnded();
      const onimport = (/** @type {Given<ImportPlan>} */ plan) =>
        this.#while(async () => {
          await call("start_import", { token, plan });
          this.#outcome = await this.#jobEnded();
        });
      this.#form = new ImportForm(token, await call("upload_contents", { token }), onimport);
    } catch (error) {
      await this.#discard().catch(() => null); // the first fault is the one to tell
      throw error;
    }
  }

  async #jobEnded() {
    for (;;) {
      const { progress, ended, error, outcome } = await poll("upload_status", { token: this.#token }, 250);
      if (error) throw new Error(told(error));
      if (ended && this.#cancelled && !outcome) throw new Error("cancelled");
      if (ended) return outcome;
      this.#report(progress);
    }
  }

  async #discard() {
    [this.#form, this.#outcome, this.#error] = [null, null, ""];
    this.#draw();
    await call("discard_upload", { token: this.#token });
  }

  /** @param {Outcome} outcome */
  #receipt(outcome) {
    const set = "items" in outcome ? outcome : null;
    const [name, imported, skipped] =
      "items" in outcome ? [outcome.name, outcome.items, 0] : [outcome.collection, outcome.imported, outcome.skipped];
    const notes = set ? setNotes(set) : outcome.warnings.map(told);
    const runs = "runs" in outcome ? outcome.runs : [];
    /** @type {(hash: string, label: string, style?: string) => Element} */
    const link = (hash, label, style = ".primary") => h(`a.button${style}`, { href: hash }, label);
    const [run] = runs;
    const again = () => {
      this.#outcome = null;
      this.#draw();
    };
    return h(
      "section.card",
      {},
      h("h3", { role: "status" }, `✓ ${t("Stored as “{name}”: {count}", { name, count: imported })}`),
      skipped > 0 && h("p", {}, t("Skipped, as empty or here already: {count}", { count: skipped })),
      notes.map((/** @type {string} */ note) => h("p.note", {}, note)),
      h(
        "div.row.start",
        {},
        set && defaults.serve_models && link(`#/benchmarks/set-${set.id}`, t("Run this set")),
        run && link(`#/benchmarks/${run}`, t("See the results")),
        run && mayVerify() && link(`#/verify/audits-${runs.join(",")}`, t("Audit these answers"), ""),
        this.#kind === "votes" && link("#/leaderboard", t("Leaderboard")),
        this.#kind === "spans" && link("#/label", t("Queues")),
        button("", t("Import more from these files"), again),
      ),
    );
  }

  #keptSets() {
    const rows = this.#kept.map(({ id, name, items }) => {
      const remove = () =>
        confirm(t("Take “{name}” off this list? Its runs and pictures stay.", { name })) &&
        attempt(() => call("remove_set", { id }).then(() => this.open()));
      return h(
        "div.row",
        {},
        h("strong", {}, name),
        h("small", {}, t("{count} items", { count: items })),
        defaults.serve_models && h("a.link", { href: `#/benchmarks/set-${id}` }, t("Choose models")),
        button(".quiet.danger", t("Take off the list"), remove),
      );
    });
    return h("section.card.kept", {}, h("h3", {}, t("Uploaded sets")), rows);
  }
}
