// An annotator's own items in a queue, each a way back to the desk.

import { table } from "../../components/figures.js";
import { attempt } from "../../components/notices.js";
import { call, latestOnly } from "../../lib/api.js";
import { button, fill, h } from "../../lib/dom.js";
import { draftsSent } from "../../lib/drafts.js";
import { t, when } from "../../lib/text.js";

/** @import { Actions, OwnItem, OwnItems, QueueCard } from "../../lib/records.js" */
/** @typedef {Actions["own_items"]["given"]["showing"]} Showing */

const PAGE = 50;

/** @param {OwnItem} item */
function standing({ state, reason, unsubmitted, spans }) {
  const submitted = spans ? t("Spans: {count}", { count: spans }) : t("No hallucination");
  return h(
    "div.row",
    {},
    state === "done" && (spans == null ? t("Vote given") : submitted),
    state === "skipped" && [h("span.tag", {}, t("Skipped")), reason],
    state === "held" && !unsubmitted && h("span.tag", {}, t("Given to you")),
    unsubmitted && h("span.tag.flag", {}, state === "done" ? t("Revision not submitted") : t("Draft not submitted")),
  );
}

/** @param {string} queue_id */
export async function ownList(queue_id) {
  const card = h("section.card.own-list");
  const latest = latestOnly();
  /** @param {OwnItem} item */
  const row = (item) => [
    h("a.link.excerpt", { href: `#/label/${queue_id}.${item.position}` }, item.excerpt.trim() || "…"),
    standing(item),
    item.state !== "held" && h("small", {}, when(item.at)),
  ];
  /** @type {(showing: Showing, limit: number) => Promise<void>} */
  const show = (showing, limit) =>
    attempt(async () => {
      const found = await latest("own_items", { queue_id, showing, limit });
      if (found) draw(found.listed, showing);
    });
  /** @type {(listed: OwnItems, showing: Showing) => void} */
  const draw = ({ counts, items }, showing) => {
    /** @type {[Showing, string][]} */
    const choices = [
      ["all", t("All")],
      ["skipped", t("Skipped")],
      ["unsubmitted", t("Not yet submitted")],
    ];
    const choice = (/** @type {[Showing, string]} */ [name, label]) =>
      button("", `${label} (${counts[name]})`, () => show(name, PAGE), { "aria-pressed": name === showing });
    const more = button(".quiet", t("Show older ones"), () => show(showing, items.length + PAGE));
    fill(
      card,
      h("div.row", {}, h("h3", {}, t("Your answers")), h("div.segments", { role: "group" }, choices.map(choice))),
      items.length ? table([t("The answer"), t("Your work"), ""], items.map(row)) : h("p.hint", {}, t("None so far.")),
      items.length < counts[showing] && h("div", {}, more),
    );
  };
  await draftsSent();
  const { view, listed } = await call("own_items", { queue_id, showing: "all", limit: PAGE });
  draw(listed, "all");
  return h(
    "div.sheet.review",
    {},
    h("a.link", { href: "#/label" }, `← ${t("Queues")}`),
    h("div.row.spread", {}, h("h2", {}, view.queue.name), deskLink(view)),
    card,
  );
}

/** @param {QueueCard} card */
export const deskLink = ({ queue, waiting, mine }) =>
  waiting && h("a.button.primary", { href: `#/label/${queue.id}` }, mine ? t("Continue") : t("Start"));
