// "Ask the judge" on a turn that has been voted on, and what the judge said.

import { call, poll } from "../lib/api.js";
import { button, fill, h } from "../lib/dom.js";
import { attempt } from "./notices.js";
import { letter, t, told } from "../lib/text.js";

export const kindName = (kind) =>
  ({
    pairwise: t("Which is better"),
    score: t("Score"),
    spans: t("Hallucinations"),
    heron: t("Against the reference"),
    consistency: t("Caption consistency"),
  })[kind];

export const statusName = (status) =>
  ({ refused: t("refused"), cut_off: t("cut off"), unreadable: t("unreadable"), failed: t("no reply") })[status];

export const typeName = (type) =>
  ({
    __proto__: null,
    invention: t("invention"),
    mischaracterization: t("mischaracterization"),
    OCR: t("misread text"),
    miscounting: t("miscounting"),
    other: t("other"),
  })[type] ?? type;

export const costText = ({ calls, tokens, exact }) =>
  t("{calls} calls, about {tokens} tokens.", { calls: exact ? calls : `≈ ${calls}`, tokens: tokens.toLocaleString() });

export const privacyText = ({ name, hosted }) =>
  hosted && t("Pictures, questions and answers are sent to the provider of {judge}.", { judge: name });

function finding({ kind, positions, verdict }) {
  const { winner, flipped, score, reference_score, reason, spans, dropped, consistent } = verdict;
  const side = { model_a: positions[0], model_b: positions[1] }[winner];
  const span = ({ text, type, correction }) =>
    h(
      "li",
      {},
      h("del", {}, text),
      correction && [" → ", h("ins", {}, correction)],
      " ",
      h("span.tag", {}, typeName(type)),
    );
  const outcome = {
    pairwise: () =>
      side != null ? t("{side} is better", { side: letter(side) }) : winner === "tie" ? t("Tie") : t("Both bad"),
    score: () => `${score} / 10`,
    heron: () => `${score} / ${reference_score}`,
    consistency: () => (consistent ? t("Agrees") : t("Disagrees")),
    spans: () => !spans.length && t("None found"),
  }[kind]();
  return [
    outcome && h("strong", {}, outcome),
    flipped
      ? h("p", {}, t("The verdict changed when the answers changed places, so it counts as a tie."))
      : reason && h("p", {}, reason),
    spans.length > 0 && h("ul", {}, spans.map(span)),
    dropped > 0 && h("small", {}, t("Quotes dropped because they are not in the answer: {count}", { count: dropped })),
  ];
}

function row(judgment, signed) {
  const { kind, positions, status, verdict, error } = judgment;
  const ungraded = () =>
    h("p.hint", {}, t("Ungraded: {status}", { status: statusName(status) }), error && ` · ${told(error)}`);
  return [
    h(
      "dt",
      {},
      positions.map((p) => h("span.letter", {}, letter(p))),
      kindName(kind),
    ),
    h("dd", {}, verdict ? finding(judgment) : ungraded(), signed && h("small", {}, judgment.judge)),
  ];
}

export function judgmentCard(judgments) {
  const order = (a, b) =>
    b.positions.length - a.positions.length || a.positions[0] - b.positions[0] || a.kind.localeCompare(b.kind);
  const judges = [...new Set(judgments.map(({ judge }) => judge))];
  const hasRival = ({ kind, judge }) => judgments.some((other) => other.kind === kind && other.judge !== judge);
  return h(
    "div.card",
    {},
    h("dl", {}, judgments.toSorted(order).map((each) => row(each, hasRival(each)))),
    h("small", {}, t("Judged by a model: {judges}", { judges: judges.join(", ") })),
  );
}

export function verdicts(battle_id) {
  const element = h("div.verdicts");

  function draw({ offer, run, judgments }) {
    const running = run && !run.ended;
    const ask = ({ currentTarget }) =>
      attempt(async () => {
        currentTarget.disabled = true;
        await call("ask_judge", { battle_id }).finally(follow);
      });
    const hint = offer.problem ? told(offer.problem) : [costText(offer.estimate), " ", privacyText(offer)];
    fill(
      element,
      judgments.length > 0 && judgmentCard(judgments),
      offer.notice && h("p.hint", {}, told(offer.notice)),
      run?.error && h("p.problem", {}, told(run.error)),
      running && h("p.working", { role: "status" }, t("The judge is looking…")),
      running && run.delay && h("p.note", {}, told(run.delay)),
      !running &&
        offer.estimate.judgments > 0 &&
        h(
          "div.row",
          {},
          button("", judgments.length ? t("Ask the judge again") : t("Ask the judge"), ask, {
            disabled: Boolean(offer.problem),
          }),
          h("span.hint", {}, hint),
        ),
    );
    return running;
  }

  async function follow() {
    let state = await call("battle_verdicts", { battle_id });
    while (draw(state) && element.isConnected) state = await poll("battle_verdicts", { battle_id }, 500);
  }

  follow().catch((error) => fill(element, h("p.problem", {}, error.message)));
  return element;
}
