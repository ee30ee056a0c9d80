// Everyone's spans over one text, and the lead's final labels, which start as the majority's.

import { call, myName } from "../../lib/api.js";
import { asked, keysFold, pictureOrNone, zoomKeys } from "./desk.js";
import { fill, h, showAddress } from "../../lib/dom.js";
import { Editor, tool } from "./editor.js";
import { laneColour } from "../../components/marked.js";
import { attempt } from "../../components/notices.js";
import { prefer, preferences } from "../../lib/preferences.js";
import { Regions } from "./regions.js";
import { Settling } from "./settling.js";
import { t } from "../../lib/text.js";

export class Adjudication {
  element = h("div.desk");
  #editor;
  #regions;
  #unsavedKey; // an unsaved ruling stays in this browser
  #version; // of the labels on the screen
  #settling = new Settling(this.element);
  #status = h("small", { role: "status" });

  constructor(queueId) {
    this.id = queueId;
  }

  shortcuts = () =>
    this.#editor && !this.element.inert
      ? {
          ...this.#editor.shortcuts(),
          ...this.#regions?.shortcuts(),
          ...zoomKeys(this.element),
          enter: () => this.#save(),
        }
      : {};

  async open(position) {
    this.review ??= await call("review", { queue_id: this.id });
    const found = await call("open_case", { queue_id: this.id, position });
    const { picture, answer, opinions, work, settled, ruled_in, outdated } = found;
    if (!this.element.isConnected) return; // the person has moved on meanwhile
    const { queue, types } = this.review.view;
    this.position = position;
    this.#version = found.version;
    showAddress(`#/label/review-${this.id}.${position}`, false);
    this.#unsavedKey = `ruling/${myName()}/${this.id}/${position}`;
    const unsaved = preferences[this.#unsavedKey];
    const lanes = opinions.map((each) => each.work.marks);
    this.#editor = new Editor({
      place: { queue_id: this.id, position },
      text: answer.text,
      types,
      work: unsaved ?? work,
      lanes,
      onchange: (changed) => {
        this.#settling.end();
        this.#keep(changed);
      },
    });
    const boxes = opinions.flatMap(({ name, work: { marks } }, lane) =>
      marks.filter(({ box }) => box).map(({ box, text }) => ({ box, label: `${name}: ${text}`, colour: laneColour(lane) })),
    );
    this.#regions = picture && new Regions(picture);
    this.#regions?.attach(this.#editor, { opinions: boxes });
    this.#keep(unsaved);
    if (!settled && this.#editor.work.marks.some(({ label }) => !label))
      this.#editor.say(t("No type has a majority where you see “?”. Click that span, and press a type's number."));
    const take = (mark) =>
      tool(
        ".chip",
        [
          mark.text,
          mark.box && h("small", {}, `▣ ${t("with a box")}`),
          mark.label && h("small", {}, this.#editor.nameOf(mark.label)),
          mark.correction != null && `→ ${mark.correction || t("(delete this text)")}`,
          mark.note && h("small", {}, `(${mark.note})`),
        ],
        null,
        () => this.#editor.accept(mark),
      );
    const opinion = ({ name, work: { marks, score }, after_ruling, queue: elsewhere }, lane) =>
      h(
        "div.opinion",
        { style: `border-color: ${laneColour(lane)}` },
        h(
          "small",
          {},
          name,
          score && ` · ${score} / 10`,
          elsewhere && ` · ${t("in the queue {name}", { name: elsewhere })}`,
          after_ruling && [" ", h("span.tag.flag", {}, t("Changed since the ruling"))],
        ),
        h("div.chips", {}, marks.length ? marks.map(take) : h("span.hint", {}, t("No hallucination"))),
      );
    fill(
      this.element,
      h(
        "div.row.desk-bar",
        {},
        h("a.link", { href: `#/label/review-${this.id}` }, `← ${t("Review")}`),
        h("h2", {}, queue.name),
        settled && !outdated && h("span.tag.chosen", {}, `✓ ${t("Ruled on")}`),
        ruled_in && h("small", {}, t("in the queue {name}", { name: ruled_in })),
      ),
      h(
        "div.picker.evidence",
        {},
        this.#regions?.element ?? pictureOrNone(picture),
        h(
          "div.opinions",
          {},
          h("p.hint", {}, t("The lines under the text are these annotators', in this order. Click a span to take it.")),
          opinions.map(opinion),
        ),
        keysFold(),
      ),
      h(
        "section.talk",
        {},
        outdated && h("p.note", {}, t("Labels have changed since this ruling. Save it again to confirm it.")),
        asked(answer),
        this.#editor.element,
        h(
          "div.actions",
          {},
          tool(".primary", t("Save as final"), "↵", (event) => event.detail < 2 && this.#save()),
          settled && !ruled_in && tool("", t("Withdraw the ruling"), null, () => this.#withdraw()),
          this.#status,
        ),
      ),
    );
    scrollTo({ top: 0 });
    this.#settling.begin(); // Enter may have been what led here
  }

  #keep(work) {
    prefer({ [this.#unsavedKey]: structuredClone(work) });
    fill(this.#status, work && t("You have changes here that are not submitted."));
  }

  async #send(action, args, then) {
    const place = { queue_id: this.id, position: this.position };
    this.element.inert = true;
    await attempt(async () => {
      try {
        await call(action, { ...place, ...args, seen: this.#version });
      } catch (error) {
        const now = await call("open_case", place).catch(() => null);
        if (now && now.version !== this.#version) await this.open(this.position);
        throw error;
      }
      this.#keep(undefined);
      if (this.element.isConnected) await then();
    });
    this.element.inert = false;
  }

  #save() {
    if (this.#settling.active) return;
    return this.#send("rule", { work: this.#editor.work }, async () => {
      const { disputes } = this.review;
      const next = disputes
        .slice(disputes.findIndex(({ position }) => position === this.position) + 1)
        .find(({ dispute }) => !dispute.settled || dispute.outdated);
      if (next) await this.open(next.position);
      else location.hash = `#/label/review-${this.id}`;
    });
  }

  #withdraw() {
    const ruling = this.#editor.work;
    return this.#send("withdraw_ruling", {}, async () => {
      await this.open(this.position);
      const majority = this.#editor.work;
      this.#editor.replace(ruling); // only so that it can be returned to
      this.#editor.replace(majority);
      this.#keep(undefined);
      this.#settling.begin();
      fill(this.#status, t("The ruling is withdrawn. U brings its spans back."));
    });
  }
}
