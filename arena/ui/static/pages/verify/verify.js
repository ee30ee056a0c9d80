// The Check page: a model checks a caption, or is asked one fact in several ways.

import { legend } from "../../components/answers.js";
import { modelName } from "../../components/model_names.js";
import { call, isAdmin, mayVerify, poll } from "../../lib/api.js";
import { choices } from "../../components/ballot.js";
import { writerName } from "./claims.js";
import { button, composing, field, fill, h, kbd, showAddress } from "../../lib/dom.js";
import { listedEntry } from "../history/entries.js";
import { Method } from "../../components/method.js";
import { ModelList } from "../../components/models.js";
import { attempt, loading, showError } from "../../components/notices.js";
import { Picker } from "../../components/picker.js";
import { SettingsFold } from "../../components/settings.js";
import { t } from "../../lib/text.js";
import { caption, remark, resultColumn } from "./trace.js";

const ANSWER = "answer-";
const RECENT = 5;

const confidenceLegend = (triggers = true) =>
  h("div.row", {}, h("small", {}, t("Confidence")), legend(), triggers && triggerLegend());
const triggerLegend = () => h("small", {}, h("span.trigger", {}, t("A claim under the threshold, to be checked")));

export class VerifyPage {
  #picker = new Picker(() => this.#startOver());
  #models = new ModelList({ least: 1, most: 2, onchange: () => this.#draw() });
  #method = new Method(this.#models, () => this.#draw());
  #settings = new SettingsFold({ max_tokens: 160 });
  #pasteSettings = new SettingsFold({});
  #caption = h("textarea.pasted", { rows: 4, onkeydown: (event) => this.#textKey(event), oninput: () => this.#typed() });
  #fact = h("textarea", { rows: 1, onkeydown: (event) => this.#textKey(event) });
  #question = h("input", { type: "text", onkeydown: (event) => this.#textKey(event) });
  #options = h("details.options");
  #panel = h("section.talk");
  #columns = h("div.columns");
  element = h("div.compare.verify", {}, this.#picker.element, this.#panel);

  #probing = false;
  #pasting = false; // there is a caption in the field, so no model is to write one
  #address = "";
  #answer = null; // a stored answer that was sent here
  #results = new Map(); // by check id
  #recent = {};
  #sending = false;

  constructor() {
    this.#picker.looking.watch(this.#panel);
  }

  title = () => t("Check");

  async open(address = this.#address) {
    this.#results = new Map(); // what was drawn on the last visit can no longer be acted on
    fill(this.#panel, loading());
    await Promise.all([this.#picker.loadGallery(), mayVerify() && this.#loadModels()]);
    try {
      await this.#show(address);
    } catch (error) {
      if (mayVerify()) await this.#show("");
      throw error;
    }
  }

  /** The first writer is not the verifier, where there is another. */
  async #loadModels() {
    const first = !this.#models.offered;
    await Promise.all([this.#models.load(), this.#method.load()]);
    const other = this.#models.lineup.findLast(([name]) => name !== this.#method.measured);
    if (first && other && this.#models.chosen[0][0] === this.#method.measured) this.#models.chosen = [[...other]];
  }

  get #text() {
    return this.#probing ? this.#fact : this.#caption;
  }

  shortcuts() {
    const turn = [...this.#results.values()].map((result) => result.check?.vote).find((vote) => vote?.hidden)
      ?.turns[0];
    const reason = () => this.#columns.querySelector(".reason").value;
    const votes = turn ? choices(turn).map(({ key, choice }) => [key, () => this.#vote(turn, choice, reason())]) : [];
    return {
      ...Object.fromEntries(votes),
      "/": () => this.#text.focus(),
      n: () => mayVerify() && this.#startOver(),
      escape: () => (this.#running ? this.#stop() : document.activeElement.blur()),
    };
  }

  get #running() {
    return [...this.#results.values()].some((result) => result.working);
  }

  /** Shows the form, a stored answer, or the checks whose ids the address lists. */
  async #show(address, step = false) {
    const results = (this.#results = new Map());
    this.#address = address;
    if (this.element.isConnected) showAddress(`#/verify${address && "/"}${address}`, step);
    const answer = address.startsWith(ANSWER)
      ? await call("stored_answer", { id: address.slice(ANSWER.length) })
      : null;
    for (const id of address && !answer ? address.split(",") : []) results.set(id, await call("check_result", { id }));
    for (const kind of address ? [] : ["check", "probe"])
      this.#recent[kind] = (await call("history", { filter: { kind } })).entries.slice(0, RECENT).map((each) => listedEntry(each));
    if (results !== this.#results) return;
    this.#answer = answer;
    const shown = answer ?? [...results.values()][0];
    if (shown && !shown.working) this.#probing = Boolean(shown.probe);
    if (shown?.check) this.#method.threshold = shown.check.threshold;
    if (shown?.check) this.#method.mode = shown.check.mode;
    this.#picker.show(shown ? shown.picture : this.#picker.picture);
    fill(this.#columns, [...results.values()].map(this.#column)).dataset.count = results.size;
    this.#draw();
    if (results.size) this.#bringIntoView();
    for (const id of results.keys()) this.#follow(results, id).catch((error) => showError(error.message));
  }

  async #follow(results, id) {
    while (results.get(id).working) {
      results.set(id, await poll("check_result", { id }, 250));
      if (results !== this.#results) return;
      this.#drawColumn(id);
      if (this.#running) remark(this.#columns, this.#method.threshold);
      else this.#draw();
      if (!this.#running) this.#bringIntoView();
    }
  }

  /** On a narrow screen the result lies under the picture. */
  #bringIntoView() {
    if (matchMedia("(max-width: 960px)").matches) this.#panel.scrollIntoView({ block: "start" });
  }

  #startOver() {
    if (this.#running) this.#stop();
    attempt(() => this.#show("", true));
  }

  #stop() {
    for (const id of this.#results.keys()) attempt(() => call("stop", { id }));
  }

  async #start(action, args) {
    if (this.#sending) return;
    this.#sending = true;
    await attempt(async () => this.#show((await call(action, args)).join(","), true));
    this.#sending = false;
  }

  async #submit() {
    if (!(await this.#picker.ready())) return;
    if (!this.#picker.picture) return showError(t("Add a picture first."));
    if (this.#pasting && !this.#probing) {
      const { verifier, detail } = this.#method.read();
      const given = { picture_id: this.#picker.picture.id, caption: this.#caption.value, verifiers: [verifier] };
      return this.#start("verify_pasted", { ...given, detail: this.#pasteSettings.values.detail ?? detail });
    }
    if (this.#options.querySelector(":invalid")) this.#options.open = true;
    if (!this.#settings.valid()) return;
    const common = { picture_id: this.#picker.picture.id, models: this.#models.chosen, ...this.#settings.values };
    const prompt = this.#question.value.trim() || t("Describe this picture in detail.");
    if (this.#probing) this.#start("probe_fact", { ...common, fact: this.#text.value });
    else this.#start("verify_captions", { ...common, prompt, how: this.#method.read() });
  }

  #typed() {
    const pasting = Boolean(this.#caption.value.trim());
    if (pasting === this.#pasting) return;
    this.#pasting = pasting;
    this.#draw();
  }

  #textKey(event) {
    if (event.key !== "Enter" || event.shiftKey || composing(event)) return;
    event.preventDefault();
    this.#submit();
  }

  #vote({ battle_id }, choice, reason) {
    attempt(async () => {
      await call("vote", { battle_id, choice, reason, revises: null });
      const results = this.#results;
      const [id] = [...results].find(([, { check }]) => check?.vote?.turns[0].battle_id === battle_id) ?? [];
      if (!id) return;
      results.set(id, await call("check_result", { id }));
      if (results !== this.#results) return;
      this.#drawColumn(id);
      this.#draw();
    });
  }

  #column = (result) => resultColumn(result, (...ballot) => this.#vote(...ballot));

  #drawColumn(id) {
    const index = [...this.#results.keys()].indexOf(id);
    fill(this.#columns, [...this.#columns.children].with(index, this.#column(this.#results.get(id))));
  }

  #draw() {
    const shown = this.#answer ? [this.#answer] : [...this.#results.values()];
    const writing = !shown.length && !this.#pasting;
    const stored = shown.map((each) => each.check ?? each);
    this.#method.hasWriter = shown.length ? stored.every((each) => each.has_writer ?? true) : writing;
    this.#method.writers = writing ? this.#models.chosen.map(([name]) => name) : stored.map(({ writer }) => writer);
    this.element.dataset.columns = this.#answer ? 1 : this.#results.size === 2 ? 3 : this.#results.size;
    fill(this.#panel, this.#answer ? this.#sentAnswer() : this.#results.size ? this.#resultsView() : this.#form());
    remark(this.#columns, this.#method.threshold);
  }

  #form() {
    const probing = this.#probing;
    const kind = probing ? "probe" : "check";
    const recent = this.#recent[kind] ?? [];
    const writers = this.#models.chosen.map(([name]) => name).join(", ");
    this.#caption.ariaLabel = t("The caption to check");
    this.#caption.placeholder = t("Paste a caption, or leave this empty and {model} writes one.", { model: writers });
    this.#fact.ariaLabel = t("A fact about the picture");
    this.#fact.placeholder = t("For example: The crane is red.");
    const about = probing
      ? t(
          "State one fact. Each model is asked it as yes or no, as a choice and as a short question, and writes a caption.",
        )
      : this.#method.needsWriter
        ? t("The model writes a caption, is questioned on the words it was unsure of, and rewrites what is refuted.")
        : t("Each claim is checked against the picture, and what is refuted is corrected or taken out.");
    const submit = button(".primary", [t("Check"), kbd("↵")], () => this.#submit());
    return [
      h(
        "div.welcome",
        {},
        h("h2", {}, probing ? t("Does it give the same answer twice?") : t("Does this caption hold up?")),
        h("p", {}, about),
      ),
      h("div.composer", {}, h("div.box", {}, this.#text, submit)),
      !probing && h("small.byline", {}, this.#method.byline()),
      this.#folded(this.#tabs(), probing ? [this.#models.rows(false), this.#settings.draw()] : this.#captionOptions()),
      isAdmin() && h("div", {}, h("a.link", { href: "#/verify/audits" }, t("Audit a whole set"))),
      recent.length > 0 && [
        h(
          "div.row.spread",
          {},
          h("h2", {}, probing ? t("Recent probes") : t("Recent checks")),
          h("a.link", { href: `#/history/kind=${kind}` }, t("Search them all")),
        ),
        h("div.listing.list-layout", { role: "list" }, recent),
      ],
    ];
  }

  #folded(...options) {
    return fill(this.#options, h("summary", {}, t("More options")), h("div.setup", {}, options));
  }

  #tabs() {
    const tab = (probing, label) => {
      const choose = () => {
        this.#probing = probing;
        this.#draw();
      };
      return button("", label, choose, { "aria-pressed": probing === this.#probing });
    };
    const tabs = [tab(false, t("Check a caption")), tab(true, t("Consistency probe"))];
    return h("div.row", {}, h("div.segments", { role: "group" }, tabs));
  }

  #captionOptions() {
    if (this.#pasting) return [this.#method.draw(), this.#pasteSettings.draw()];
    this.#question.placeholder = t("Describe this picture in detail.");
    return [
      this.#method.draw(),
      this.#slider(),
      h("h3", {}, t("Who writes the caption")),
      this.#models.rows(false),
      h("div.fields", {}, field(t("Question"), this.#question)),
      this.#method.blindSwitch(),
      this.#method.refining(),
      this.#settings.draw(),
    ];
  }

  #again(label, answer_ids, slider = true) {
    const run = () => this.#start("verify_answers", { answer_ids, how: this.#method.read() });
    return [
      h("div.row.start", {}, button(".primary", label, run), h("small.byline", {}, this.#method.byline())),
      this.#folded(this.#method.draw(), slider && this.#slider(), this.#method.refining()),
    ];
  }

  #slider = () => this.#method.needsWriter && this.#method.slider(() => {});

  #newCheck = () => button("", [t("New check"), kbd("N")], () => this.#startOver());

  #sentAnswer() {
    const { id, model, prompt, pieces } = this.#answer;
    const shaded = pieces.some(({ probability }) => probability != null);
    return [
      h("div.row", {}, shaded && confidenceLegend(this.#method.needsWriter), this.#newCheck()),
      prompt && h("p.question", {}, prompt),
      h("article.answer", { "data-answer": id }, h("header", {}, modelName(writerName(model))), caption(pieces)),
      this.#picker.looking.retests.element,
      this.#again(t("Check this answer"), [id]),
    ];
  }

  #resultsView() {
    const results = [...this.#results.values()];
    const captions = results.map(({ check }) => check?.result && check.caption_id).filter(Boolean);
    const byTriggers = results.some(({ check }) => check?.result?.by_triggers);
    const question = results[0].check?.prompt ?? results[0].probe?.fact;
    const stop = button("", [t("Stop"), kbd("Esc")], (event) => event.detail < 2 && this.#stop());
    return [
      h(
        "div.row",
        {},
        byTriggers && [
          this.#method.slider(() => remark(this.#columns, this.#method.threshold)),
          confidenceLegend(),
        ],
        this.#running ? stop : mayVerify() && this.#newCheck(),
      ),
      question && h("p.question", {}, question),
      this.#columns,
      this.#picker.looking.retests.element,
      mayVerify() &&
        captions.length === results.length &&
        this.#again(t("Check the same caption again"), [...new Set(captions)], !byTriggers),
    ];
  }
}
