// Starting a benchmark run, and following it. The run belongs to the server, so closing the tab is safe.

import { stageText } from "../../components/answers.js";
import { call, defaults } from "../../lib/api.js";
import { controlNames } from "./controls.js";
import { button, field, fill, h, selectField, toggle } from "../../lib/dom.js";
import { modeOptions } from "../../components/method.js";
import { ModelList } from "../../components/models.js";
import { attempt } from "../../components/notices.js";
import { Refining } from "../../components/refining.js";
import { canRefine, describedSets, isStarter } from "../../components/sets.js";
import { detailOptions } from "../../components/settings.js";
import { t, told } from "../../lib/text.js";

export class Runner {
  #form = h("div.stack");
  #status = h("div.stack");
  element = h("section.card", {}, this.#form, this.#status);
  running = false;

  #models = new ModelList({ least: 1, most: 8, prompts: true, onchange: () => this.#draw() });
  #values = { name: Object.keys(defaults.starters)[0], detail: null, picture: "", refine: "", fresh: false };
  #source = h("input", { spellcheck: "false" });
  #prompt = h("input");
  #limit = h("input", { type: "number", min: 1 });
  #tokens = h("input", { type: "number", min: 1, max: 8192 });
  #refining = new Refining();
  #follows = 0;
  #kept = []; // the uploaded sets

  constructor(onprogress) {
    this.onprogress = onprogress;
  }

  async open(chosen) {
    const first = !this.#models.offered;
    [this.#kept] = await Promise.all([call("kept_sets"), this.#models.load()]);
    const offered = [chosen, this.#values.name].find((name) => Object.hasOwn(this.#sets, name));
    this.#values.name = offered ?? "own";
    if (first) this.#models.chosen = structuredClone(this.#models.lineup);
    this.#draw();
    attempt(() => this.#follow());
  }

  resume = (run_ids) => attempt(() => call("resume_run", { run_ids }).then(() => this.#follow()));

  startFirstStarter() {
    Object.assign(this.#values, { name: Object.keys(defaults.starters)[0], picture: "" });
    this.#draw();
    this.#start();
    this.element.scrollIntoView({ block: "end" }); // where its progress will show
  }

  get #sets() {
    const described = ({ id, name, items }) => [`set:${id}`, [name, t("Uploaded, with {count} items.", { count: items })]];
    return { ...describedSets(), ...Object.fromEntries(this.#kept.map(described)) };
  }

  get #takesPath() {
    return !isStarter(this.#values.name) && !this.#values.name.startsWith("set:");
  }

  /** The starter sets are for a first look, and so start with settings that are quick on a CPU. */
  get #usual() {
    const small = this.#models.chosen.some(([name]) => this.#models.find(name).small);
    return small && isStarter(this.#values.name) ? ["low", 128] : ["", 1024];
  }

  get #refine() {
    const { name, picture, refine } = this.#values;
    return (canRefine(name) && !picture && refine) || null;
  }

  #start() {
    if (![this.#limit, this.#tokens].every((input) => input.reportValidity())) return;
    const { name, detail, picture, fresh } = this.#values;
    attempt(async () => {
      await call("start_run", {
        name,
        fresh,
        source: this.#takesPath ? this.#source.value : "",
        prompt: name === "own" ? this.#prompt.value : "",
        models: this.#models.chosen,
        systems: this.#models.systems,
        limit: this.#limit.valueAsNumber || null,
        detail: detail || null,
        quick: this.#usual[0] === "low",
        max_tokens: this.#tokens.valueAsNumber || this.#usual[1],
        picture: picture || null,
        refine: this.#refine,
        ...(this.#refine && this.#refining.read(defaults.needs_writer[this.#refine])),
      });
      await this.#follow();
    });
  }

  #draw() {
    const values = this.#values;
    const set = (key) => (value) => {
      values[key] = value;
      this.#draw();
    };
    const choice = (label, options, key, value = values[key]) => selectField(label, options, value, set(key));
    const sets = Object.entries(this.#sets).map(([name, [title]]) => [
      name,
      isStarter(name) ? t("{name}: {value}", { name: t("Starter set"), value: title }) : title,
    ]);
    const refines = [["", t("No")], ...modeOptions()];
    [this.#limit.placeholder, this.#tokens.placeholder] = [t("All"), this.#usual[1]];
    const setChoice = choice(t("Set"), sets, "name");
    setChoice.classList.add("double");
    fill(
      this.#form,
      h(
        "div.fields",
        {},
        setChoice,
        field(t("Cases"), this.#limit),
        choice(t("Picture detail"), detailOptions(), "detail", values.detail ?? ""),
        field(t("Token limit"), this.#tokens),
        choice(t("Picture shown"), [["", t("Its own picture")], ...Object.entries(controlNames())], "picture"),
        canRefine(values.name) && !values.picture && choice(t("Self-verify the captions"), refines, "refine"),
        this.#takesPath && h("label.wide", {}, t("Path on the server"), this.#source),
        values.name === "own" && h("label.wide", {}, t("The question, for a folder of pictures"), this.#prompt),
      ),
      this.#refine && this.#refining.draw(defaults.needs_writer[this.#refine]),
      h(
        "div.row.start",
        {},
        h("p.hint", {}, this.#sets[values.name][1]),
        h("a.link", { href: "#/import/set" }, t("Upload your own set")),
      ),
      values.picture &&
        h("p.hint", {}, t("This makes a control. It is set against the run with the same settings, and is never ranked.")),
      this.#models.rows(false),
      !this.running &&
        h(
          "div.row.start",
          {},
          button(".primary", t("Start the run"), () => this.#start()),
          toggle(t("Generate again what is already answered"), values.fresh, set("fresh")),
        ),
    );
  }

  async #follow() {
    const follow = ++this.#follows;
    const cancel = button("", t("Cancel"), () => attempt(() => call("stop", { id: "benchmark" })));
    const [text, controls] = [h("p.working", { role: "status" }), h("div.row")];
    let [run, shown] = [await call("run_status"), 0];
    const watched = run?.ended === false;
    while (run?.ended === false && follow === this.#follows && this.element.isConnected) {
      if (!this.running) {
        this.running = true;
        this.#draw();
      }
      const { done, total } = run.progress;
      fill(controls, fill(text, progressText(run.progress)), cancel);
      fill(this.#status, h("progress", total ? { max: total, value: done } : {}), controls);
      if (Date.now() - shown > 5000) {
        shown = Date.now();
        this.onprogress().catch(() => {}); // if the server has gone, the next status says so
      }
      run = await this.#nextStatus(follow);
    }
    if (follow !== this.#follows) return;
    const shownAsRunning = this.running;
    this.running = false;
    if (shownAsRunning) this.#draw();
    fill(
      this.#status,
      run?.errors.map((error) => h("p.problem", {}, told(error))),
      watched && !run && this.element.isConnected && h("p.note", {}, t("The server was restarted. Resume goes on from the last answer.")),
    );
    if (run || shownAsRunning) await this.onprogress();
  }

  /** A server that is restarting is waited for, however long that takes. It then has no run, which is null. */
  async #nextStatus(follow) {
    for (let missed = 0; follow === this.#follows && this.element.isConnected; missed++) {
      await new Promise((resolve) => setTimeout(resolve, missed ? 1500 : 400));
      try {
        return await call("run_status");
      } catch (error) {
        const kept = t("The answers so far are kept, and the run can be resumed.");
        if (missed) fill(this.#status, h("p.problem", { role: "status" }, error.message, " ", kept));
      }
    }
    return null;
  }
}

function progressText({ model, stage, done, total, seconds_left }) {
  const count = total > 0 && t("{done} of {total}", { done, total });
  const left = seconds_left != null && t("about {minutes} min left", { minutes: Math.ceil(seconds_left / 60) });
  return [model ?? t("Reading the set…"), count, left, stage && stageText(stage)].filter(Boolean).join(" · ");
}
