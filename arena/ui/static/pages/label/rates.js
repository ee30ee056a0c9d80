// Each model's hallucination rate: by people alone, by one judge alone, and by PPI++ from both.

import { figure, table } from "../../components/figures.js";
import { modelName } from "../../components/model_names.js";
import { loading } from "../../components/notices.js";
import { latestOnly } from "../../lib/api.js";
import { fill, h, selectField } from "../../lib/dom.js";
import { t, told } from "../../lib/text.js";

/** @import { HallucinationRate, RatesResult } from "../../lib/records.js" */

/**
 * One model's rates by people and, if the chosen judge has marked its answers, by that alone and by PPI++.
 * @typedef {{ people: HallucinationRate, alone?: HallucinationRate, powered?: HallucinationRate }} Row
 */

const MARGINS = [10, 5, 3, 2, 1]; // points either way

/** @param {unknown} main @param {string | false} detail */
const cell = (main, detail) => [h("div", {}, main), detail && h("small", {}, detail)];

/** @param {HallucinationRate} rate */
const shareCell = ({ counted, hallucinated, estimate }) =>
  cell(figure(estimate), counted > 0 && t("{hallucinated} of {answers} answers", { hallucinated, answers: counted }));

/** @param {HallucinationRate | undefined} powered */
const poweredCell = (powered) =>
  powered && !powered.refusal
    ? cell(figure(powered.estimate), t("as precise as {count} labels", { count: powered.effective_labels }))
    : h("small", {}, t("Not estimated"));

/** By PPI++ where it is allowed, and otherwise by people alone. @param {Row} row */
const bestRate = ({ people, powered }) => (powered && !powered.refusal ? powered : people);

/** @param {Row} row */
function forecastCell(row) {
  const best = bestRate(row);
  if (best.refusal) return "–";
  if (best.out_of_reach) return cell(t("Needs more answers"), t("even if all are labelled"));
  if (!best.more_labels) return h("span.tag.chosen", {}, `✓ ${t("Reached")}`);
  const alone = best !== row.people && row.people.more_labels;
  return cell(
    t("about {count}", { count: best.more_labels }),
    !!alone && t("{count} by people alone", { count: alone }),
  );
}

/** A queue hands out each model's answers in proportion, so the neediest model decides. @param {Row[]} rows */
function labelsInAll(rows) {
  const inAll = rows.reduce((sum, { people }) => sum + people.answers, 0);
  const needs = rows.map(bestRate).map(({ more_labels, answers }) => ((more_labels ?? Number.NaN) * inAll) / answers);
  return Math.ceil(Math.max(...needs));
}

/** Each said once, with the models that it is about unless that is all of them. @param {Row[]} rows */
function remarks(rows) {
  /** @type {Map<string, { refuses: boolean, models: string[] }>} */
  const said = new Map();
  for (const { people, powered } of rows) {
    const refusal = people.refusal ?? powered?.refusal;
    for (const each of refusal ? [refusal, ...people.remarks] : people.remarks) {
      const models = [...(said.get(told(each))?.models ?? []), people.model];
      said.set(told(each), { refuses: each === refusal, models });
    }
  }
  return [...said].map(([text, { refuses, models }]) =>
    h(refuses ? "p.note" : "small", {}, models.length < rows.length && `${models.join(", ")} · `, text),
  );
}

/** @param {Row[]} rows @param {boolean} judged */
function rateTable(rows, judged) {
  const withModel = (/** @type {unknown} */ content) => (judged ? [content] : []);
  return table(
    [
      t("Model"),
      ...withModel("PPI++"),
      t("People alone"),
      ...withModel(t("Judge or verifier alone")),
      t("More labels needed"),
    ],
    rows.map(({ people, alone, powered }) => [
      cell(modelName(people.model), t("{count} answers in all", { count: people.answers })),
      ...withModel(poweredCell(powered)),
      [shareCell(people), people.refusal && people.counted > 0 && h("span.tag.flag", {}, t("Not random"))],
      ...withModel(alone ? shareCell(alone) : "–"),
      forecastCell({ people, powered }),
    ]),
  );
}

/** @param {HallucinationRate[]} rates @param {string} judge @returns {Row[]} */
function rowsOf(rates, judge) {
  return rates
    .filter(({ method }) => method === "people")
    .map((people) => {
      const judged = rates.filter((each) => each.model === people.model && each.judge === judge);
      const alone = judged.find(({ method }) => method === "model");
      return { people, alone, powered: judged.find(({ method }) => method === "ppi++") };
    });
}

/** The judges and verifiers, from the one that has checked the most. @param {HallucinationRate[]} rates */
function markerNames(rates) {
  /** @type {Map<string, number>} */
  const checked = new Map();
  for (const { method, judge, counted } of rates)
    if (judge && method === "model") checked.set(judge, (checked.get(judge) ?? 0) + counted);
  return [...checked].sort((a, b) => b[1] - a[1]).map(([name]) => name);
}

/** It loads by itself, so that the rest of the review does not wait for it. @param {string} queueId */
export function ratesCard(queueId) {
  const [controls, results] = [h("div.fields"), h("div.stack", {}, loading())];
  const callLatest = latestOnly();
  let [margin, marker] = [5, ""];

  /** @param {RatesResult} found */
  function draw(found) {
    const names = markerNames(found.rates);
    if (!names.includes(marker)) marker = names[0] ?? "";
    const rows = rowsOf(found.rates, marker);
    const chooseMarker = (/** @type {string} */ name) => {
      marker = name;
      draw(found);
    };
    const chooseMargin = (/** @type {string} */ points) => {
      margin = Number(points);
      load();
    };
    const markers = names.map((name) => [name, name]);
    const margins = MARGINS.map((points) => [points, t("± {points} points", { points })]);
    fill(
      controls,
      marker && selectField(t("Judge or verifier"), markers, marker, chooseMarker),
      selectField(t("Wanted precision"), margins, margin, chooseMargin),
    );
    const inAll = labelsInAll(rows);
    fill(
      results,
      rateTable(rows, !!marker),
      inAll > 0 &&
        rows.length > 1 &&
        h(
          "p",
          {},
          t("For every model to reach it, label about {count} more answers in random order.", { count: inAll }),
        ),
      !marker &&
        h(
          "p.hint",
          {},
          t("With a judge's or a verifier's marks on all the answers, PPI++ can get by with fewer labels."),
          " ",
          h("a.link", { href: "#/judge" }, t("Open the Judge page")),
        ),
      remarks(rows),
      found.scope && h("small", {}, told(found.scope)),
    );
  }

  async function load() {
    results.ariaBusy = "true";
    try {
      const found = await callLatest("rates", { queue_id: queueId, margin: margin / 100 });
      if (!found) return;
      draw(found);
    } catch (error) {
      fill(results, h("p.problem", { role: "alert" }, /** @type {Error} */ (error).message));
    }
    results.ariaBusy = null;
  }

  load();
  return h(
    "section.card.rates",
    {},
    h("h3", {}, t("Hallucination rate")),
    h(
      "small",
      {},
      t(
        "The share of answers with any hallucination, and its 95% interval. PPI++ corrects a model's marks on all the answers by people's labels on a random few.",
      ),
    ),
    controls,
    results,
  );
}
