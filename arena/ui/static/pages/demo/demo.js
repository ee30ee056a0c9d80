// The demo's first page: one caught hallucination, with the picture lit, and what to try next.

import { RECORDED_BATTLES } from "../../components/empty.js";
import { Looking } from "../../components/looking.js";
import { loading } from "../../components/notices.js";
import { call, defaults } from "../../lib/api.js";
import { fill, h } from "../../lib/dom.js";
import { language, percent, t } from "../../lib/text.js";
import { diffAddress } from "../benchmarks/diff_parts.js";
import { auditAddress } from "../verify/audit_result.js";
import { claimLegend, countsLine, evidenceLines, markedCaption, markedChanges, step } from "../verify/claims.js";

/** @import { Caught, Change, Tour } from "../../lib/records.js" */

/** @param {Caught} caught */
function evidence({ thing, result: { claims, verifier } }) {
  const [claim] = claims.filter(({ phrase, probes }) => phrase === thing.noun && probes.length > 0);
  const values = { verifier, doubt: percent(claim.doubt ?? 0) };
  return [
    evidenceLines(claim),
    h("p", {}, t("The verifier is {verifier}. The claim's doubt is {doubt}, so it is cut.", values)),
  ];
}

/** The caption stands just above, so what is kept of it is left out. @param {Change[]} changes */
const cuts = (changes) => changes.map(({ text, kind }) => ({ kind, text: kind === "kept" ? " … " : text.trim() }));

/** @type {(caught: Caught, tour: Tour) => HTMLElement} */
const story = (caught, tour) =>
  h(
    "article.card.stack",
    { "data-answer": caught.answer_id },
    step(
      [t("What {model} wrote", { model: caught.writer }), claimLegend()],
      h("div", { lang: "en" }, markedCaption(caught.result.caption, caught.result.claims, caught.result.cut_off)),
      countsLine(caught.result.counts),
    ),
    step(
      [t("How it was caught"), h("a.link", { href: `#/verify/${tour.check_id}` }, t("See the evidence"))],
      evidence(caught),
    ),
    step(t("What the repair cuts"), h("div", { lang: "en" }, markedChanges(cuts(caught.result.changes ?? [])))),
  );

/** @type {(address: string, title: string, about: string) => HTMLElement} */
const nextStep = (href, title, about) =>
  h(
    "a.card.next-step",
    { href },
    h("strong", {}, title, h("span", { "aria-hidden": true }, " →")),
    h("small", {}, about),
  );

/** @param {Tour} tour */
const nextSteps = (tour) =>
  h(
    "nav.next-steps",
    { "aria-label": t("Try next") },
    nextStep(RECORDED_BATTLES, t("Vote blind"), t("Two answers, no names. Your votes make the leaderboard.")),
    nextStep(`#/label/${tour.queue_id}`, t("Label a caption"), t("Accept or reject what the check doubted.")),
    nextStep(
      diffAddress(tour.baseline_id, tour.candidate_id),
      t("Compare two runs"),
      t("Is the larger model better, and on which questions?"),
    ),
  );

/** @param {Tour} tour */
function more(tour) {
  const day = new Date(`${tour.recorded_on}T00:00`).toLocaleDateString(language(), { dateStyle: "long" });
  /** @type {[string, string][]} */
  const links = [
    [auditAddress(tour.audit_id), t("The whole audit, the verifier's own mistakes included")],
    [`#/compare/${tour.retested_id}`, t("Both see the Eiffel Tower in Tokyo. What if the tower is hidden?")],
    [`#/benchmarks/${tour.candidate_id}`, t("A benchmark, and the same questions without the picture")],
  ];
  if (defaults.serve_models) links.push(["#/compare/", t("Ask about a picture of your own")]);
  return h(
    "section.more",
    {},
    h("h3", {}, t("Also in this demo")),
    h(
      "ul",
      {},
      links.map(([href, text]) => h("li", {}, h("a.link", { href }, text))),
    ),
    h(
      "small",
      {},
      t(
        "Every answer and map is real output, recorded on {day}. The pictures are illustrations. The only votes and labels are those made here.",
        { day },
      ),
    ),
  );
}

export class DemoPage {
  element = h("div.demo.verify");

  title = () => t("Demo");

  async open() {
    fill(this.element, loading());
    const caught = await call("caught");
    const tour = /** @type {Tour} */ (defaults.tour); // the page is offered only with one
    const [looking, card] = [new Looking(), h("div.story", {}, story(caught, tour))];
    fill(
      this.element,
      h(
        "header.welcome",
        {},
        h("h2", {}, t("The model wrote “{thing}”. The picture has none.", { thing: caught.thing.noun })),
        h("p", {}, t("The picture is lit where the model looks for it. Point at any other claim to see its map.")),
      ),
      h("div.seen", {}, looking.show(caught.result.picture)),
      card,
      nextSteps(tour),
      looking.retests.element,
      more(tour),
    );
    looking.watch(card);
    looking.pick(caught.answer_id, caught.thing);
  }
}
