// One item: picture, prompt and any gold, with each model's answer side by side.

import { answerText, parsed, reasoningFold } from "../../components/answer_text.js";
import { warningNote } from "../../components/answers.js";
import { modelName } from "../../components/model_names.js";
import { call, isAdmin, mayVerify, pictureUrl } from "../../lib/api.js";
import { controlNames } from "./controls.js";
import { button, h } from "../../lib/dom.js";
import { attempt } from "../../components/notices.js";
import { outcomeTag } from "../history/entries.js";
import { otherColumns } from "../../components/other_columns.js";
import { categoryName } from "../../components/sets.js";
import { starControls } from "../../components/star.js";
import { t, told } from "../../lib/text.js";
import { judgmentCard } from "../../components/verdicts.js";
import { viewer } from "../../components/viewer.js";

export const openInCompare = (run_ids) => (position) =>
  attempt(async () => (location.hash = `#/compare/${await call("item_to_compare", { run_ids, position })}`));

function verdict(found, index) {
  if (!found) return h("small", {}, t("The judge left this ungraded."));
  if (found.consistent != null) {
    const against = index ? t("Refined caption") : t("Caption consistency");
    return h("small", {}, `${against}: ${found.consistent ? t("Agrees") : t("Disagrees")}`);
  }
  const marks = t("Judge: {score} against the reference's {reference}", {
    score: found.score,
    reference: found.reference_score,
  });
  return h("details", {}, h("summary", {}, marks), h("p.reason", {}, found.reason));
}

function answerColumn(answer, label, picture) {
  const star = answer && starControls({ kind: "answer", id: answer.id }, answer.star);
  const heading = h(
    "header",
    {},
    modelName(label),
    answer && outcomeTag(answer.stop_reason, { score: answer.score.value, unreadable: answer.unreadable }),
    star?.buttons,
  );
  if (!answer) return h("article.answer", {}, heading, h("p.hint", {}, t("Not answered yet")));
  const { id, text, html, reasoning, error, warning, score, refined, refined_html, verdicts, stop_reason } = answer;
  const { control, picture_id } = answer;
  return h(
    `article.answer${error ? ".failed" : ""}`,
    {},
    heading,
    star.note,
    control &&
      h(
        "div.row.stand-in",
        {},
        picture_id && h("img", { src: pictureUrl(picture_id, true), alt: "", loading: "lazy" }),
        h("span.tag", {}, picture_id ? controlNames().swapped : controlNames().none),
      ),
    error && h("p.problem", {}, told(error)),
    warningNote(warning),
    reasoning && reasoningFold(reasoning).element,
    (text || !error) && answerText().show([text], parsed(html)),
    refined != null &&
      h("details", {}, h("summary", {}, t("Refined caption")), answerText().show([refined], parsed(refined_html))),
    verdicts.map(verdict),
    answer.judgments.length > 0 && h("div.verdicts", {}, judgmentCard(answer.judgments)),
    h(
      "footer",
      {},
      score.extracted &&
        score.extracted.length < 60 &&
        h("span.tag", {}, t("Read as: {text}", { text: score.extracted })),
      stop_reason === "length" && h("span.tag", {}, t("Cut off at the token limit")),
      error && text && h("span.tag", {}, t("Failed before it finished")),
      mayVerify() && !control && picture && text && !error && h("a.link", { href: `#/verify/answer-${id}` }, t("Check this answer")),
    ),
  );
}

export function itemCard({ position, item, picture, answers }, labels, compare) {
  const enlarge = ({ currentTarget }) => {
    card.classList.add("enlarged");
    currentTarget.replaceWith(viewer(picture));
  };
  const tags = [item.category, item.kind].filter(Boolean).map(categoryName);
  const folded = (title, text) => text && h("details", {}, h("summary", {}, title), h("p.reason", {}, text));
  const card = h(
    "section.card.item",
    {},
    h(
      "div.asked",
      {},
      picture &&
        button(
          ".thumbnail",
          h("img", { src: pictureUrl(picture.id, true), alt: t("Zoom in"), loading: "lazy" }),
          enlarge,
        ),
      h(
        "div",
        {},
        h(
          "div.row",
          {},
          tags.map((text) => h("span.tag", {}, text)),
          h("small.item-id", {}, item.id),
          item.file_name !== item.id && h("small.item-id", {}, item.file_name),
          isAdmin() && compare && answers.some((answer) => answer && !answer.control && !answer.error) && button(".quiet", t("Open in Compare"), () => compare(position)),
        ),
        h("p.prompt", {}, item.prompt),
        item.gold.some(Boolean) &&
          h("p", {}, h("small", {}, t("Correct answer")), " ", h("strong", {}, item.gold.join(" / "))),
        folded(t("Reference"), item.reference),
        folded(t("Context for the judge"), item.context),
        otherColumns(item.other_columns),
      ),
    ),
    h(
      "div.columns",
      { "data-count": answers.length },
      answers.map((answer, index) => answerColumn(answer, labels[index], picture)),
    ),
  );
  return card;
}
