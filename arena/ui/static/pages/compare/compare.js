// The Compare page: one picture, a conversation in columns, and a vote.

import { rawSwitch, toggleRaw } from "../../components/answer_text.js";
import { legend, liveTurn, storedTurn } from "../../components/answers.js";
import { call, defaults, isAdmin, poll } from "../../lib/api.js";
import { ballotForm, ballotReceipt, choices } from "../../components/ballot.js";
import { button, composing, fill, h, kbd, showAddress } from "../../lib/dom.js";
import { Disputes } from "./disputes.js";
import { emptyState, getVotes, RECORDED_BATTLES } from "../../components/empty.js";
import { judged } from "../../components/judged.js";
import { attempt, showError } from "../../components/notices.js";
import { Picker } from "../../components/picker.js";
import { noteRevealed, prefer, preferences } from "../../lib/preferences.js";
import { Setup } from "./setup.js";
import { reference, suggestions } from "../label/suggestions.js";
import { local, t, told } from "../../lib/text.js";
import { verdicts } from "../../components/verdicts.js";

const NEXT = "next-"; // in an address, before a collection: any battle of it that this person has not voted on

export class ComparePage {
  #picker = new Picker(() => this.#pictureChanged());
  #setup = new Setup();
  #talk = h("section.talk");
  #prompt = h("textarea", { rows: 2, onkeydown: (event) => this.#promptKey(event) });
  #reason = h("input.reason", { maxlength: 2000, onkeydown: (event) => this.#reasonKey(event) });
  #verdicts = new Map(); // by battle id
  #disputes = new Map(); // likewise
  element = h("div.compare", {}, this.#picker.element, this.#talk);

  #id = null;
  #comparison = null; // the stored turns
  #round = null; // the turn being answered
  #live = null;
  #revising = false;
  #notTaken = null; // the battle on which a vote from this page came too late
  #sending = false;
  #waiting = 0; // battles left in the series
  #visit = 0; // counts changes of comparison, so that a late response to an earlier one is dropped

  constructor() {
    this.#picker.looking.watch(this.#talk);
  }

  title = () => t("Compare");

  async open(id = this.#id) {
    if (id?.startsWith(NEXT)) return this.#next(decodeURIComponent(id.slice(NEXT.length)));
    this.#reset(id || null, false);
    fill(this.#talk); // what was drawn on the last visit can no longer be acted on
    try {
      await Promise.all([this.#picker.loadGallery(), id && this.#reopen()]);
    } catch (error) {
      this.#reset(null, false);
      throw error;
    } finally {
      this.#picker.draw();
      this.#draw();
    }
  }

  async #next(collection) {
    const { comparison_id, count } = await call("next_battle", { collection });
    this.#waiting = count;
    await this.open(comparison_id);
    if (!count) this.#talk.prepend(h("p.note", { role: "status" }, t("You have voted on all of these battles.")));
  }

  /** The collection whose stored battles this person is working through, if any. */
  get #series() {
    const { mode, collection } = this.#comparison ?? {};
    const stored = collection !== "arena" || defaults.tour?.blind_ids.includes(this.#id);
    return mode === "blind" && stored ? collection : null;
  }

  shortcuts() {
    const votes = this.#openTurn ? choices(this.#openTurn) : [];
    return {
      ...Object.fromEntries(votes.map(({ key, choice }) => [key, () => this.#vote(choice)])),
      r: () => this.#reason.focus(),
      "/": () => this.#prompt.focus(),
      s: () => this.#toggleShade(),
      m: () => this.#id && toggleRaw(),
      g: () => this.#running && this.#goOn(),
      n: () => (this.#series ? attempt(() => this.#next(this.#series)) : this.#id && this.#startOver()),
      escape: () => (this.#running ? this.#stop() : document.activeElement.blur()),
      ...(!this.#running && this.#disputes.get(this.#latest?.battle_id)?.shortcuts()),
    };
  }

  get #running() {
    return this.#round != null && !this.#round.ended;
  }

  /** The last turn that was answered: a follow-up that failed does not count. */
  get #latest() {
    return this.#comparison?.turns.findLast((turn) => choices(turn).length) ?? this.#comparison?.turns.at(-1);
  }

  /** The turn that is waiting for this person's vote, if any. */
  get #openTurn() {
    const turn = this.#latest;
    return turn && !this.#round && (!turn.ballot || this.#revising) && choices(turn).length ? turn : null;
  }

  #reset(id, step = true) {
    if (id !== this.#id) [this.#reason.value, this.#revising, this.#notTaken] = ["", false, null];
    this.#visit += 1;
    this.#verdicts.clear();
    this.#disputes.clear();
    [this.#id, this.#comparison, this.#round] = [id, null, null];
    if (this.element.isConnected) showAddress(id ? `#/compare/${id}` : "#/compare", step);
  }

  #startOver() {
    if (this.#running) this.#stop();
    const first = this.#comparison?.turns[0].prompt;
    this.#reset(null);
    this.#prompt.value ||= first ?? "";
    this.#draw();
  }

  get #canned() {
    return this.#picker.gallery.scenes.flatMap(({ about }) => about.questions.flatMap(({ text }) => [text.en, text.ja]));
  }

  #pictureChanged() {
    const { scene } = this.#picker;
    const typed = this.#prompt.value && !this.#canned.includes(this.#prompt.value);
    this.#startOver();
    if (!typed && scene?.about.questions.length) this.#prompt.value = local(scene.about.questions[0].text);
    const typing = document.activeElement.matches("textarea, input[type=number]"); // as a slow upload ends
    if (!typing && matchMedia("(hover: hover)").matches) this.#prompt.focus({ preventScroll: true });
  }

  async #reopen() {
    const visit = this.#visit;
    const { picture, comparison, round } = await call("reopen", { comparison_id: this.#id });
    if (visit !== this.#visit) return;
    [this.#comparison, this.#round] = [comparison, round];
    if (picture?.id !== this.#picker.picture?.id) this.#picker.show(picture);
    if (round) this.#follow();
  }

  /** One request at a time, so that a double click sends one. */
  async #send(work) {
    if (this.#sending) return;
    this.#sending = true;
    await attempt(work);
    this.#sending = false;
  }

  #ask(prompt = this.#prompt.value) {
    if (this.#running || this.#picker.uploading) return;
    const settings = this.#comparison ? {} : this.#setup.read();
    if (!settings) return;
    this.#send(async () => {
      const visit = this.#visit;
      const round = this.#comparison
        ? await call("follow_up", { comparison_id: this.#id, prompt })
        : await call("ask", { prompt, picture_id: this.#picker.picture?.id ?? null, ...settings });
      if (visit !== this.#visit) return;
      if (!this.#comparison) this.#reset(round.comparison_id);
      [this.#round, this.#revising] = [round, false];
      // A suggestion replaces nothing that was typed, and nor does a slow reply.
      if (this.#prompt.value === prompt || this.#canned.includes(this.#prompt.value)) this.#prompt.value = "";
      this.#prompt.blur(); // so that the next key can be a vote
      this.#draw();
      this.#live.element.scrollIntoView({ block: "nearest" });
      this.#follow();
    });
  }

  async #follow() {
    const visit = this.#visit;
    let round = this.#round;
    while (!round.ended) {
      const watched = await poll("watch", { comparison_id: round.comparison_id }).catch(() => null);
      round = watched ?? { ...round, ended: true, lost: true };
      if (visit !== this.#visit) return;
      if (!round.ended) this.#round = round; // for a redraw
      this.#live?.update(round);
    }
    await this.#roundEnded(round);
  }

  async #roundEnded(round) {
    this.#round = round;
    if (round.stored) {
      // With fewer than two answers the conversation goes on from the turn before, so it has to be asked again.
      const answered = round.columns.filter(({ failed }) => !failed).length;
      if (round.comparison_id === this.#comparison?.id && answered < Math.min(2, round.columns.length))
        this.#prompt.value ||= round.prompt;
      await attempt(() => this.#reopen());
    } else {
      this.#prompt.value ||= round.prompt;
      if (round.lost)
        showError(t("The connection to the server was lost. Reload to see whether the answers were kept."));
      else if (round.error) showError(told(round.error));
      else if (this.#comparison) this.#round = null;
      else this.#reset(null);
    }
    this.#draw();
    this.#talk.querySelector(".ballot")?.scrollIntoView({ block: "nearest" });
  }

  #stop() {
    attempt(() => call("stop", { id: this.#round.comparison_id }));
  }

  #goOn() {
    attempt(() => call("go_on", { comparison_id: this.#round.comparison_id }));
  }

  /** Whether this browser has shown the models' names, perhaps to someone under another name. */
  get #seen() {
    return preferences.revealed?.includes(this.#id) ?? false;
  }

  #vote(choice) {
    const { battle_id, ballot } = this.#openTurn;
    const seen = this.#seen;
    this.#send(async () => {
      const visit = this.#visit;
      const comparison = await call("vote", {
        battle_id,
        choice,
        reason: this.#reason.value,
        revises: ballot?.id ?? null,
        seen,
      });
      if (visit !== this.#visit) return;
      [this.#comparison, this.#revising, this.#notTaken] = [comparison, false, comparison.taken ? null : battle_id];
      if (comparison.taken) this.#reason.value = "";
      noteRevealed([this.#id]);
      this.#draw();
    });
  }

  #revise(event) {
    if (event.detail > 1) return; // the second half of a double click on a vote button
    this.#revising = true;
    this.#reason.value ||= this.#latest.ballot.reason;
    this.#draw();
  }

  #toggleShade() {
    prefer({ shade: !preferences.shade });
    this.#draw();
  }

  #promptKey(event) {
    if (event.key !== "Enter" || event.shiftKey || composing(event)) return;
    event.preventDefault();
    this.#ask();
  }

  #reasonKey(event) {
    if (event.key === "Enter" && !composing(event)) this.#reason.blur();
  }

  #draw() {
    const turns = this.#comparison?.turns ?? [];
    this.#live = this.#round && liveTurn(this.#round, () => this.#goOn());
    this.element.dataset.columns = (turns[0]?.answers ?? this.#round?.columns)?.length ?? 0;
    if (!this.#id) this.#setup.draw();
    fill(
      this.#talk,
      this.#id ? this.#toolbar() : this.#welcome(),
      turns.map((turn) => this.#turn(turn)),
      this.#picker.looking.retests.element,
      this.#live?.element,
      defaults.serve_models && [this.#composer(), !this.#id && this.#setup.element],
    );
  }

  #welcome() {
    if (!defaults.serve_models)
      return emptyState(t("This arena serves no models. Vote on and label the stored answers."), getVotes());
    const next = this.#picker.picture
      ? t("Ask a question. The models answer side by side, and you pick the better answer.")
      : t("Pick a scene or add a picture of your own, then ask. You can also ask without a picture.");
    const recorded = defaults.tour && h("a.link", { href: RECORDED_BATTLES }, t("Vote on recorded answers"));
    return h("div.welcome", {}, h("h2", {}, t("What do the models really see?")), h("p", {}, next, " ", recorded));
  }

  #toolbar() {
    const hidden = this.#comparison?.hidden ?? this.#round?.columns[0].model == null;
    const checked = Boolean(preferences.shade);
    const shade = h("input", { type: "checkbox", role: "switch", checked, onchange: () => this.#toggleShade() });
    return h(
      "div.row.toolbar",
      {},
      h("label.switch", {}, shade, t("Shade by confidence"), kbd("S")),
      checked && (hidden ? h("span.hint", {}, t("Shown after you vote")) : legend()),
      rawSwitch(kbd("M")),
      this.#series && this.#waiting > 0 && h("span.hint", {}, t("{count} left", { count: this.#waiting })),
      this.#series
        ? button(hidden ? "" : ".primary", [t("Next battle"), kbd("N")], () => attempt(() => this.#next(this.#series)))
        : button("", [t("New comparison"), kbd("N")], () => this.#startOver()),
    );
  }

  #turn(turn) {
    const changeable = turn === this.#latest && !this.#round;
    const disputes = this.#disputesOf(turn);
    const answers = storedTurn(turn, preferences.shade, disputes?.marked);
    answers.onclick = (event) => {
      const mark = event.target.closest("[data-dispute]");
      if (!mark || !getSelection().isCollapsed) return;
      event.stopPropagation(); // or the word would get a map of its own
      disputes.choose(mark.dataset.dispute - 1, mark);
    };
    return [
      answers,
      turn === this.#openTurn
        ? ballotForm(turn, this.#reason, (choice) => this.#vote(choice), this.#comparison.hidden && this.#seen)
        : turn.ballot &&
          ballotReceipt(turn, changeable && ((event) => this.#revise(event)), turn.battle_id === this.#notTaken),
      disputes?.show(turn === this.#latest && !this.#running),
      isAdmin() && turn.ballot && turn !== this.#openTurn && this.#verdictsOf(turn),
      isAdmin() && !turn.ballot && !this.#comparison.hidden && this.#judgedIn(turn),
      reference(this.#picker.scene, turn.prompt),
    ];
  }

  /** Only once the names show, and where two answers can be held against a picture. */
  #disputesOf(turn) {
    if (this.#comparison.hidden || !this.#picker.picture || !choices(turn).length) return null;
    const { battle_id } = turn;
    if (!this.#disputes.has(battle_id)) {
      const ids = { comparison_id: this.#comparison.id, battle_id };
      this.#disputes.set(battle_id, new Disputes(ids, this.#picker.looking, () => this.#draw()));
    }
    return this.#disputes.get(battle_id);
  }

  #verdictsOf({ battle_id }) {
    if (!this.#verdicts.has(battle_id)) this.#verdicts.set(battle_id, verdicts(battle_id));
    return this.#verdicts.get(battle_id);
  }

  /** Without a vote. They are folded away while one can still be cast. */
  #judgedIn(turn) {
    const key = `${turn.battle_id} unvoted`;
    const ids = turn.answers.map(({ details }) => details.answer_id);
    if (!this.#verdicts.has(key)) this.#verdicts.set(key, judged(ids, choices(turn).length > 0));
    return this.#verdicts.get(key);
  }

  #composer() {
    const { gallery, scene, picture } = this.#picker;
    this.#prompt.ariaLabel = t("Question");
    this.#prompt.placeholder = this.#id ? t("Ask a follow-up…") : t("Ask a question…");
    const offered = picture && !this.#round ? suggestions(gallery.scenes, scene, this.#latest?.prompt) : [];
    const chip = (text) => button(".chip", text, () => this.#ask(text));
    // A double click on Ask must not land on the Stop that takes its place.
    const action = this.#running
      ? button(".stop", [t("Stop"), kbd("Esc")], (event) => event.detail < 2 && this.#stop())
      : button(this.#openTurn ? "" : ".primary", [t("Ask"), kbd("↵")], (event) => event.detail < 2 && this.#ask());
    return h(
      this.#running ? "div.composer.running" : "div.composer",
      {},
      h("div.box", {}, this.#prompt, action),
      offered.length > 0 && h("div.chips", {}, offered.map(chip)),
    );
  }
}
