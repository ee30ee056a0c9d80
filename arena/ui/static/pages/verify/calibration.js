// Calibrating an audit's verifier on people's labels, and moving the point on its curve.

import { figure, table } from "../../components/figures.js";
import { attempt } from "../../components/notices.js";
import { call, isAdmin, latestOnly, pictureUrl, poll } from "../../lib/api.js";
import { button, fill, h, selectField } from "../../lib/dom.js";
import { t, told, when } from "../../lib/text.js";
import { dropZone, sendFiles } from "../data/files.js";
import { curvePlot } from "./calibration_curve.js";
import { markedChanges } from "./claims.js";

/** @import { CalibrationView, ChangedCaption, LabelSource } from "../../lib/records.js" */

const POLL_MS = 400;

/** @param {ChangedCaption} caption */
const changedCaption = (caption) =>
  h(
    "li.changed-caption",
    {},
    caption.picture && h("img", { src: pictureUrl(caption.picture.id, true), alt: "", loading: "lazy" }),
    h(
      "div",
      {},
      h("span.tag", {}, caption.true ? t("Labelled true") : t("Labelled false")),
      caption.flagged && h("span.tag", {}, t("Refuted, and cannot be mended")),
      markedChanges(caption.changes ?? [{ text: caption.after, kind: "kept" }]),
    ),
  );

export class CalibrationPanel {
  #body = h("div.stack");
  #status = h("div.stack");
  #figures = h("div.stack");
  #changes = h("div.stack");
  #path = h("input", { spellcheck: "false" });
  #keep = h("input", { type: "range", min: 50, max: 100, step: 0.5, oninput: () => attempt(() => this.#preview()) });
  #keepText = h("span");
  #use = button(".primary", "", () => attempt(() => this.#move()));
  #element = h("details.card.calibration", { ontoggle: () => this.#element.open && attempt(() => this.#open()) });
  #summary = h("summary");
  #latest = latestOnly();
  #auditId = "";
  #queueId = "";
  #visits = 0;
  /** @type {LabelSource[]} */
  #queues = [];
  /** @type {CalibrationView | null} */
  #inUse = null;
  #onapply;

  /** @param {() => void} onapply Runs the audit again, which decides its captions under the calibration in use. */
  constructor(onapply) {
    this.#onapply = onapply;
  }

  /** @param {string} auditId */
  show(auditId) {
    if (!isAdmin()) return null;
    if (auditId !== this.#auditId) {
      [this.#auditId, this.#element.open] = [auditId, false];
      this.#visits++;
      fill(this.#body);
      fill(this.#status);
    }
    return fill(this.#element, fill(this.#summary, t("Calibrate this verifier on your labels")), this.#body);
  }

  async #open() {
    const [visit, audit_id] = [++this.#visits, this.#auditId];
    const [panel, status] = await Promise.all([
      call("open_calibration", { audit_id }),
      call("calibration_status", { audit_id }),
    ]);
    if (visit !== this.#visits) return;
    this.#queues = panel.queues;
    this.#draw(panel.in_use);
    if (status && !status.ended) await this.#follow();
  }

  /** @param {CalibrationView | null} inUse */
  #draw(inUse) {
    this.#inUse = inUse;
    const apply = button("", t("Apply to this audit"), this.#onapply);
    if (!inUse) {
      fill(this.#body, this.#form(), this.#status);
      return;
    }
    const { id, name, created_at, keep, true_captions, false_captions } = inUse.result;
    this.#keep.value = keep * 100;
    this.#keepText.textContent = t("Keep {share}% of true claims", { share: this.#keep.value });
    this.#use.textContent = t("Use this point");
    this.#showPoint(inUse);
    fill(
      this.#body,
      h(
        "p",
        {},
        t("In use: {id}, from {name} ({true_captions} true and {false_captions} false captions), {when}.", {
          id: id.slice(0, 8),
          name,
          true_captions,
          false_captions,
          when: when(created_at),
        }),
      ),
      this.#figures,
      h("label.keep", {}, this.#keepText, this.#keep),
      h(
        "div.row.start",
        {},
        this.#use,
        apply,
        button(".quiet", t("Remove the calibration"), () => attempt(() => this.#remove(apply))),
      ),
      this.#changes,
      h("details", {}, h("summary", {}, t("Calibrate on other labels")), this.#form()),
      this.#status,
    );
  }

  /** @param {CalibrationView} view */
  #showPoint({ result, changed }) {
    const rows = /** @type {const} */ ([
      [t("This point"), result],
      [t("Built-in rules"), result.built_in],
    ]);
    this.#use.disabled = result.cut_off === this.#inUse?.result.cut_off;
    fill(
      this.#figures,
      h(
        "div.curve-and-figures",
        {},
        curvePlot(result),
        h(
          "div.stack",
          {},
          table(
            ["", t("True claims kept"), t("False claims removed")],
            rows.map(([name, point]) => [name, figure(point.kept), figure(point.removed)]),
          ),
          h("p.hint", {}, t("Cross-validated by picture, with 95% intervals. Moving the point makes no new call.")),
          result.notes.map((each) => h("p.hint", {}, told(each))),
        ),
      ),
    );
    fill(
      this.#changes,
      changed > 0 && [
        h("h3", {}, t("Labelled captions that change: {count}", { count: changed })),
        h("ul", {}, result.changed.map(changedCaption)),
      ],
    );
  }

  #form() {
    const sources = [["", t("A table")], ...this.#queues.map(({ queue_id, name }) => [queue_id, name])];
    const forTable = h(
      "div.stack",
      { hidden: Boolean(this.#queueId) },
      h("div.fields", {}, h("label.wide", {}, t("Path of the labels on the server"), this.#path)),
      dropZone((files) => attempt(async () => this.#upload(await files))),
    );
    const choose = (/** @type {string} */ id) => {
      [this.#queueId, forTable.hidden] = [id, Boolean(id)];
    };
    const start = () => attempt(() => this.#start({ queue_id: this.#queueId, path: this.#path.value }));
    return h(
      "div.stack",
      {},
      h(
        "p.hint",
        {},
        t(
          "It needs 100 labelled captions, with 30 true and 30 false: a queue, or a table of picture, caption and either true or spans. Later checks with this verifier use it.",
        ),
      ),
      h("div.fields", {}, selectField(t("Labelled captions"), sources, this.#queueId, choose)),
      forTable,
      h("div", {}, button(this.#inUse ? "" : ".primary", t("Calibrate"), start)),
    );
  }

  /** @param {import("../data/files.js").Chosen[]} files */
  async #upload(files) {
    const size = files.reduce((sum, { file }) => sum + file.size, 0);
    const token = await call("begin_upload", { files: files.length, size });
    try {
      fill(this.#status, h("p.working", { role: "status" }, t("Reading the labels…")));
      await sendFiles(token, files, () => {});
      // One that is still being read is left to expire.
      if (await this.#start({ token })) await call("discard_upload", { token });
    } catch (error) {
      fill(this.#status);
      await call("discard_upload", { token });
      throw error;
    }
  }

  /** @param {{ queue_id?: string, path?: string, token?: string }} source */
  async #start(source) {
    await call("start_calibration", { audit_id: this.#auditId, ...source });
    return this.#follow();
  }

  /** Whether it was followed to its end. */
  async #follow() {
    const [visit, audit_id] = [++this.#visits, this.#auditId];
    const text = h("p.working", { role: "status" }, t("Reading the labels…"));
    const stop = button("", t("Stop"), () => attempt(() => call("stop", { id: "calibration" })));
    fill(this.#status, h("div.row", {}, text, stop));
    for (;;) {
      const status = await poll("calibration_status", { audit_id }, POLL_MS);
      if (visit !== this.#visits) return false;
      if (!status || status.ended) {
        const stopped = !status?.made && h("p.note", { role: "status" }, t("Stopped"));
        fill(this.#status, status?.error ? h("p.problem", { role: "alert" }, told(status.error)) : stopped);
        if (status?.made) this.#draw(status.made);
        return true;
      }
      const { done, total } = status.progress;
      if (total) fill(text, `${t("Checking the claims…")} · ${t("{done} of {total}", { done, total })}`);
    }
  }

  async #preview() {
    const [audit_id, share] = [this.#auditId, this.#keep.valueAsNumber];
    this.#keepText.textContent = t("Keep {share}% of true claims", { share });
    const view = await this.#latest("preview_calibration", { audit_id, keep: share / 100 });
    if (view && audit_id === this.#auditId) this.#showPoint(view);
  }

  async #move() {
    this.#draw(await call("move_calibration", { audit_id: this.#auditId, keep: this.#keep.valueAsNumber / 100 }));
  }

  /** @param {Element} apply */
  async #remove(apply) {
    await call("remove_calibration", { audit_id: this.#auditId });
    this.#draw(null);
    fill(this.#status, h("div.row", {}, h("p", { role: "status" }, t("The built-in rules are in use again.")), apply));
  }
}
