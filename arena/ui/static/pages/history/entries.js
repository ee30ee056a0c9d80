// One item in the browser's list or grid.

import { share } from "../../components/figures.js";
import { modeName } from "../../components/method.js";
import { categoryName, selectionName } from "../../components/sets.js";
import { starControls } from "../../components/star.js";
import { thumbnail } from "../../components/viewer.js";
import { h } from "../../lib/dom.js";
import { t, when } from "../../lib/text.js";
import { writerName } from "../verify/claims.js";

/** @import { CheckLink, HistoryEntry, RunFacts } from "../../lib/records.js" */

/** @type {(style: string, text: string) => HTMLElement} */
const tag = (style, text) => h(`span.tag${style}`, {}, text);

/**
 * How an answer ended or scored, or null if there is nothing to say.
 * @param {string | undefined} stopReason
 * @param {Pick<RunFacts, "score" | "unreadable"> | null} scored
 */
export function outcomeTag(stopReason, scored) {
  // A model that ran out of tokens while reasoning has a score.
  if (stopReason === "failed" && scored?.score == null) return tag(".flag", `⚠ ${t("Failed")}`);
  if (stopReason === "refused") return tag(".flag", `⊘ ${t("Refused")}`);
  if (scored?.score == null) return null;
  if (scored.unreadable) return tag(".flag", `? ${t("Unreadable")}`);
  if (scored.score === 1) return tag(".chosen", `✓ ${t("Correct")}`);
  return scored.score === 0 ? tag(".flag", `✗ ${t("Wrong")}`) : tag("", share(scored.score));
}

/** @param {HistoryEntry} entry */
function outcome({ vote, models, answer, run, contradicts }) {
  if (contradicts) return tag(".flag", `≠ ${t("Contradicts itself")}`);
  if (!vote) return models ? outcomeTag(answer?.stop_reason, run) : tag("", t("Not voted yet"));
  if (vote.choice == null || !models) return tag("", vote.votable ? t("Not voted yet") : t("Nothing to vote on"));
  const noWinner = { tie: t("Tie"), both_bad: models.length > 2 ? t("All bad") : t("Both bad") };
  return tag(".chosen", `✓ ${typeof vote.choice === "number" ? models[vote.choice] : noWinner[vote.choice]}`);
}

/** @type {(entry: HistoryEntry, sort: string, inRun: boolean) => unknown[]} */
function facts({ kind, created_at, models, answer, vote, run, checks }, sort, inRun) {
  const kinds = { check: t("Caption check"), probe: t("Consistency probe"), import: t("Imported") };
  const measured = [
    answer &&
      sort.startsWith("doubt") &&
      answer.doubt != null &&
      t("Mean surprisal {value}", { value: answer.doubt.toFixed(2) }),
    answer && ["longest", "shortest"].includes(sort) && t("Characters: {count}", { count: answer.length }),
  ];
  const item = [run?.category && categoryName(run.category), run?.item_id];
  if (inRun) return [...measured, ...item];
  return [
    ...measured,
    models?.map(writerName).join(" / "),
    vote ? (vote.mode === "blind" ? t("Blind") : t("Named")) : Object.entries(kinds).find(([k]) => k === kind)?.[1],
    vote && vote.turns > 1 && t("{count} questions", { count: vote.turns }),
    kind === "check" && checks.length === 1 && modeName(checks[0].mode),
    run && (run.run_name || selectionName({ name: run.set, limit: null })),
    item[0],
    when(created_at),
  ];
}

/** @param {HistoryEntry["question"]} excerpt The match is in the middle. */
const marked = ([before, match, after]) => [before, match && h("mark", {}, match), after];

/**
 * The page of its own that an item has, or null.
 * @param {HistoryEntry} entry
 */
export function pageOf({ kind, id, checks }) {
  if (kind === "comparison") return `#/compare/${id}`;
  if (kind === "probe") return `#/verify/${id}`;
  return kind === "check" && checks.length > 0 ? `#/verify/${checks[0].id}` : null;
}

/** @param {CheckLink} check */
export const checkLink = ({ id, mode, created_at }) =>
  h("a.link", { href: `#/verify/${id}` }, `${modeName(mode)} · ${when(created_at)}`);

/**
 * @param {HistoryEntry} entry
 * @param {{ href?: string, sort?: string, inRun?: boolean }} [shown] `href` is for one without a page of its own.
 */
export function listedEntry(entry, { href, sort = "", inRun = false } = {}) {
  const { kind, id, picture_id, question, text, checks, disputes } = entry;
  const conflicts = disputes.map((phrases) => phrases.join(" ≠ ")).join(" · ");
  const starredAs = kind === "comparison" || kind === "probe" ? kind : "answer";
  const star = starControls({ kind: starredAs, id }, entry.star, ["listed note", id]);
  const about = h(
    "div",
    {},
    question.some(Boolean) && h("strong", {}, marked(question)),
    text && h("span.said", {}, marked(text)),
    conflicts && h("span.said.conflicts", {}, t("They disagree: {conflicts}", { conflicts })),
    h("small", {}, facts(entry, sort, inRun).filter(Boolean).join(" · ")),
  );
  return h(
    "div.listed",
    { role: "listitem", "data-id": id },
    h("a.entry", { href: pageOf(entry) ?? href }, thumbnail(picture_id), about, outcome(entry)),
    star.buttons,
    kind === "check" && checks.length > 1 && h("div.row.checks", {}, checks.map(checkLink)),
    star.note,
  );
}
