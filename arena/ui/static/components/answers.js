// Answers in columns: stored ones, and those still being written.

import { answerText, parsed, reasoningFold } from "./answer_text.js";
import { mayVerify } from "../lib/api.js";
import { button, fill, h, kbd } from "../lib/dom.js";
import { modelName, partText } from "./model_names.js";
import { systemNote } from "./system_prompt.js";
import { letter, percent, t, told } from "../lib/text.js";

// Each level has an underline of its own, so colour is not the only signal.
export const LEVELS = [0.3, 0.6, 0.85];

export const stageText = ({ stage, fraction, what }) =>
  (what ? told(what) : {
    queued: t("Waiting for its turn…"),
    downloading: t("Downloading the model…"),
    installing: t("Installing the model's requirements…"),
    loading: t("Loading the model…"),
    reading: t("Reading…"),
    writing: t("Writing…"),
  }[stage]) + (fraction ? ` ${percent(fraction)}` : "");

export const waitText = ({ progress, place_in_queue: place }) =>
  place ? t("Number {place} in the queue…", { place }) : stageText(progress);

export const stopText = (reason) =>
  ({ length: t("Cut off at the token limit"), stopped: t("Stopped"), refused: t("Refused to answer") })[reason];

function heading(position, name, chosen = false) {
  return h(
    "header",
    {},
    h("span.letter", {}, letter(position)),
    modelName(name ?? t("Model {number}", { number: letter(position) })),
    chosen && h("span.tag.chosen", {}, `✓ ${t("Your pick")}`),
  );
}

const failure = (error) =>
  h(
    "p.problem",
    {},
    error ? told(error) : t("This model could not answer. The reason would name it, so it is shown with the names."),
  );

export function shadedWord({ text, probability }) {
  if (probability == null) return text;
  const level = LEVELS.findIndex((limit) => probability < limit);
  return h(`span.word.level-${level}`, { title: percent(probability) }, text);
}

function shadedHtml(html) {
  const formatted = parsed(html);
  for (const word of formatted.querySelectorAll("[data-probability]"))
    word.replaceWith(shadedWord({ text: word.textContent, probability: Number(word.dataset.probability) }));
  return formatted;
}

const markedPiece = ({ text, attributes }) =>
  attributes ? h("data-dispute" in attributes ? "mark" : "span", attributes, text) : text;

export const warningNote = (warning) => warning && h("p.note", {}, told(warning));

export function legend() {
  const sample = (limit, level) => h(`span.word.level-${level}`, {}, `< ${percent(limit)}`);
  return h("span.legend", {}, LEVELS.map(sample));
}

function facts({ model, usage, decoding }) {
  const seconds = (value) => t("{seconds} s", { seconds: value.toFixed(1) });
  const summary = [
    usage.output_tokens != null && t("{count} tokens", { count: usage.output_tokens }),
    usage.seconds != null && seconds(usage.seconds),
  ];
  const rows = [
    [t("Source"), model.source],
    [t("Quantization"), partText(":", model.quantization)],
    [t("Base of the adapter"), model.base],
    [t("Revision"), model.revision],
    [t("Method"), model.method],
    [t("Ran on"), usage.runtime],
    [t("Picture detail"), partText("@", model.detail)],
    [t("Cap on picture tokens"), model.picture_tokens],
    [t("First token"), usage.first_token_seconds != null && seconds(usage.first_token_seconds)],
    [t("Token limit"), decoding?.max_tokens],
    [t("Temperature"), decoding?.temperature.toString()],
    [t("Seed"), decoding?.seed.toString()],
  ].filter(([, value]) => value);
  return h(
    "details.facts",
    {},
    h("summary", {}, summary.filter(Boolean).join(" · ") || t("Details")),
    h(
      "dl",
      {},
      rows.map(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]),
    ),
  );
}

function storedAnswer({ position, text, html, stop_reason, error, details }, ballot, shade, marked) {
  const name = details?.name;
  const chosen = ballot?.choice === position;
  const failed = stop_reason === "failed";
  const notes = [
    stopText(stop_reason),
    failed && text && t("Failed before it finished"),
    !text && stop_reason === "finished" && t("The answer is empty"),
    shade && text && details && !details.pieces && t("This model gives no probabilities"),
  ];
  const verifyLink =
    mayVerify() &&
    details?.has_picture &&
    text &&
    !failed &&
    h("a.link", { href: `#/verify/answer-${details.answer_id}` }, t("Check this answer"));
  const marks = marked?.[details?.answer_id];
  const shown =
    shade && details?.pieces
      ? [details.pieces.map(shadedWord), shadedHtml(details.shaded_html)]
      : marks && [marks.pieces.map(markedPiece), parsed(marks.html)];
  return h(
    `article.answer${chosen ? ".chosen" : ""}${failed || (!text && stop_reason === "stopped") ? ".failed" : ""}`,
    { "data-answer": text && !failed ? details?.answer_id : null },
    heading(position, name, chosen),
    systemNote(details?.model.system),
    failed && failure(error ?? details?.error),
    warningNote(details?.warning),
    details?.reasoning && reasoningFold(details.reasoning).element,
    (text || !failed) && answerText().show(...(shown ?? [[text], parsed(html)])),
    h(
      "footer",
      {},
      notes.filter(Boolean).map((note) => h("span.tag", {}, note)),
      details && !failed && facts(details),
      verifyLink,
    ),
  );
}

function turn(prompt, columns) {
  return h("div.turn", {}, h("p.question", {}, prompt), h("div.columns", { "data-count": columns.length }, columns));
}

/** `marked` has the answers as a check marks them, by id. */
export const storedTurn = ({ prompt, answers, ballot }, shade, marked) =>
  turn(
    prompt,
    answers.map((answer) => storedAnswer(answer, ballot, shade, marked)),
  );

/** A turn that is updated in place, so that a selection or a spinner is not reset ten times a second. */
export function liveTurn(first, goOn) {
  const parts = first.columns.map(({ position, model }) => {
    const [text, reasoning, status] = [answerText(), reasoningFold(), h("footer", { role: "status" })];
    const article = h("article.answer.live", {}, heading(position, model), reasoning.element, text.element, status);
    return { text, reasoning, status, article };
  });
  const offer = h(
    "div.note.row.silence",
    { role: "status" },
    t("A model has written nothing for a while. It may only be slow, or still loading."),
    button("", [t("Go on without it"), kbd("G")], goOn),
  );

  function update(round) {
    round.columns.forEach(({ text, html, reasoning, progress, failed, error, warning }, index) => {
      const part = parts[index];
      if (part.written !== text) part.text.show([text], parsed(html));
      part.written = text;
      part.reasoning.show(reasoning);
      part.article.classList.toggle("failed", failed);
      const working = round.place_in_queue
        ? t("Number {place} in the queue…", { place: round.place_in_queue })
        : progress && !round.ended && (reasoning && !text ? t("Reasoning…") : stageText(progress));
      const status = failed ? failure(error) : working ? h("span.working", {}, working) : warningNote(warning);
      if (part.status.textContent !== (status?.textContent ?? "")) fill(part.status, status);
    });
    if (!round.may_go_on || round.ended) offer.remove();
    else if (!offer.parentNode) element.append(offer);
  }

  const element = turn(
    first.prompt,
    parts.map(({ article }) => article),
  );
  update(first);
  return { element, update };
}
