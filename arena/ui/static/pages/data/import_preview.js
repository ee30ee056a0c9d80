// A file's first rows, and the role that each column plays.

import { setNotes } from "../../components/set_notes.js";
import { h, selectField } from "../../lib/dom.js";
import { t, told } from "../../lib/text.js";

/** @import { PreviewView, RowView } from "../../lib/records.js" */

/** In place of a column's name: whatever the role has if the user says nothing. */
export const USUAL = "\n";

/** @param {string} role */
const roleName = (role) =>
  ({
    picture: t("Picture"),
    question: t("Question"),
    answer: t("Correct answer"),
    choices: t("Choices"),
    id: "ID",
    category: t("Category"),
    hint: t("Hint before the question"),
    context: t("Context for the judge"),
    page: t("Page of a PDF"),
    response: t("The model's answer"),
    model: t("Model"),
    reasoning: t("Reasoning"),
    stop_reason: t("Why it stopped"),
    error: t("Error"),
    time: t("Date and time"),
    model_a: t("Model {side}", { side: "A" }),
    model_b: t("Model {side}", { side: "B" }),
    response_a: t("Answer {side}", { side: "A" }),
    response_b: t("Answer {side}", { side: "B" }),
    conversation_a: t("Conversation {side}", { side: "A" }),
    conversation_b: t("Conversation {side}", { side: "B" }),
    winner: t("Winner"),
    voter: t("Voter"),
    reason: t("Reason for the vote"),
    blind: t("Blind"),
    spans: t("Spans"),
  })[role] ?? role;

/** @param {PreviewView} preview */
const unchosen = ({ required, roles }) => required.filter((role) => !roles[role]);

/** @param {PreviewView} preview */
export const isReady = (preview) => !preview.problem && unchosen(preview).length === 0;

/**
 * @param {PreviewView} preview
 * @param {(role: string, column: string) => void} onchange
 */
export function roleFields({ roles, required, columns, choices, by_letter }, onchange) {
  const fields = Object.entries(roles).map(([role, column]) => {
    const spread = role === "choices" && choices.length > 0;
    const needed = required.includes(role);
    const options = [
      ...(needed && column ? [] : [["", needed ? t("Choose…") : "–"]]),
      ...(spread ? [[USUAL, choices.join(", ")]] : []),
      ...columns.map((name) => [name, name]),
    ];
    const change = (/** @type {string} */ name) => onchange(role, name);
    const field = selectField(roleName(role), options, spread && by_letter ? USUAL : column, change);
    field.classList.toggle("wanted", needed && !column);
    return field;
  });
  return h("div.fields.roles", {}, fields);
}

/** @param {PreviewView} preview */
export function firstRows({ columns, roles, choices, by_letter, rows }) {
  /** @param {string} column */
  const heading = (column) => {
    const played = Object.keys(roles).filter((role) => roles[role] === column);
    if (by_letter && choices.includes(column)) played.push("choices");
    const tags = played.map((role) => h("span.tag.chosen", {}, roleName(role)));
    const idle = Object.keys(roles).length > 0 && tags.length === 0 && h("span.tag", {}, t("No role"));
    return h("th", { scope: "col" }, h("code", {}, column), tags, idle);
  };
  const pictured = rows.some(({ picture, problem }) => picture || problem);
  /** @param {RowView} row */
  const line = ({ cells, picture, problem }) =>
    h(
      "tr",
      {},
      pictured &&
        h("td", {}, picture && h("img", { src: picture, alt: "" }), problem && h("p.problem", {}, told(problem))),
      columns.map((column) => h("td", {}, h("div", {}, Object.hasOwn(cells, column) && cells[column]))),
    );
  return h(
    "div.table.first-rows",
    { tabindex: 0, role: "region", "aria-label": t("The first rows") },
    h(
      "table",
      {},
      h("thead", {}, h("tr", {}, pictured && h("td"), columns.map(heading))),
      h("tbody", {}, rows.map(line)),
    ),
  );
}

/** @param {PreviewView} preview */
export function findings(preview) {
  const lacking = unchosen(preview).map(roleName).join(", ");
  if (lacking) return h("p.problem", {}, t("Choose a column for {role}.", { role: lacking }));
  if (preview.problem) return h("p.problem", {}, told(preview.problem));
  return (
    preview.findings && [
      h("p", {}, t("Items in the set: {count}", { count: preview.findings.items })),
      setNotes(preview.findings).map((/** @type {string} */ note) => h("p.note", {}, note)),
    ]
  );
}
