// How a checked turn reads: its conflicts, and what one answer or several say.

import { button, h, kbd } from "../../lib/dom.js";
import { percent, t, told } from "../../lib/text.js";
import { verdictText } from "../verify/claims.js";

/** @import { CheckedSide, PointResult, SideClaim } from "../../lib/records.js" */
/** @typedef {(wrong: string[]) => void} Rule */

/** The claims of those who say the same, together. @type {(dispute: PointResult) => SideClaim[][]} */
const versionsOf = ({ claims }) =>
  [...new Set(claims.map(({ version }) => version))].map((own) => claims.filter(({ version }) => version === own));

/** @param {SideClaim[]} claims */
const sidesOf = (claims) => claims.map(({ side }) => side);

/** @param {SideClaim[]} claims */
const letters = (claims) => claims.map(({ side }) => h("span.letter", {}, side));

/** @param {SideClaim[]} claims */
const wording = (claims) => [...new Set(claims.map((claim) => claim.wording))].join(" / ");

/**
 * The rulings that are open on a conflict. Each has its keys, and the sides that it finds wrong.
 * @param {PointResult} dispute
 */
export function rulingsOn(dispute) {
  const versions = versionsOf(dispute);
  const forOne = versions.map((own) => ({
    keys: sidesOf(own).map((side) => side.toLowerCase()),
    label:
      own.length > 1
        ? t("{sides} are right", { sides: sidesOf(own).join(", ") })
        : t("{side} is right", { side: own[0].side }),
    wrong: sidesOf(dispute.claims.filter((claim) => !own.includes(claim))),
  }));
  const none = versions.length > 2 ? t("None is right") : t("Neither is right");
  return [...forOne, { keys: ["0"], label: none, wrong: sidesOf(dispute.claims) }];
}

/** @type {(dispute: PointResult, ruled: string[], rule: Rule) => HTMLElement} */
function rulingRow(dispute, ruled, rule) {
  const options = rulingsOn(dispute).map(({ keys: [key], label, wrong }) =>
    button("", [label, kbd(key.toUpperCase())], () => rule(wrong), {
      "aria-pressed": wrong.join() === ruled.join(),
      "aria-keyshortcuts": key,
    }),
  );
  const status = ruled.length
    ? t("Saved as your label on {sides}.", { sides: ruled.join(", ") })
    : t("Your ruling labels the wrong claim as a hallucination.");
  return h(
    "div.ruling",
    { role: "group", "aria-label": t("Your ruling") },
    options,
    h("small", { role: "status" }, status),
    ruled.length > 0 && button(".quiet", [t("Take it back"), kbd("U")], () => rule([])),
  );
}

/** @type {(claims: SideClaim[], dispute: PointResult, ruled: string[]) => HTMLElement} */
function version(claims, { favoured }, ruled) {
  const isFavoured = claims.some(({ side }) => side === favoured);
  const words = claims.some(({ side }) => ruled.includes(side)) ? "del" : "strong";
  return h(
    isFavoured ? "span.version.favoured" : "span.version",
    {},
    letters(claims),
    h(words, {}, wording(claims)),
    isFavoured && h("span.tag.chosen", {}, `✓ ${t("Favoured")}`),
  );
}

/** @param {SideClaim[]} claims */
function evidence(claims) {
  const [{ verdict, doubt, evidence }] = claims;
  const facts = [verdict && verdictText(verdict), doubt !== null && t("doubt {percent}", { percent: percent(doubt) })];
  const lines = [facts.filter(Boolean).join(" · "), ...evidence.map(told)].filter(Boolean);
  const said = lines.map((line) => h("p", {}, line));
  return lines.length > 0 && h("div.grounds", {}, h("span.letters", {}, letters(claims)), h("div", {}, said));
}

/**
 * @param {PointResult} dispute
 * @param {{ number: number, open: boolean, ruled: string[], choose: () => void, rule: Rule | null }} state
 */
export function disputeCard(dispute, { number, open, ruled, choose, rule }) {
  const versions = versionsOf(dispute);
  const heading = [
    h("span.number", {}, number),
    h(
      "span.versions",
      {},
      versions.map((claims) => version(claims, dispute, ruled)),
    ),
    h("small", {}, [told(dispute.kind_text), !dispute.favoured && t("Undecided")].filter(Boolean).join(" · ")),
  ];
  return h(
    open ? "li.dispute.open" : "li.dispute",
    { "data-number": number },
    button(".point", heading, choose, { "aria-expanded": open }),
    open && [
      dispute.why && h("p.why", {}, told(dispute.why)),
      versions.map(evidence),
      rule && rulingRow(dispute, ruled, rule),
    ],
  );
}

/** @type {(point: PointResult, light: (point: PointResult, from: Element) => void, lettered: boolean) => HTMLElement} */
function chip(point, light, lettered) {
  const { verdict } = point.claims[0];
  const doubted = verdict === "refuted" || verdict === "unsure";
  const label = [
    lettered && h("small", {}, sidesOf(point.claims).join(", ")),
    wording(point.claims),
    doubted && h("small", {}, verdictText(verdict)),
  ];
  /** @type {HTMLElement} */
  const element = button(doubted ? `.chip.${verdict}` : ".chip", label, () => light(point, element), {
    title: `${told(point.kind_text)} · ${verdictText(verdict ?? "unchecked")}`,
  });
  return element;
}

/** @type {(a: PointResult, b: PointResult) => number} */
const doubtedFirst = (a, b) => gravity(b) - gravity(a);

/** @param {PointResult} point */
const gravity = ({ claims: [{ verdict }] }) => ["unsure", "refuted"].indexOf(verdict ?? "");

/** @type {(points: PointResult[], sides: CheckedSide[], light: Parameters<typeof chip>[1]) => unknown} */
export function saidAlone(points, sides, light) {
  const rows = sides.map(({ side }) => {
    const own = points.filter(({ claims }) => claims[0].side === side).sort(doubtedFirst);
    const chips = own.map((point) => chip(point, light, false));
    return own.length > 0 && h("div.grounds", {}, h("span.letter", {}, side), h("div.chips", {}, chips));
  });
  return points.length > 0 && h("div.points", {}, h("h4", {}, t("What only one says")), rows);
}

/** @type {(points: PointResult[], sides: CheckedSide[], light: Parameters<typeof chip>[1]) => unknown} */
export function saidTogether(points, sides, light) {
  /** @type {(heading: string, byAll: boolean) => unknown} */
  const part = (heading, byAll) => {
    const own = points.filter(({ claims }) => (claims.length === sides.length) === byAll).sort(doubtedFirst);
    const chips = own.map((point) => chip(point, light, !byAll));
    return own.length > 0 && h("div.points", {}, h("h4", {}, heading), h("div.chips", {}, chips));
  };
  return [
    part(t("What several say"), false),
    part(t("What all say"), true),
    h("small", {}, t("Agreement between models is no proof.")),
  ];
}
