// An annotator's desk: one item of a queue, and one key to the next.

import { legend } from "../../components/answers.js";
import { call, defaults, isAdmin, pictureUrl } from "../../lib/api.js";
import { choices } from "../../components/ballot.js";
import { composing, fill, h, kbd, showAddress } from "../../lib/dom.js";
import { Draft, draftsSent } from "../../lib/drafts.js";
import { EMPTY, Editor, tool } from "./editor.js";
import { emptyState } from "../../components/empty.js";
import { attempt } from "../../components/notices.js";
import { prefer, preferences } from "../../lib/preferences.js";
import { Regions } from "./regions.js";
import { Settling } from "./settling.js";
import { letter, t } from "../../lib/text.js";
import { viewer } from "../../components/viewer.js";

const IDLE_MS = 60_000; // a longer pause is not counted as work

const sameWork = (one, other) => JSON.stringify(one) === JSON.stringify(other);

export const asked = ({ earlier, prompt }) => [
  earlier.map(([question, answer]) => h("details.earlier", {}, h("summary", {}, question), h("div.text", {}, answer))),
  h("p.question", {}, prompt),
];

export const pictureOrNone = (picture) =>
  picture ? viewer(picture) : h("p.note", {}, t("This answer has no picture."));

export function zoomKeys(element) {
  const zoomOut = () => element.querySelector(".zoom button:first-child")?.click();
  const zoomIn = () => element.querySelector(".zoom button:last-child")?.click();
  return { "+": zoomIn, "=": zoomIn, "-": zoomOut };
}

export function keysFold() {
  const keys = [
    ["1–9", t("Mark the selection with a type, or retype the span")],
    ["← → ↑ ↓", t("Select a word; with Shift, extend the selection")],
    [", . < >", t("Move the selection's end, or its start, by a character")],
    ["Ctrl+A", t("Select the whole answer")],
    ["Y", t("Accept all suggestions")],
    ["J", t("Go to the next span")],
    ["C M D", t("Correct the span, add a note, or correct it by deletion")],
    ["X Q", t("Draw a box for the span on the picture, or remove its box")],
    ["W E", t("Show where a model looks, and use its box, if the queue allows suggestions")],
    ["Delete", t("Remove the span")],
    ["U", t("Undo")],
    ["+ −", t("Zoom the picture; focus it to pan with the arrow keys")],
  ];
  return h(
    "details",
    {},
    h("summary", {}, t("Keys")),
    h(
      "dl.keys",
      {},
      keys.map(([key, text]) => [h("dt", {}, key), h("dd", {}, text)]),
    ),
  );
}

export class Desk {
  #side = h("div.picker");
  #picture = h("div");
  #panel = h("section.talk");
  #bar = h("div.row.desk-bar");
  #guidelines = h("details.guidelines", { open: true });
  #keys = keysFold();
  element = h("div.desk", {}, this.#bar, this.#side, this.#panel);

  #desk;
  #editor;
  #regions;
  #draft;
  #skipping = false;
  #busy = false;
  #settling = new Settling(this.element);
  #changes = h("div.note.row.changes");
  #actions = h("div.actions");
  #reason = h("input", {
    maxlength: 2000,
    onkeydown: (event) => event.key === "Enter" && !composing(event) && this.#skip(event.target.value),
  });
  #clock = { ms: 0, last: Date.now() };

  constructor(queueId) {
    this.queueId = queueId;
    this.element.addEventListener("pointermove", () => this.#tick());
  }

  async open(position = null) {
    await draftsSent();
    this.#show(await call("open_desk", { queue_id: this.queueId, position }));
  }

  leave() {
    this.#regions?.close();
    if (!this.#draft?.unsent) call("leave_desk", { queue_id: this.queueId }).catch(() => {}); // it also returns by itself
  }

  shortcuts() {
    this.#tick();
    if (!this.#desk || this.#busy) return {};
    const { task, before } = this.#desk;
    const moving = {
      b: () => before != null && this.#go(before),
      f: () => task && task.state !== "held" && this.#go(this.#desk.after),
    };
    if (!task) return moving;
    if (this.#skipping) {
      const reasons = this.#reasons.map((reason, index) => [`${index + 1}`, () => this.#skip(reason)]);
      return {
        ...Object.fromEntries(reasons),
        4: () => this.#reason.focus(),
        escape: () => this.#offerSkip(false),
        k: () => this.#offerSkip(false),
      };
    }
    const common = {
      ...moving,
      ...zoomKeys(this.#side),
      k: () => this.#offerSkip(task.state !== "done"),
      g: () => (this.#guidelines.open = !this.#guidelines.open),
    };
    if (!this.#editor)
      return {
        ...common,
        ...Object.fromEntries(this.#choices.map(({ key, choice }) => [key, () => this.#vote(choice)])),
      };
    return {
      ...common,
      ...this.#editor.shortcuts(),
      ...this.#regions?.shortcuts(),
      enter: () => this.#submit(false),
      n: () => this.#submit(true),
      h: () => this.#toggleConfidence(),
    };
  }

  get #reasons() {
    return [t("The picture is unclear"), t("I cannot tell"), t("I cannot read this language")];
  }

  get #choices() {
    return choices({ answers: this.#desk.task.answers.map(({ position }) => ({ position, contender: true })) });
  }

  #tick() {
    const now = Date.now();
    this.#clock = { ms: this.#clock.ms + Math.max(0, Math.min(IDLE_MS, now - this.#clock.last)), last: now };
  }

  #step(work) {
    if (this.#busy) return;
    this.#busy = this.#panel.inert = true; // an edit made now would belong to an item that has gone
    attempt(work).finally(() => (this.#busy = this.#panel.inert = false));
  }

  #go = (position) => this.#step(() => this.open(position));

  #send(action, args) {
    if (this.#settling.active && action !== "skip_item") return;
    this.#tick();
    const send = () =>
      call(action, {
        queue_id: this.queueId,
        position: this.#desk.task.position,
        seconds: this.#clock.ms / 1000,
        ...args,
      });
    this.#step(async () => {
      try {
        if (action === "skip_item") await draftsSent(); // a skipped item keeps its draft
        this.#show(await (this.#draft ? this.#draft.replaceWith(send) : send()));
        this.#settling.begin();
      } catch (error) {
        await this.#showIfSubmittedElsewhere().catch(() => {}); // the first error is the one to tell
        throw new Error(`${t("Not submitted; your work is still here.")} ${error.message}`);
      }
    });
  }

  /** The work in this tab stays, as a revision of what the other one submitted. */
  async #showIfSubmittedElsewhere() {
    const { position, version, work } = this.#desk.task;
    const { task } = await call("open_desk", { queue_id: this.queueId, position });
    if (task.version === version) return;
    const changed = this.#editor && !sameWork(this.#editor.work, work ?? EMPTY);
    if (changed) this.#draft.save(this.#editor.work);
    await this.open(position);
    this.#settling.begin();
  }

  #submit(clean) {
    if (this.#settling.active) return;
    const { work } = this.#editor;
    if (clean && work.marks.length)
      return this.#editor.say(t("There are spans. Press Enter to submit them, or remove them first."));
    if (!clean && !work.marks.length)
      return this.#editor.say(t("Mark a span, or press N if there is no hallucination."));
    this.#send("submit_labels", { work, clean, seen: this.#desk.task.version });
  }

  #vote = (choice) => this.#send("submit_vote", { choice, seen: this.#desk.task.version });

  #skip = (reason) => this.#send("skip_item", { reason });

  #offerSkip(on) {
    this.#skipping = on;
    this.#drawActions();
  }

  #toggleConfidence() {
    prefer({ underline: !preferences.underline });
    this.#editor.confidence = preferences.underline ? this.#desk.task.confidence : [];
    this.#editor.draw();
    this.#drawActions();
  }

  #show(desk) {
    if (!this.element.isConnected) return; // the person has moved on meanwhile
    const { view, task, coming_pictures } = desk;
    const { queue } = view;
    const samePicture = task && this.#desk?.task && task.picture?.id === this.#desk.task.picture?.id;
    this.#desk = desk;
    this.#editor = this.#draft = null;
    this.#skipping = false;
    this.#settling.end();
    this.#reason.value = "";
    this.#clock = { ms: 0, last: Date.now() };
    showAddress(`#/label/${queue.id}${task && task.state !== "held" ? `.${task.position}` : ""}`, false);
    for (const id of coming_pictures) new Image().src = pictureUrl(id);
    if (task && queue.kind === "spans") {
      this.#draft = new Draft(queue.id, task.position);
      this.#editor = new Editor({
        place: this.#draft.place,
        text: task.answers[0].text,
        types: view.types,
        work: this.#draft.unsent ?? task.draft ?? task.work ?? EMPTY,
        suggestions: task.suggestions,
        confidence: preferences.underline ? task.confidence : [],
        onchange: (work) => {
          this.#settling.end();
          this.#draft.save(work);
          this.#drawChanges();
          this.#drawActions();
        },
      });
    }
    // The same picture keeps its zoom.
    if (!samePicture) {
      this.#regions?.close();
      this.#regions = this.#editor && task.picture && new Regions(task.picture);
      fill(this.#picture, this.#regions?.element ?? (task && pictureOrNone(task.picture)));
    }
    const helped = queue.hints && (defaults.serve_models || defaults.tour);
    this.#regions?.attach(this.#editor, { subject: helped ? { queue_id: queue.id, position: task.position } : null });
    if (view.mine < 3) this.#editor?.say(t("Drag over what is wrong, press its type's number, then Enter."));
    fill(this.#guidelines, h("summary", {}, t("Guidelines"), " ", kbd("G")), h("p.text", {}, queue.guidelines));
    fill(
      this.#side,
      this.#picture,
      task?.reference && h("details", {}, h("summary", {}, t("Reference")), h("p.text", {}, task.reference)),
      queue.guidelines && this.#guidelines,
      this.#editor && this.#keys,
    );
    this.element.classList.toggle("finished", !task);
    this.#drawBar();
    fill(this.#panel, task ? this.#item(task) : this.#finished());
    document.activeElement.blur();
    scrollTo({ top: 0 });
  }

  #drawBar() {
    const { view, task, before, after } = this.#desk;
    const { items, filled } = view.fill;
    fill(
      this.#bar,
      h("a.link", { href: "#/label" }, `← ${t("Queues")}`),
      h("h2", {}, view.queue.name),
      h("progress", { max: items, value: filled }),
      h("small", {}, t("You: {mine} · complete: {filled} of {items}", { mine: view.mine, filled, items })),
      h("a.link", { href: `#/label/mine-${this.queueId}` }, t("Your answers")),
      this.#draft?.element,
      task && task.state !== "held" && tool(".quiet", t("Forward"), "F", () => this.#go(after)),
      tool(".quiet", t("Back"), "B", () => this.#go(before), { disabled: before == null }),
    );
  }

  #item(task) {
    const column = (answer) =>
      h(
        `article.answer${task.choice === answer.position ? ".chosen" : ""}`,
        {},
        h("header", {}, h("span.letter", {}, letter(answer.position))),
        answer.earlier.map(([, text]) => h("div.text.hint", {}, text)),
        h("div.text", {}, answer.text),
      );
    const [first] = task.answers;
    const past =
      task.state === "done"
        ? t("You submitted this one. Submit again to revise it.")
        : t("You skipped this one: {reason}", task);
    this.#drawChanges();
    this.#drawActions();
    return [
      task.state !== "held" && h("p.note", {}, past),
      this.#editor
        ? [asked(first), this.#editor.element]
        : [
            first.earlier.map(([question]) => h("p.hint", {}, question)),
            h("p.question", {}, first.prompt),
            h("div.columns", { "data-count": task.answers.length }, task.answers.map(column)),
          ],
      this.#editor &&
        first.cut_off &&
        h("p.hint", {}, t("This answer was cut off. Its unfinished end is not a hallucination.")),
      this.#changes,
      this.#actions,
    ];
  }

  #drawChanges() {
    const { task } = this.#desk;
    if (!task.work || sameWork(this.#editor.work, task.work)) return fill(this.#changes);
    const spans = task.work.marks.map(({ text }) => text).join(" / ") || t("No hallucination");
    fill(
      this.#changes,
      h("span", {}, t("You have changes here that are not submitted."), " ", t("Submitted: {spans}", { spans })),
      tool(".quiet", t("Discard the changes"), null, () => this.#editor.replace(task.work)),
    );
  }

  #drawActions() {
    const { task } = this.#desk;
    if (this.#skipping) {
      this.#reason.placeholder = this.#reason.ariaLabel = t("Another reason (4), then Enter");
      const reason = (text, index) => tool("", text, `${index + 1}`, () => this.#skip(text));
      return fill(
        this.#actions,
        this.#reasons.map(reason),
        this.#reason,
        tool(".quiet", t("Cancel"), "Esc", () => this.#offerSkip(false)),
      );
    }
    fill(
      this.#actions,
      this.#verdictButtons(),
      task.state !== "done" && tool("", t("Skip"), "K", () => this.#offerSkip(true)),
      task.confidence.length > 0 &&
        tool(".quiet", t("Show confidence"), "H", () => this.#toggleConfidence(), {
          "aria-pressed": Boolean(preferences.underline),
        }),
      task.confidence.length > 0 && preferences.underline && legend(),
    );
  }

  #verdictButtons() {
    const once = (act) => (event) => event.detail < 2 && act(); // the second half of a double click would land on the next item
    const vote = ({ choice, key, label }) =>
      tool(
        typeof choice === "number" ? ".primary" : "",
        label,
        key.toUpperCase(),
        once(() => this.#vote(choice)),
      );
    if (!this.#editor) return this.#choices.map(vote);
    if (this.#editor.work.marks.length)
      return tool(
        ".primary",
        t("Submit"),
        "↵",
        once(() => this.#submit(false)),
      );
    return tool(
      ".primary",
      t("No hallucination"),
      "N",
      once(() => this.#submit(true)),
    );
  }

  #finished() {
    return h(
      "div.welcome",
      { role: "status" },
      h("h2", {}, t("Nothing is left for you in this queue")),
      emptyState(
        t("An item that someone else leaves for 30 minutes comes back."),
        isAdmin() ? [`#/label/review-${this.queueId}`, t("See the results")] : ["#/leaderboard", t("See the leaderboard")],
      ),
    );
  }
}
