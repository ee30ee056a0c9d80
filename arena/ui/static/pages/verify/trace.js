// One model's verification or consistency probe, step by step.

import { shadedWord, waitText } from "../../components/answers.js";
import { isAdmin, mayVerify } from "../../lib/api.js";
import { ballotForm, ballotReceipt } from "../../components/ballot.js";
import { judged } from "../../components/judged.js";
import { modelName } from "../../components/model_names.js";
import { doubtSteps, LONGEST_OPEN_LIST, markedChanges, step, verdictText, writerName } from "./claims.js";
import { h } from "../../lib/dom.js";
import { modeName } from "../../components/method.js";
import { letter, percent, t, told } from "../../lib/text.js";

const formName = (form) =>
  ({ yes_no: t("Yes or no"), choice: t("Choice"), short: t("Short answer"), caption: t("Caption") })[form];

export const caption = (pieces) =>
  h(
    "div.text",
    {},
    pieces.map((piece) => h("span", { "data-claim": piece.claim_probability }, shadedWord(piece))),
  );

/** Marks the triggers for a threshold, without asking the server. */
export function remark(root, threshold) {
  for (const element of root.querySelectorAll("[data-claim]")) {
    element.classList.toggle("trigger", Number(element.dataset.claim) < threshold);
  }
}

function findingRow({ phrase, probability, question, verdict, probes }) {
  const yes = probes[0]?.agreement;
  const summary = [
    h(`span.verdict.${verdict ?? "unasked"}`, {}, verdictText(verdict)),
    h("span", {}, question),
    h(
      "small",
      {},
      `“${phrase}” · `,
      t("written at {percent}", { percent: percent(probability) }),
      yes != null && ` · ${t("yes {percent}", { percent: percent(yes) })}`,
    ),
  ];
  const probe = ({ prompt, reply, agreement }) =>
    h(
      "p.exchange",
      {},
      prompt,
      h(
        "strong",
        {},
        `→ ${reply}`,
        agreement != null && ` · ${t("affirms it: {percent}", { percent: percent(agreement) })}`,
      ),
    );
  if (!verdict) return h("div.finding.unasked", { "data-claim": probability }, summary);
  return h("details", {}, h("summary.finding", {}, summary), probes.map(probe));
}

function findingList(findings) {
  const rank = (finding) => ["refuted", "unsure", "unreadable", "supported", null].indexOf(finding.verdict);
  const sorted = findings.toSorted((a, b) => rank(a) - rank(b) || a.probability - b.probability);
  // A long caption has dozens of claims; those that held up, or were not asked about, are folded away.
  const asked = sorted.filter((finding) => finding.verdict);
  const folds =
    sorted.length <= LONGEST_OPEN_LIST || !asked.length ? [] : asked.length > 1 ? ["supported", null] : [null];
  const fold = (verdict) => {
    const own = sorted.filter((finding) => finding.verdict === verdict);
    return (
      own.length > 0 &&
      h("details.fold", {}, h("summary", {}, `${verdictText(verdict)}: ${own.length}`), own.map(findingRow))
    );
  };
  return [
    h("div", {}, sorted.filter((finding) => !folds.includes(finding.verdict)).map(findingRow)),
    folds.map(fold),
  ];
}

function rewrite({ rewrite_prompt, changes, survivors, unchecked }) {
  const same = changes.every(({ kind }) => kind === "kept");
  return [
    same ? h("p.hint", {}, t("The rewrite is the same, word for word.")) : markedChanges(changes),
    survivors.length > 0 &&
      h("p.problem", {}, t("Refuted, but still there: {phrases}", { phrases: survivors.join(", ") })),
    unchecked.length > 0 && h("p.note", {}, t("New and unchecked: {phrases}", { phrases: unchecked.join(", ") })),
    h("details", {}, h("summary", {}, t("The prompt that was sent")), h("p.exchange", {}, rewrite_prompt)),
  ];
}

function pass(made, index) {
  const { pieces, claims, cut_off } = made;
  const cut = cut_off && h("small", {}, t("Cut off at the token limit"));
  return [
    pieces.length > 0 && step(index ? t("Round {number}", { number: index + 1 }) : t("Caption"), caption(pieces), cut),
    claims.length > 0 && step(t("Questions"), findingList(claims)),
    made.changes && step(t("Rewrite"), rewrite(made)),
  ];
}

function vote({ turns: [turn], hidden }, captionId, cast) {
  const side = ({ position, text, details }) => {
    const name = details && (details.answer_id === captionId ? t("Before") : t("After"));
    return h("div.side", {}, h("header", {}, h("span.letter", {}, letter(position)), name), h("div.text", {}, text));
  };
  const reason = h("input.reason", { maxlength: 2000 });
  const form = turn.ballot
    ? ballotReceipt(turn)
    : ballotForm(turn, reason, (choice) => cast(turn, choice, reason.value));
  const content = [turn.answers.map(side), form];
  if (hidden || turn.ballot) return step(t("Which caption is better?"), content);
  return h(
    "details.step",
    {},
    h("summary", {}, t("Vote on before and after (not blind, since you have seen the steps)")),
    content,
  );
}

function check({ result, vote: offered, caption_id, mode, threshold }, cast) {
  const ballot = offered && vote(offered, caption_id, cast);
  if (!result) return ballot;
  const facts = [
    modeName(mode),
    result.by_triggers && `${t("Trigger below")} ${percent(threshold)}`,
    result.verifier && `${t("Checked by")} ${result.verifier}`,
    t("{seconds} s", { seconds: result.seconds.toFixed(1) }),
  ];
  const passes = result.passes.length ? result.passes : [{ pieces: result.shaded, claims: [], cut_off: result.cut_off }];
  const blindFirst = offered?.mode === "blind";
  return [
    h("small", {}, facts.filter(Boolean).join(" · ")),
    blindFirst && ballot,
    h(result.outcome === "failed" ? "p.problem" : "p.outcome", { role: "status" }, told(result.message)),
    result.by_triggers ? passes.map(pass) : doubtSteps(result, threshold),
    !blindFirst && ballot,
    isAdmin() && judged([caption_id]),
    mayVerify() &&
      result.refined_id !== caption_id &&
      h("a.link", { href: `#/verify/answer-${result.refined_id}` }, t("Check the rewrite")),
  ];
}

function probe({ understood_as, stances, contradictions }) {
  const mark = (affirms) =>
    affirms == null
      ? h("span.verdict.unasked", {}, `– ${t("Does not say")}`)
      : h(
          `span.verdict.${affirms ? "supported" : "refuted"}`,
          {},
          affirms ? `✓ ${t("Agrees")}` : `✕ ${t("Disagrees")}`,
        );
  const row = ({ form, prompt, text, error, affirms }) =>
    step(
      [formName(form), mark(affirms)],
      error ? h("p.problem", {}, told(error)) : h("p.exchange", {}, prompt, h("strong", {}, `→ ${text}`)),
    );
  const pairs = contradictions.map((pair) => pair.map(formName).join(" ≠ ")).join(", ");
  const said = stances.filter(({ affirms }) => affirms != null).map(({ form }) => form);
  return [
    h("small", {}, t("Asked about: {fact}", { fact: understood_as })),
    pairs
      ? h("p.problem", { role: "status" }, t("It contradicts itself: {pairs}", { pairs }))
      : h(
          "p.outcome",
          { role: "status" },
          said.length === stances.length
            ? t("Its answers agree with each other.")
            : said.length > 1
              ? t("These answers agree: {forms}. The rest do not say.", { forms: said.map(formName).join(", ") })
              : t("Too few answers could be read to compare them."),
        ),
    stances.map(row),
  ];
}

function working({ step: current, progress, place_in_queue, text }) {
  const steps = {
    captioning: t("Writing the caption…"),
    checking: t("Asking the questions…"),
    rewriting: t("Rewriting…"),
  };
  const waiting = place_in_queue || progress.stage !== "reading";
  const status = waiting ? waitText({ progress, place_in_queue }) : steps[current];
  return [h("div.text", {}, text), h("span.working", {}, status)];
}

/** `cast(turn, choice, reason)` records a vote. */
export function resultColumn(result, cast) {
  return h(
    "article.answer.trace",
    { "data-answer": result.check?.result && result.check.caption_id },
    h("header", {}, modelName(writerName(result.model))),
    result.working && working(result.working),
    result.error && h("p.problem", {}, told(result.error)),
    result.check && check(result.check, cast),
    result.probe && probe(result.probe),
  );
}
