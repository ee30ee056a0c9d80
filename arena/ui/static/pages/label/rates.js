// Each model's hallucination rate: by people alone, by one judge alone, and by PPI++ from both.

import { figure, table } from "../../components/figures.js";
import { modelName } from "../../components/model_names.js";
import { loading } from "../../components/notices.js";
import { latestOnly } from "../../lib/api.js";
import { fill, h, selectField } from "../../lib/dom.js";
import { t, told } from "../../lib/text.js";

/**
 * @typedef {import("../../lib/types.js").Message} Message
 * @typedef {import("../../lib/types.js").Estimate} Estimate
 * @typedef {{ answers: number, hallucinated: number, rate: Estimate }} Share
 * @typedef {{ labels: number, enough: boolean }} Forecast
 * @typedef {{ rate: Estimate, effective_labels: number, forecast: Forecast }} Powered
 * @typedef {{ marker: string, alone: Share, powered: Powered | null, refusal: Message | null }} MarkerRates
 * @typedef {object} ModelRates
 * @property {string} model
 * @property {number} answers
 * @property {Share} people
 * @property {Message | null} not_random
 * @property {Forecast | null} forecast
 * @property {MarkerRates[]} markers
 * @property {Message[]} notes
 * @typedef {{ rates: ModelRates, marked: MarkerRates | undefined }} Row
 */

const MARGINS = [10, 5, 3, 2, 1]; // points either way

/** @param {unknown} main @param {string | false} detail */
const cell = (main, detail) => [h("div", {}, main), detail && h("small", {}, detail)];

/** @param {Share} share */
const shareCell = ({ answers, hallucinated, rate }) =>
  cell(figure(rate), answers > 0 && t("{hallucinated} of {answers} answers", { hallucinated, answers }));

/** @param {Powered | null | undefined} powered */
const poweredCell = (powered) =>
  powered
    ? cell(figure(powered.rate), t("as precise as {count} labels", { count: powered.effective_labels }))
    : h("small", {}, t("Not estimated"));

/** By PPI++ where it is allowed, and otherwise by people alone. @param {Row} row */
const forecastOf = ({ rates, marked }) => marked?.powered?.forecast ?? rates.forecast;

/** @param {Row} row */
function forecastCell(row) {
  const forecast = forecastOf(row);
  if (!forecast) return "–";
  if (!forecast.enough) return cell(t("Needs more answers"), t("even if all are labelled"));
  if (!forecast.labels) return h("span.tag.chosen", {}, `✓ ${t("Reached")}`);
  const alone = row.marked?.powered && row.rates.forecast?.enough && row.rates.forecast.labels;
  return cell(
    t("about {count}", { count: forecast.labels }),
    !!alone && t("{count} by people alone", { count: alone }),
  );
}

/** A queue hands out each model's answers in proportion, so the neediest model decides. @param {Row[]} rows */
function labelsInAll(rows) {
  const answers = rows.reduce((sum, { rates }) => sum + rates.answers, 0);
  const needs = rows.map((row) => {
    const forecast = forecastOf(row);
    return forecast?.enough ? (forecast.labels * answers) / row.rates.answers : Number.NaN;
  });
  return Math.ceil(Math.max(...needs));
}

/** Each said once, with the models that it is about unless that is all of them. @param {Row[]} rows */
function remarks(rows) {
  /** @type {Map<string, { refuses: boolean, models: string[] }>} */
  const said = new Map();
  for (const { rates, marked } of rows) {
    const refusal = rates.not_random ?? marked?.refusal;
    for (const each of refusal ? [refusal, ...rates.notes] : rates.notes) {
      const models = [...(said.get(told(each))?.models ?? []), rates.model];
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
    rows.map(({ rates, marked }) => [
      cell(modelName(rates.model), t("{count} answers in all", { count: rates.answers })),
      ...withModel(poweredCell(marked?.powered)),
      [
        shareCell(rates.people),
        rates.not_random && rates.people.answers > 0 && h("span.tag.flag", {}, t("Not random")),
      ],
      ...withModel(marked ? shareCell(marked.alone) : "–"),
      forecastCell({ rates, marked }),
    ]),
  );
}

/** The markers' names, from the one that has checked the most. @param {ModelRates[]} models */
function markerNames(models) {
  /** @type {Map<string, number>} */
  const checked = new Map();
  for (const { marker, alone } of models.flatMap((each) => each.markers))
    checked.set(marker, (checked.get(marker) ?? 0) + alone.answers);
  return [...checked].sort((a, b) => b[1] - a[1]).map(([name]) => name);
}

/** It loads by itself, so that the rest of the review does not wait for it. @param {string} queueId */
export function ratesCard(queueId) {
  const [controls, results] = [h("div.fields"), h("div.stack", {}, loading())];
  const callLatest = latestOnly();
  let [margin, marker] = [5, ""];

  /** @param {{ models: ModelRates[], note: Message | null }} found */
  function draw(found) {
    const names = markerNames(found.models);
    if (!names.includes(marker)) marker = names[0] ?? "";
    const rows = found.models.map((rates) => ({ rates, marked: rates.markers.find((m) => m.marker === marker) }));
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
      found.note && h("small", {}, told(found.note)),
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
