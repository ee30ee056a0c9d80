// One question to one model, about a scene, to see whether it works.

import { call, poll } from "../lib/api.js";
import { composing, fill, h, select } from "../lib/dom.js";
import { local, t, told } from "../lib/text.js";
import { stageText, warningNote } from "./answers.js";
import { thumbnail } from "./viewer.js";

/** @import { Scene, TrialStatus } from "../lib/records.js" */

export class ModelTrial {
  #picture = h("div.trial-picture");
  #prompt = h("input", { value: t("What is in this picture?"), required: true, "aria-label": t("Question") });
  #button = h("button.primary", {}, t("Ask"));
  #text = h("p.trial-text");
  #status = h("div", { role: "status" });
  /** @type {Promise<string> | null} The key of the question that is being answered. */
  #running = null;
  #name;
  #pictureId;

  /**
   * @param {string} name
   * @param {Scene[]} scenes
   */
  constructor(name, scenes) {
    this.#name = name;
    this.#pictureId = scenes[0]?.picture.id ?? "";
    const pictures = [...scenes.map(({ about, picture }) => [picture.id, local(about.title)]), ["", t("No picture")]];
    /** @param {string} id */
    const show = (id) => {
      this.#pictureId = id;
      fill(this.#picture, thumbnail(id));
    };
    /** @param {SubmitEvent} event */
    const onsubmit = (event) => {
      event.preventDefault();
      if (this.#running) this.stop();
      else this.#ask();
    };
    /** @param {KeyboardEvent} event */
    const onkeydown = (event) => {
      if (event.key === "Enter" && (composing(event) || this.#running)) event.preventDefault();
    };
    this.#prompt.addEventListener("keydown", onkeydown);
    show(this.#pictureId);
    this.element = h(
      "form.model-trial",
      { onsubmit },
      this.#picture,
      h("div.trial-question", {}, select(t("Picture"), pictures, this.#pictureId, show), this.#prompt, this.#button),
      h("div.trial-answer", {}, this.#text, this.#status),
    );
    fill(this.#status, h("p.hint", {}, t("A trial is not stored, and counts for nothing.")));
  }

  focus = () => this.#button.focus();

  stop() {
    // If either call fails, the loop that is watching says so.
    this.#running?.then((key) => call("stop_trial", { key })).catch(() => {});
  }

  async #ask() {
    fill(this.#text);
    fill(this.#button, t("Stop"));
    const question = { name: this.#name, prompt: this.#prompt.value, picture_id: this.#pictureId || null };
    this.#running = call("try_model", question);
    try {
      const key = await this.#running;
      for (let ended = false; !ended; ) {
        const trial = await poll("watch_trial", { key });
        if (!trial) throw new Error(t("The server has restarted. Ask again."));
        this.#show(trial);
        ended = trial.ended;
      }
    } catch (error) {
      fill(this.#status, h("p.problem", {}, /** @type {Error} */ (error).message));
    }
    this.#running = null;
    fill(this.#button, t("Ask"));
  }

  /** @param {TrialStatus} trial */
  #show(trial) {
    const { text } = trial.reply ?? trial;
    if (this.#text.textContent !== text) fill(this.#text, text);
    const status = h("div.stack", {}, trial.ended ? outcome(trial) : working(trial), warningNote(trial.reply?.warning));
    if (status.textContent !== this.#status.textContent) fill(this.#status, status);
  }
}

/** @param {TrialStatus} trial */
const working = ({ progress }) => h("p.working", {}, progress.delay ? told(progress.delay) : stageText(progress));

/** @param {TrialStatus} trial */
function outcome({ reply, engine, error }) {
  const problem = reply ? reply.error : error;
  if (problem) return h("p.problem", {}, told(problem));
  if (!reply || reply.stop_reason === "stopped") return h("p.hint", {}, t("Stopped"));
  const { stop_reason, text, usage } = reply;
  if (stop_reason === "refused") return h("p.hint", {}, t("Refused to answer"));
  if (!text) return h("p.hint", {}, t("The answer is empty"));
  const facts = [
    `✓ ${t("It answers")}`,
    usage.seconds !== null && t("{seconds} s", { seconds: usage.seconds.toFixed(1) }),
    engine && (engine.path === "fast" ? t("Fast path") : t("Plain generate")),
    engine && t("{gb} GB of memory at most", { gb: engine.peak_memory_gb.toFixed(1) }),
    stop_reason === "length" && t("Cut off at the token limit"),
  ];
  return h("p.hint", {}, facts.filter(Boolean).join(" · "));
}
