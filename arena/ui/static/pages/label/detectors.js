// Detectors of hallucinations side by side, on a queue's labels.

import { coefficient, difference, figure, table } from "../../components/figures.js";
import { attempt, loading } from "../../components/notices.js";
import { call, defaults, poll } from "../../lib/api.js";
import { button, fill, h, selectField } from "../../lib/dom.js";
import { t, told } from "../../lib/text.js";

/** @import { DetectorResult, DetectorsResult, DetectorsStatus, DetectorsView, Figures } from "../../lib/records.js" */
/** @typedef {{ source: "verifier" | "paper" | "witness", name: string, label: string }} Offer */

const TYPE = "type:";
const POLL_MS = 700;

/** @param {string} kind */
function kindName(kind) {
  if (kind.startsWith(TYPE)) return t("Characters marked as {type}", { type: kind.slice(TYPE.length) });
  if (kind === "answer") return t("Whole answers");
  if (kind === "character") return t("All characters");
  /** @type {Record<string, string>} */
  const claims = {
    object: t("object"),
    attribute: t("attribute"),
    count: t("count"),
    action: t("action"),
    position: t("position"),
    name: t("name"),
    writing: t("quoted writing"),
    denial: t("denial"),
    statement: t("whole sentence"),
  };
  return t("Claims: {kind}", { kind: claims[kind] ?? kind });
}

/** @param {DetectorResult} detector */
const nameOf = ({ name, source }) => (source === "paper" ? name.replace("paper", t("The paper's method")) : name);

/** @param {number} value */
const signed = (value) => `${value < 0 ? "−" : "+"}${coefficient(Math.abs(value))}`;

/** @param {DetectorResult} detector */
function costOf({ calls, tokens, seconds }) {
  const parts = [
    calls != null && t("Calls: {count}", { count: calls.toLocaleString() }),
    tokens != null && t("Tokens: {count}", { count: tokens.toLocaleString() }),
    seconds != null && t("{seconds} s", { seconds: seconds.toFixed(1) }),
  ].filter(Boolean);
  return parts.length ? parts.map((part) => h("div", {}, h("small", {}, part))) : "–";
}

/** @param {DetectorsResult} found @param {string} kind */
function figureTable(found, kind) {
  /** @param {DetectorResult} detector @param {Figures} own */
  const row = (detector, own) => [
    [
      h("div", {}, nameOf(detector)),
      h("small", {}, t("Covers {count} of {answers} answers", { count: detector.answers, answers: found.answers })),
    ],
    [
      h("div", {}, `${own.checked} / ${own.count}`),
      h("small", {}, t("False by people: {count}", { count: own.false })),
    ],
    figure(own.precision),
    figure(own.recall),
    figure(own.auroc, coefficient),
    figure(own.iou, coefficient),
    costOf(detector),
  ];
  return table(
    [t("Detector"), t("Checked, of all"), t("Precision"), t("Recall"), "AUROC", "IoU", t("Cost")],
    found.detectors.flatMap((each) => each.figures.filter((own) => own.kind === kind).map((own) => row(each, own))),
  );
}

/** @param {DetectorsResult} found @param {string} kind */
function differenceTable(found, kind) {
  const names = new Map(found.detectors.map((each) => [each.name, nameOf(each)]));
  const rows = found.differences.flatMap(({ detectors, answers, figures }) =>
    figures
      .filter((own) => own.kind === kind)
      .map((own) => [
        detectors.map((name) => names.get(name)).join(" − "),
        answers,
        difference(own.precision),
        difference(own.recall),
        figure(own.auroc, signed),
        figure(own.iou, signed),
      ]),
  );
  return rows.length > 0 && table([t("Difference"), t("Answers"), t("Precision"), t("Recall"), "AUROC", "IoU"], rows);
}

/** @param {DetectorsView} view @returns {Offer[]} */
function offersOf({ verifiers, witnesses }) {
  /** @type {(source: Offer["source"], name: string, label: string) => Offer} */
  const offer = (source, name, label) => ({ source, name, label });
  return [
    ...verifiers.map((name) => offer("verifier", name, name)),
    offer("paper", "", t("The paper's method")),
    ...witnesses.map((name) => offer("witness", name, t("The witness {name}", { name }))),
  ];
}

/** It loads by itself, so that the rest of the review does not wait for it. @param {string} queue_id */
export function detectorsCard(queue_id) {
  const [results, adding] = [h("div.stack", {}, loading()), h("div.stack")];
  let kind = "answer";
  let chosen = 0;
  /** @type {Offer[]} */
  let offers = [];
  /** @type {string[]} Those in the table. Their marks are not stored, so they are heard again each time. */
  let witnesses = [];

  /** @param {DetectorsResult} found */
  function draw(found) {
    witnesses = found.detectors.filter(({ source }) => source === "witness").map(({ name }) => name);
    const kinds = [...new Set(found.detectors.flatMap(({ figures }) => figures.map((own) => own.kind)))];
    if (!kinds.includes(kind)) kind = kinds[0] ?? kind;
    const choose = (/** @type {string} */ value) => {
      kind = value;
      draw(found);
    };
    const options = kinds.map((each) => [each, kindName(each)]);
    const baseline = kind === "character" && coefficient(found.baseline_iou ?? 0);
    fill(
      results,
      kinds.length
        ? [
            h("div.fields", {}, selectField(t("What is counted"), options, kind, choose)),
            figureTable(found, kind),
            baseline && h("small", {}, `${t("IoU of marking nothing")}: ${baseline}`),
            differenceTable(found, kind),
          ]
        : h("p.hint", {}, t("No detector has marked these answers yet.")),
      found.warnings.map((each) => h("p.note", {}, told(each))),
    );
  }

  function drawOffers() {
    const options = offers.map(({ label }, place) => [place, label]);
    const choose = (/** @type {string} */ place) => {
      chosen = Number(place);
    };
    fill(
      adding,
      defaults.serve_models && [
        h("div.fields", {}, selectField(t("Another detector"), options, chosen, choose)),
        h(
          "div",
          {},
          button("", t("Run it on these answers"), () => attempt(add)),
        ),
      ],
      h(
        "div.row.start",
        {},
        h("a.link", { href: "#/judge" }, t("Open the Judge page")),
        h("a.link", { href: "#/import/spans" }, t("Import a detector's spans")),
      ),
    );
  }

  /** @param {DetectorsStatus | null} status */
  async function follow(status) {
    const progress = h("p.working", { role: "status" });
    const stop = button("", t("Stop"), () => attempt(() => call("stop_detector", { queue_id })));
    fill(adding, h("div.row.start", {}, progress, stop));
    try {
      while (status && !status.ended) {
        fill(progress, told(status.progress));
        status = await poll("detector_status", { queue_id }, POLL_MS);
        if (!adding.isConnected) return;
      }
      if (status?.result) draw(status.result);
      if (status?.error) throw new Error(told(status.error));
    } finally {
      drawOffers();
    }
  }

  async function add() {
    const { source, name } = offers[chosen];
    await call("add_detector", {
      queue_id,
      verifier: source === "verifier" ? name : null,
      paper: source === "paper",
      witnesses: source === "witness" ? [...witnesses, name] : witnesses,
    });
    await follow(await call("detector_status", { queue_id }));
  }

  async function load() {
    try {
      const [view, status] = await Promise.all([
        call("detectors", { queue_id }),
        call("detector_status", { queue_id }),
      ]);
      offers = offersOf(view);
      draw(view.result);
      drawOffers();
      if (status && !status.ended) await attempt(() => follow(status));
    } catch (error) {
      fill(results, h("p.problem", { role: "alert" }, /** @type {Error} */ (error).message));
    }
  }

  load();
  return h(
    "section.card.detectors",
    {},
    h("h3", {}, t("Detectors")),
    h(
      "small",
      {},
      t("Against the ruling, or else what most people marked. The 95% intervals count pictures as independent."),
    ),
    results,
    adding,
  );
}
