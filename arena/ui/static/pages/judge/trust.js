// The trust report: each judge against people, beside people against people.

import { modelName } from "../../components/model_names.js";
import { h } from "../../lib/dom.js";
import { emptyState, getVotes } from "../../components/empty.js";
import { coefficient, difference, figure, share, table } from "../../components/figures.js";
import { letter, t } from "../../lib/text.js";
import { kindName, statusName } from "../../components/verdicts.js";

/** Columns are `{ agreement, beyondChance, leanings }`. */
function measures(headings, columns) {
  const rows = [
    [t("Agreement"), (column) => figure(column.agreement)],
    [t("Beyond chance (kappa, alpha)"), (column) => figure(column.beyondChance, coefficient)],
    [t("Ties"), (column) => figure(column.leanings.ties)],
    [t("The left answer wins"), (column) => figure(column.leanings.first)],
    [t("The longer answer wins"), (column) => figure(column.leanings.longer)],
  ];
  return table(
    ["", ...headings],
    rows.map(([name, cell]) => [name, ...columns.map(cell)]),
  );
}

const amongPeople = ({ agreement, alpha, leanings }) => ({ agreement, beyondChance: alpha, leanings });

const coverage = ({ votes, items, shared_items }) =>
  h(
    "small",
    {},
    t("{votes} votes by people on {items} pairs, {shared} of them with several votes.", {
      votes,
      items,
      shared: shared_items,
    }),
  );

function disagreement({ comparison_id, title, positions, people, judge }) {
  const labels = [...positions.map(letter), t("Tie")];
  const votes = labels
    .map((label, index) => people[index] && `${label} × ${people[index]}`)
    .filter(Boolean)
    .join(", ");
  return h(
    "li",
    {},
    comparison_id ? h("a.link", { href: `#/compare/${comparison_id}` }, title) : title,
    h("small", {}, t("People: {votes}. Judge: {verdict}.", { votes, verdict: labels[judge] })),
  );
}

function judgeCard({ judge, match, kappa, confusion, leanings, people, disagreements }) {
  const labels = ["A", "B", t("Tie")];
  const columns = [{ agreement: match, beyondChance: kappa, leanings }, amongPeople(people)];
  return h(
    "section.card",
    {},
    h("div", {}, modelName(judge)),
    coverage(people),
    h(
      "div.tables",
      {},
      measures([t("Judge and people"), t("People and people")], columns),
      table(
        [t("Judge ↓ People →"), ...labels],
        confusion.map((counts, index) => [labels[index], ...counts]),
      ),
    ),
    disagreements.length > 0 &&
      h(
        "details",
        {},
        h("summary", {}, t("Clearest disagreements ({count})", { count: disagreements.length })),
        h("ol", {}, disagreements.map(disagreement)),
      ),
  );
}

function rivalryCard({ judges, items, matches, difference: gap }) {
  const rows = [
    ...judges.map((judge, index) => [judge, figure(matches[index])]),
    [t("Difference"), difference(gap)],
  ];
  return h(
    "section.card",
    {},
    h("h3", {}, t("Two judges on the same {count} pairs", { count: items })),
    table(["", t("Agreement with people")], rows),
  );
}

function conductRow(each) {
  const ungraded = Object.entries(each.ungraded).map(([status, count]) => `${statusName(status)} ${count}`);
  const notes = [
    each.flip_rate != null && t("{share} flip with the order", { share: share(each.flip_rate) }),
    each.shown_first_rate != null &&
      t("picks the one shown first in {share}", { share: share(each.shown_first_rate) }),
    each.dropped_quotes > 0 &&
      t("Quotes dropped because they are not in the answer: {count}", { count: each.dropped_quotes }),
    each.changed_rate != null &&
      t("{share} of {count} change on repeating", { share: share(each.changed_rate), count: each.repeated }),
    each.score_deviation != null && t("scores vary by {deviation}", { deviation: each.score_deviation.toFixed(2) }),
  ];
  return [modelName(each.judge), kindName(each.kind), each.graded, ungraded.join(", ") || 0, notes.filter(Boolean).join(" · ")];
}

export function trustReport({ votes: people, left_out, judges, rivalries, conduct }) {
  const headings = [t("Judge"), t("Kind"), t("Graded"), t("Ungraded"), t("Details")];
  return [
    !judges.length &&
      (people.votes
        ? h("p.note", {}, t("The judge has not judged the pairs that people voted on. Start it above."))
        : emptyState(t("A judge is measured against people's votes, and there are none yet."), getVotes(), [
            "#/import/votes",
            t("Import votes"),
          ])),
    left_out > 0 && h("small", {}, t("Named or flagged votes left out: {count}", { count: left_out })),
    judges.map(judgeCard),
    rivalries.map(rivalryCard),
    people.votes > 0 &&
      !judges.some((judge) => judge.people.votes === people.votes) &&
      h(
        "section.card",
        {},
        h("h3", {}, t("People and people")),
        coverage(people),
        measures([""], [amongPeople(people)]),
      ),
    conduct.length > 0 &&
      h("section.card", {}, h("h3", {}, t("How the judges behave")), table(headings, conduct.map(conductRow))),
    people.votes > 0 &&
      h(
        "small",
        {},
        t(
          "Brackets are 95% intervals, given from ten pictures on. A battle without a picture counts as one. A dash means that the votes cannot tell. “Both bad” counts as a tie.",
        ),
      ),
  ];
}
