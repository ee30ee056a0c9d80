// A lead's view of a queue: progress, agreement, and the answers to rule on.

import { call } from "../../lib/api.js";
import { button, fill, h } from "../../lib/dom.js";
import { coefficient, figure, table } from "../../components/figures.js";
import { attempt } from "../../components/notices.js";
import { detectorsCard } from "./detectors.js";
import { deskLink } from "./own_list.js";
import { ratesCard } from "./rates.js";
import { skippedCard } from "./skipped.js";
import { t, when } from "../../lib/text.js";

function effortRow({ name, done, skipped, seconds }) {
  const each = t("{seconds} s", { seconds: (seconds / (done + skipped)).toFixed(1) });
  return [name, done, skipped, t("{minutes} min", { minutes: (seconds / 60).toFixed(1) }), each];
}

function spanCard({ models, marks, accepted, ...people }) {
  const row = (name, { answers, iou, baseline_iou, precision, recall, type, alpha }) => [
    name,
    answers,
    figure(iou, coefficient),
    figure(baseline_iou, coefficient),
    figure(precision),
    figure(recall),
    figure(type),
    figure(alpha, coefficient),
  ];
  const headings = [
    t("Against people"),
    t("Answers"),
    t("Position (IoU)"),
    t("IoU of marking nothing"),
    t("Precision"),
    t("Recall"),
    t("Type"),
    t("Per answer (alpha)"),
  ];
  return h(
    "section.card",
    {},
    h("h3", {}, t("Agreement")),
    table(headings, [row(t("People"), people), ...Object.entries(models).map(([name, each]) => row(name, each))]),
    h(
      "small",
      {},
      t(
        "Two who mark nothing agree fully, so compare each IoU with that of marking nothing. Precision and recall count marked characters.",
      ),
    ),
    !people.answers && h("small", {}, t("Agreement among people needs answers that two of them have labelled.")),
    accepted > 0 &&
      h(
        "small",
        {},
        t("{accepted} of {marks} spans were accepted from a model, which flatters that model's figures.", {
          accepted,
          marks,
        }),
      ),
  );
}

function voteCard({ shared_items, agreement, alpha }) {
  const rows = [[t("People"), shared_items, figure(agreement), figure(alpha, coefficient)]];
  return h(
    "section.card",
    {},
    h("h3", {}, t("Agreement")),
    table(["", t("Number of items"), t("Agreement"), t("Per answer (alpha)")], rows),
  );
}

function progressCard({ view: { queue, fill }, batches, efforts, reused }) {
  const added = ({ size, created_at }) => t("{count} added on {date}", { count: size, date: when(created_at) });
  const settings = [
    `${t("Annotators for each")}: ${queue.per_item}`,
    `${t("Order")}: ${queue.order === "random" ? t("Random") : t("Most suspect first")}`,
    ...batches
      .filter(({ start }) => start > 0)
      .slice(-3)
      .map(added),
  ];
  return h(
    "section.card",
    {},
    h("h3", {}, t("{filled} of {items} complete", fill)),
    h("progress", { max: fill.items, value: fill.filled }),
    h("small", {}, settings.join(" · ")),
    reused > 0 && h("small", {}, t("Answers with labels from other queues, which count here: {count}", { count: reused })),
    queue.kind === "pairs" && queue.reuses && h("small", {}, t("Votes cast outside this queue count here too.")),
    efforts.length > 0 &&
      table([t("Annotator"), t("Done"), t("Skipped"), t("Time"), t("For each")], efforts.map(effortRow)),
    !efforts.length &&
      !queue.archived &&
      fill.filled < fill.items &&
      h("p.hint", {}, t("Nobody has started. Annotators find this queue on their Label page.")),
  );
}

function disputeCard(queue, disputes) {
  const standing = ({ settled, outdated, same_types }) => {
    if (outdated) return h("span.tag.flag", {}, `⚠ ${t("Changed since the ruling")}`);
    return settled ? h("span.tag.chosen", {}, `✓ ${t("Ruled on")}`) : !same_types && h("span.tag", {}, t("Types differ"));
  };
  const row = ({ position, excerpt, dispute }) => [
    h("a.link.excerpt", { href: `#/label/review-${queue.id}.${position}` }, excerpt.trim() || "…"),
    dispute.annotators,
    dispute.iou == null ? "–" : coefficient(dispute.iou),
    standing(dispute),
  ];
  return h(
    "section.card",
    {},
    h("h3", {}, t("To rule on, the worst disagreement first")),
    table([t("The answer"), t("Annotators"), t("Position (IoU)"), ""], disputes.map(row)),
  );
}

function heading(view, redraw) {
  const { id, name, archived } = view.queue;
  const archive = ({ detail }) =>
    detail < 2 &&
    attempt(async () => {
      await call("edit_queue", { queue_id: id, edit: { archived: !archived } });
      await redraw();
    });
  return h(
    "div.row.spread",
    {},
    h("h2", {}, name),
    h(
      "div.row.start",
      {},
      button("", archived ? t("Restore the queue") : t("Archive the queue"), archive),
      h("a.button", { href: `#/label/settings-${id}` }, t("Queue settings")),
      !archived && h("a.button", { href: `#/label/add-${id}` }, t("Add answers")),
      deskLink(view),
    ),
  );
}

export async function reviewSheet(queue_id) {
  const sheet = h("div.sheet.review");
  const draw = async () => {
    const review = await call("review", { queue_id });
    const { view, skipped, spans, disputes, votes } = review;
    fill(
      sheet,
      h("a.link", { href: "#/label" }, `← ${t("Queues")}`),
      heading(view, draw),
      view.queue.archived &&
        h("p.note", {}, t("Archived: annotators no longer see it. Its labels stay in the figures and exports.")),
      progressCard(review),
      skipped.length > 0 && skippedCard(review, draw),
      spans ? spans.labelled > 0 && spanCard(spans) : voteCard(votes),
      spans?.labelled > 0 && ratesCard(queue_id),
      spans?.labelled > 0 && detectorsCard(queue_id),
      disputes.length > 0 && disputeCard(view.queue, disputes),
    );
  };
  await draw();
  return sheet;
}
