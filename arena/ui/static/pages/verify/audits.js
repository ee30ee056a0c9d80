// Starting an audit, following it, and its result. It belongs to the server, so closing the tab is safe.

import { stageText } from "../../components/answers.js";
import { attempt, loading } from "../../components/notices.js";
import { call, defaults, isAdmin, isShowcase, poll } from "../../lib/api.js";
import { button, fill, h, showAddress } from "../../lib/dom.js";
import { t, told, when } from "../../lib/text.js";
import { addressOf, viewIn } from "../history/view.js";
import { CleanedDownload } from "./audit_cleaned.js";
import { AuditEditor } from "./audit_editor.js";
import { AuditForm } from "./audit_form.js";
import { auditAddress, auditSummary, phraseNote } from "./audit_result.js";
import { AuditReview } from "./audit_review.js";
import { CalibrationPanel } from "./calibration.js";

/** @import { AuditHeading, AuditPage, AuditProgress, AuditStatus } from "../../lib/records.js" */

const POLL_MS = 400;
const REDRAW_MS = 10_000;

/** @param {number} seconds */
function timeLeft(seconds) {
  const minutes = Math.ceil(seconds / 60);
  if (minutes <= 1) return t("under a minute left");
  if (minutes < 120) return t("about {minutes} min left", { minutes });
  return t("about {hours} h left", { hours: Math.round(minutes / 60) });
}

/** @param {AuditProgress} progress */
function progressText({ step, done, total, stage, seconds_left }) {
  const steps = {
    reading: t("Reading the pictures…"),
    captioning: t("Writing the captions…"),
    checking: t("Checking the claims…"),
  };
  const waiting = stage && !["reading", "writing"].includes(stage.stage) && stageText(stage);
  const count = total > 0 && t("{done} of {total}", { done, total });
  return [steps[step], count, seconds_left !== null && timeLeft(seconds_left), waiting].filter(Boolean).join(" · ");
}

/** @param {AuditHeading} heading */
const byline = ({ verifier, created_at }) => h("small", {}, `${t("Checked by")} ${verifier} · ${when(created_at)}`);

/** @param {AuditHeading} heading */
const auditEntry = (heading) =>
  h("a.entry", { href: auditAddress(heading.id) }, h("div", {}, h("strong", {}, heading.name), byline(heading)));

export class AuditsPage {
  element = h("div.sheet.verify.audits");
  #form = new AuditForm((plan) => this.#start(() => call("start_audit", plan)));
  #editor = new AuditEditor();
  #review = new AuditReview(({ heading, phrase }, page) => auditAddress(heading.id, page, phrase));
  #cleaned = new CleanedDownload();
  #calibration = new CalibrationPanel(() =>
    this.#start(() => call("resume_audit", { id: this.#audit?.heading.id ?? "" })),
  );
  #status = h("div.stack");
  #result = h("div.stack");
  #captions = h("div.stack.captions");
  #address = "audits";
  /** @type {AuditPage | null} */
  #audit = null; // null on the form
  #visits = 0;
  #sending = false;

  shortcuts = () => this.#review.shortcuts();

  /**
   * The address is `audits`, `audits-RUN,RUN` to offer those runs, or `audit-ID` with an optional `.PAGE`.
   * An audit's view may give a refuted phrase, as `q`.
   */
  async open(address = this.#address) {
    const [visit, view] = [++this.#visits, viewIn(location.hash)];
    const [, id, page = "1"] = address.match(/^audit-([^.]+)(?:\.([1-9]\d*))?/) ?? [];
    const within = this.#audit !== null && this.#audit.heading.id === id && this.#review.element.isConnected;
    const moved = within && (this.#audit?.page !== Number(page) || this.#audit?.phrase !== (view.q ?? null));
    this.#address = "audits"; // one that cannot be opened is not taken up again
    fill(this.element, loading());
    fill(this.#status);
    this.#editor.close();
    const status = await call("audit_status");
    try {
      if (id) await this.#showAudit(visit, id, { page: Number(page), phrase: view.q ?? null }, status);
      else await this.#showForm(visit, address.match(/^audits-(.+)/)?.[1], view);
    } catch (error) {
      if (id) await this.#showForm(visit);
      throw error;
    }
    if (!this.#shows(visit)) return;
    this.#address = address;
    showAddress(addressOf(`#/verify/${address}`, view), false);
    if (!moved) scrollTo({ top: 0 });
    else if (!this.#review.resume()) this.#captions.scrollIntoView();
    await this.#follow(visit, status);
  }

  /** @param {number} visit */
  #shows = (visit) => visit === this.#visits && this.element.isConnected;

  /**
   * @param {number} visit
   * @param {string} [runIds]
   * @param {import("../history/view.js").View} [view] A filter whose answers are to be audited.
   */
  async #showForm(visit, runIds, view) {
    /** @type {[AuditHeading[], unknown]} */
    const [all] = await Promise.all([call("earlier_audits"), this.#form.load(runIds, view)]);
    const [earlier, archived] = [false, true].map((away) => all.filter((each) => each.archived === away));
    if (!this.#shows(visit)) return;
    this.#audit = null;
    fill(
      this.element,
      h("a.link", { href: "#/verify" }, `← ${t("Check")}`),
      h("h2", {}, t("Audit a whole set")),
      h("p.hint", {}, t("One model checks every claim in every caption. Starting the same audit again resumes it.")),
      this.#form.element,
      this.#status,
      earlier.length > 0 && [h("h3", {}, t("Earlier audits")), h("div.entries", {}, earlier.map(auditEntry))],
      archived.length > 0 &&
        h(
          "details",
          {},
          h("summary", {}, t("Archived audits: {count}", { count: archived.length })),
          h("div.stack", {}, archived.map(auditEntry)),
        ),
    );
  }

  /**
   * @param {number} visit
   * @param {string} id
   * @param {Pick<AuditPage, "page" | "phrase">} place
   * @param {AuditStatus | null} status
   */
  async #showAudit(visit, id, { page, phrase }, status) {
    /** @type {AuditPage} */
    const audit = await call("open_audit", { id, page, phrase });
    if (!this.#shows(visit)) return;
    this.#audit = audit;
    const running = status?.audit_id === audit.heading.id && !status.ended;
    const label = () =>
      attempt(async () => {
        location.hash = `#/label/${isAdmin() ? await call("label_audit", { id }) : defaults.tour?.queue_id}`;
      });
    fill(this.#captions, phraseNote(audit), this.#review.show(audit));
    const resume = () => this.#start(() => call("resume_audit", { id }));
    fill(
      this.element,
      !isShowcase() && h("a.link", { href: "#/verify/audits" }, `← ${t("Audits")}`),
      h(
        "div.row.spread",
        {},
        h("div", {}, this.#editor.show(audit.heading), byline(audit.heading)),
        !running &&
          h(
            "div.row.start",
            {},
            audit.result.waiting > 0 && button(".primary", t("Resume"), resume),
            this.#review.startButton(),
            audit.result.models.length > 0 &&
              button(audit.result.waiting || audit.cleanable ? "" : ".primary", t("Label these captions"), label),
          ),
      ),
      this.#status,
      !running && audit.result.origin && h("p.hint", {}, told(audit.result.origin)),
      fill(
        this.#result,
        audit.cleanable && this.#cleaned.show(audit, running),
        auditSummary(audit),
        this.#calibration.show(audit.heading.id),
        this.#captions,
      ),
    );
  }

  /** @param {() => Promise<unknown>} send */
  async #start(send) {
    if (this.#sending) return;
    this.#sending = true;
    const started = send().finally(() => {
      this.#sending = false;
    });
    await attempt(async () => {
      await started;
      if (this.#audit) await this.open();
      else await this.#follow(++this.#visits, await call("audit_status"), true);
    });
  }

  /**
   * On the form, a job is followed until it has an audit, which is then opened. On an audit, until it ends.
   * @param {number} visit
   * @param {AuditStatus | null} status
   * @param {boolean} startedHere
   */
  async #follow(visit, status, startedHere = false) {
    const audit = this.#audit;
    const isOurs = () => (audit ? status?.audit_id === audit.heading.id : status !== null);
    const watched = startedHere || (isOurs() && !status?.ended);
    const opens = !audit && watched && (startedHere || !status?.audit_id);
    const show = this.#progressBar(!audit);
    let drawn = Date.now();
    while (status && !status.ended && isOurs() && !(opens && status.audit_id)) {
      show(status);
      // What someone is reading is left where it is.
      if (
        audit &&
        Date.now() - drawn > REDRAW_MS &&
        !this.#result.querySelector(".audited:is(:hover, :focus-within)")
      ) {
        await this.#showAudit(visit, audit.heading.id, audit, status);
        drawn = Date.now();
      }
      status = await poll("audit_status", {}, POLL_MS);
      if (!this.#shows(visit)) return;
    }
    if (opens && status?.audit_id) {
      this.#form.started();
      location.hash = auditAddress(status.audit_id);
      return;
    }
    if (audit && watched) await this.#showAudit(visit, audit.heading.id, audit, status);
    if (!this.#shows(visit)) return;
    const error = (audit ? isOurs() : !status?.audit_id) && status?.error;
    const stopped = opens && h("p.note", { role: "status" }, t("Stopped"));
    fill(this.#status, error ? h("p.problem", { role: "alert" }, told(error)) : stopped);
  }

  /**
   * Built once, so that Stop is not replaced under the pointer.
   * @param {boolean} linked
   */
  #progressBar(linked) {
    const [bar, text, link] = [h("progress"), h("p.working", { role: "status" }), h("a.link", {}, t("Open"))];
    const stop = button("", t("Stop"), () => attempt(() => call("stop", { id: "audit" })));
    const row = h("div.row");
    return (/** @type {AuditStatus} */ { audit_id, progress, notices }) => {
      if (progress.total) Object.assign(bar, { max: progress.total, value: progress.done });
      if (audit_id) link.href = auditAddress(audit_id);
      fill(
        this.#status,
        bar,
        fill(row, fill(text, progressText(progress)), linked && audit_id && link, stop),
        notices.length > 0 &&
          h(
            "div.hint",
            {},
            notices.map((each) => h("p", {}, told(each))),
          ),
      );
    };
  }
}
