// The demo's first page: a mistake about each scene, caught and corrected, and what to try next.

import { RECORDED_BATTLES } from "../../components/empty.js";
import { loading } from "../../components/notices.js";
import { RegionViewer } from "../../components/region_viewer.js";
import { call, defaults } from "../../lib/api.js";
import { fill, h } from "../../lib/dom.js";
import { boxOf } from "../../lib/locations.js";
import { language, t } from "../../lib/text.js";
import { diffAddress } from "../benchmarks/diff_parts.js";
import { auditAddress } from "../verify/audit_result.js";
import { evidenceLines, markedChanges } from "../verify/claims.js";

/** @import { Caught, Picture, Tour } from "../../lib/records.js" */

/** @param {Caught} caught */
function scene({ opening, writer, question, result, location }) {
  const [claim] = result.claims.filter(({ verdict }) => verdict === "refuted");
  const viewer = new RegionViewer(/** @type {Picture} */ (result.picture));
  viewer.light(location);
  viewer.outline(claim.probes.flatMap(({ box }) => (box ? [{ box: boxOf(box), label: "" }] : [])));
  const source = writer
    ? t("{model}'s own answer to “{question}”", { model: writer, question })
    : t("A false sentence that we had a model write, to be checked");
  return h(
    "article.card.caught",
    {},
    h("h3", {}, opening.heading),
    viewer.element,
    markedChanges(result.changes ?? []),
    h("small", {}, source),
    evidenceLines(claim),
    h("a.link", { href: `#/verify/${result.id}` }, t("See the evidence")),
  );
}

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
    "nav.thirds",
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
    [`#/verify/${tour.check_id}`, t("A long caption with “{thing}” that the picture lacks", { thing: tour.caught })],
    [auditAddress(tour.audit_id), t("The whole audit, the verifier's own mistakes included")],
    [`#/compare/${tour.retested_id}`, t("Both see the Eiffel Tower in Tokyo. What if the tower is hidden?")],
    [`#/benchmarks/${tour.candidate_id}`, t("A benchmark, and the same questions without the picture")],
  ];
  if (tour.disputed_id) links.unshift([`#/compare/${tour.disputed_id}`, t("Two answers disagree. Which is right?")]);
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
    const caught = (await call("caught")).filter(({ opening }) => opening.language === language());
    const tour = /** @type {Tour} */ (defaults.tour); // the page is offered only with one
    fill(
      this.element,
      h("h2", {}, t("Three mistakes, caught and corrected")),
      h("div.thirds", {}, caught.map(scene)),
      nextSteps(tour),
      more(tour),
    );
  }
}
