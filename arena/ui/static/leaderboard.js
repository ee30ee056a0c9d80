// The Leaderboard page: people's ratings beside each judge's, what each model costs, and who beat whom.

import { call, defaults, isAdmin } from "./api.js";
import { fill, h, refill, select, toggle } from "./dom.js";
import { coefficient, figure, table } from "./figures.js";
import { headToHead } from "./matrix.js";
import { attempt } from "./notices.js";
import { selectionName } from "./runner.js";
import { percent, t, told } from "./text.js";
import { typeName } from "./verdicts.js";

export const collectionName = (name) =>
  name === "arena" ? t("Comparisons") : name === "refinements" ? t("Refined caption") : name.startsWith("set-") ? selectionName({ name: name.slice(4) }) : name;

export class LeaderboardPage {
  #filters = h("section.card");
  #boards = h("div.stack");
  element = h("div.sheet.leaderboard");
  #chosen = { language: "", collection: "", everything: false, length: false };
  #since = h("input", { type: "date", onchange: () => attempt(() => this.#load()) });
  #until = h("input", { type: "date", onchange: () => attempt(() => this.#load()) });
  #loads = 0;

  title = () => t("Leaderboard");

  async open() {
    fill(this.element, h("h2", {}, t("Leaderboard")), this.#filters, fill(this.#boards, h("p.working", {}, t("Reading…"))));
    await this.#load();
  }

  async #load() {
    const { language, collection, everything, length } = this.#chosen;
    const day = ({ value }, days) => (value ? new Date(`${value}T00:00`).getTime() / 1000 + days * 86400 : null);
    const only = { blind_only: !everything, language, collection, since: day(this.#since, 0), until: day(this.#until, 1) };
    const load = ++this.#loads;
    const { boards, profiles, collections } = await call("leaderboard", { only, control_length: length });
    if (load !== this.#loads) return;
    this.#drawFilters(collections);
    const rated = boards.filter((board) => board.votes);
    fill(
      this.#boards,
      h("div.cards", {}, boards.map(boardCard)),
      rated.length > 0 && h("small", {}, t("Bradley-Terry ratings with 95% intervals. Models share a rank until their intervals part. 100 points more means winning about 64% of the time.")),
      profileCard(boards[0], profiles),
      rated.length > 0 && headToHead(rated, only),
    );
  }

  #drawFilters(collections) {
    const set = (key) => (value) => attempt(() => ((this.#chosen[key] = value), this.#load()));
    const choice = (label, key, options) => h("label", {}, label, select(label, [["", t("All")], ...options], this.#chosen[key], set(key)));
    if (this.#filters.contains(document.activeElement) && document.activeElement.type === "date") return; // half typed
    refill(
      this.#filters,
      h(
        "div.fields",
        {},
        choice(t("Language"), "language", [["en", "English"], ["ja", "日本語"]]),
        choice(t("Set"), "collection", collections.map((name) => [name, collectionName(name)])),
        h("label", {}, t("First day"), this.#since),
        h("label", {}, t("Last day"), this.#until),
      ),
      h("div.row", {}, toggle(t("Count named and flagged votes too"), this.#chosen.everything, set("everything")), toggle(t("Control for answer length"), this.#chosen.length, set("length"))),
    );
  }
}

/** One group of models that have met, on a scale of its own. */
function ratingChart(standings) {
  const least = Math.min(...standings.map(({ rating }) => rating.lower));
  const span = Math.max(...standings.map(({ rating }) => rating.upper)) - least || 1;
  const place = (value) => `${((value - least) / span) * 100}%`;
  const row = ({ label, note, rating: { rank, rating, lower, upper, votes, caveat } }) => [
    rank,
    [h("strong", {}, label), h("small", {}, t("votes: {count}", { count: votes })), note && h("span.caveat", {}, `⚠ ${told(note)}`)],
    h(
      `span.interval${caveat ? ".doubted" : ""}`,
      { role: "img", "aria-label": `${Math.round(lower)} – ${Math.round(upper)}` },
      h("span.range", { style: `left: ${place(lower)}; right: calc(100% - ${place(upper)})` }),
      h("span.point", { style: `left: ${place(rating)}` }),
    ),
    [h("strong", {}, Math.round(rating)), h("small", {}, `±${Math.round(upper - rating)}`)],
  ];
  return table([t("Rank"), t("Models: {count}", { count: standings.length }), "", t("Rating")], standings.map(row));
}

function boardCard({ judge, votes, left_out, standings, notes }) {
  const groups = Object.values(Object.groupBy(standings, ({ rating }) => rating.group));
  return h(
    "section.card.board",
    {},
    h("div.row", {}, h("h3", {}, judge ?? t("People")), judge && h("span.tag", {}, t("A model's votes")), h("small", {}, t("votes: {count}", { count: votes }))),
    left_out > 0 && h("small", {}, t("Named or flagged votes left out: {count}", { count: left_out })),
    notes.map((note) => h("p.note", {}, told(note))),
    votes ? groups.map(ratingChart) : h("p.hint", {}, t("No blind votes yet."), " ", defaults.serve_models && h("a.link", { href: "#/compare" }, t("Start a comparison"))),
  );
}

function profileCard({ standings }, profiles) {
  const place = ({ id }) => standings.findIndex((each) => each.id === id) >>> 0; // the unrated go last
  const row = ({ id, label, hallucinations: found, benchmarks, speed, memory_gb }) => [
    h("strong", {}, label),
    Math.round(standings.find((each) => each.id === id)?.rating.rating) || "–",
    found
      ? [
          figure(found.rate, percent),
          h("span.detail", {}, [t("{count} labelled", { count: found.labelled }), ...Object.entries(found.by_type).map(([type, rate]) => `${typeName(type)} ${percent(rate)}`)].join(" · ")),
        ]
      : "–",
    benchmarks.length ? benchmarks.map((each) => h(isAdmin() ? "a.link.detail" : "span.detail", { href: `#/benchmarks/${each.run_id}` }, `${selectionName(each)} ${coefficient(each.score.value)}`)) : "–",
    speed ? [t("{count} tokens/s", { count: speed.tokens_per_second.toFixed(1) }), h("span.detail", {}, t("First token"), " ", t("{seconds} s", { seconds: speed.first_token_seconds.toFixed(1) }))] : "–",
    memory_gb ? `≈ ${memory_gb} GB` : "–",
  ];
  const rows = Object.values(profiles).sort((a, b) => place(a) - place(b));
  const headings = [t("Model"), t("People's rating"), t("Answers with a hallucination"), t("Benchmarks"), t("Speed"), t("Memory")];
  return rows.length > 0 && h("section.card", {}, h("h3", {}, t("Quality and cost")), table(headings, rows.map(row)));
}
