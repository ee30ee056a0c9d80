// The Leaderboard page: people's ratings beside each judge's, what each model costs, and who beat whom.

import { emptyState, getVotes } from "../../components/empty.js";
import { modelName } from "../../components/model_names.js";
import { latestOnly, readsAll } from "../../lib/api.js";
import { button, field, fill, h, selectField, toggle } from "../../lib/dom.js";
import { figure, share, table } from "../../components/figures.js";
import { headToHead } from "./matrix.js";
import { attempt, loading } from "../../components/notices.js";
import { collectionName, selectionName } from "../../components/sets.js";
import { systemNote } from "../../components/system_prompt.js";
import { startOf, t, told } from "../../lib/text.js";
import { typeName } from "../../components/verdicts.js";

export class LeaderboardPage {
  #filters = h("section.card");
  #boards = h("div.stack");
  element = h("div.sheet.leaderboard");
  #chosen = { language: "", collection: "", everything: false, length: false };
  #since = h("input", { type: "date", onchange: () => attempt(() => this.#load()) });
  #until = h("input", { type: "date", onchange: () => attempt(() => this.#load()) });
  #profiles = null; // no filter changes them
  #verifier = null; // whose refuted claims are shown
  #call = latestOnly();

  title = () => t("Leaderboard");

  async open() {
    this.#profiles = null;
    fill(this.element, h("h2", {}, t("Leaderboard")), this.#filters, fill(this.#boards, loading()));
    await this.#load();
  }

  async #load() {
    const { language, collection, everything, length } = this.#chosen;
    const day = ({ value }, daysLater) => (value ? startOf(value, daysLater) : null);
    const only = {
      blind_only: !everything,
      language,
      collection,
      since: day(this.#since, 0),
      until: day(this.#until, 1),
    };
    const found = await this.#call("leaderboard", { only, control_length: length, with_profiles: !this.#profiles });
    if (!found) return;
    const { boards, profiles, collections } = found;
    this.#profiles = profiles ?? this.#profiles;
    this.#drawFilters(collections);
    const rated = boards.filter((board) => board.votes);
    fill(
      this.#boards,
      this.#drawCards(boards, h("div.stack")),
      rated.length > 0 &&
        h(
          "small",
          {},
          t(
            "Bradley-Terry ratings with 95% intervals. Under each position is the range of ranks that the intervals allow. 100 points more means winning about 64% of the time.",
          ),
        ),
      profileCard(boards[0], this.#profiles ?? {}),
      rated.length > 0 && headToHead(rated, only),
    );
  }

  /** Refuted claims are of one verifier at a time, since two verifiers' figures cannot be compared. */
  #drawCards(boards, element) {
    const reach = Map.groupBy(boards.flatMap(({ ratings }) => ratings.flatMap(({ refuted }) => refuted)), checkedBy);
    const names = [...reach.keys()].sort((a, b) => reach.get(b).length - reach.get(a).length);
    const verifier = reach.has(this.#verifier) ? this.#verifier : names[0];
    const choose = (name) => {
      this.#verifier = name;
      this.#drawCards(boards, element);
    };
    return fill(
      element,
      h("div.cards", {}, boards.map((board) => boardCard(board, verifier, () => this.#clearFilters()))),
      names.length > 1 &&
        h("div.fields.verifiers", {}, selectField(t("Checked by"), names.map((name) => [name, name]), verifier, choose)),
      verifier &&
        h(
          "small",
          {},
          t(
            "Refuted claims are model-made: {verifier} checked them, and it errs too. They count each model's checked answers, whatever the filters.",
            { verifier },
          ),
        ),
    );
  }

  #clearFilters() {
    Object.assign(this.#chosen, { language: "", collection: "" });
    this.#since.value = this.#until.value = "";
    attempt(() => this.#load());
  }

  #drawFilters(collections) {
    const set = (key) => (value) => {
      this.#chosen[key] = value;
      attempt(() => this.#load());
    };
    const choice = (label, key, options) =>
      selectField(label, [["", t("All")], ...options], this.#chosen[key], set(key));
    fill(
      this.#filters,
      h(
        "div.fields",
        {},
        choice(t("Question language"), "language", [
          ["en", "English"],
          ["ja", "日本語"],
        ]),
        choice(
          t("Collection"),
          "collection",
          collections.map((name) => [name, collectionName(name)]),
        ),
        field(t("First day"), this.#since),
        field(t("Last day"), this.#until),
      ),
      h(
        "div.row",
        {},
        toggle(t("Count named and flagged votes too"), this.#chosen.everything, set("everything")),
        toggle(t("Control for answer length"), this.#chosen.length, set("length")),
      ),
    );
  }
}

const checkedBy = ({ verifier, calibration }) =>
  calibration ? t("{verifier}, calibration {id}", { verifier, id: calibration.slice(0, 8) }) : verifier;

function refutedCell(found) {
  if (!found) return "–";
  const { per_hundred, refuted, checked } = found;
  return [h("strong", {}, per_hundred.toFixed(1)), h("span.detail", {}, t("{refuted} of {checked}", { refuted, checked }))];
}

/** One group of models that have met, on a scale of its own. */
function ratingChart(ratings, verifier) {
  const least = Math.min(...ratings.map(({ lower }) => lower));
  const span = Math.max(...ratings.map(({ upper }) => upper)) - least || 1;
  const place = (value) => `${((value - least) / span) * 100}%`;
  const row = ({ model, note, system, position, rank, worst_rank, rating, lower, upper, votes, caveat, refuted }) => [
    [
      h("strong", {}, position),
      rank < worst_rank &&
        h("span.detail", { title: t("Between {rank} and {worst_rank}", { rank, worst_rank }) }, `${rank}–${worst_rank}`),
    ],
    [
      modelName(model),
      h("small", {}, t("{count} votes", { count: votes })),
      systemNote(system),
      note && h("span.caveat", {}, `⚠ ${told(note)}`),
    ],
    h(
      `span.interval${caveat ? ".doubted" : ""}`,
      { role: "img", "aria-label": `${Math.round(lower)} – ${Math.round(upper)}` },
      h("span.range", { style: `left: ${place(lower)}; right: calc(100% - ${place(upper)})` }),
      h("span.point", { style: `left: ${place(rating)}` }),
    ),
    [h("strong", {}, Math.round(rating)), h("small", {}, `±${Math.round(upper - rating)}`)],
    ...(verifier ? [refutedCell(refuted.find((each) => checkedBy(each) === verifier))] : []),
  ];
  const headings = [t("Rank"), t("Models ({count})", { count: ratings.length }), "", t("Rating")];
  if (verifier) headings.push(h("span.refuted-heading", {}, t("Refuted per 100 claims"), h("span.tag", {}, t("Model-made"))));
  return table(headings, ratings.map(row));
}

const byGroup = (ratings) => Object.values(Object.groupBy(ratings, ({ group }) => group));

const groupHeading = (index) => h("h4", {}, t("Group {number}", { number: index + 1 }));

function boardCard({ judge, votes, left_out, ratings, notes, filtered }, verifier, clearFilters) {
  const groups = byGroup(ratings);
  return h(
    "section.card.board",
    {},
    h(
      "div.row",
      {},
      h("h3", {}, judge ?? t("People")),
      judge && h("span.tag", {}, t("A model's votes")),
      h("small", {}, t("{count} votes", { count: votes })),
    ),
    left_out > 0 && h("small", {}, t("Named or flagged votes left out: {count}", { count: left_out })),
    notes.map((note) => h("p.note", {}, told(note))),
    groups.map((group, index) => [groups.length > 1 && groupHeading(index), ratingChart(group, verifier)]),
    !votes && filtered && h("p", {}, button("", t("Clear the filters"), clearFilters)),
    !votes && !filtered && emptyState(t("No blind votes yet."), getVotes()),
  );
}

function hallucinationCell({ rate, labelled, by_type }) {
  const types = Object.entries(by_type).map(([type, rate]) => `${typeName(type)} ${share(rate)}`);
  const facts = [t("{count} labelled", { count: labelled }), ...types];
  return [figure(rate), h("span.detail", {}, facts.join(" · "))];
}

function benchmarkLine(result) {
  const apart = result.apart.map((part) => ` (${told(part)})`).join("");
  const text = `${selectionName(result)} ${share(result.score.value)}${apart}`;
  return readsAll() ? h("a.link.detail", { href: `#/benchmarks/${result.run_id}` }, text) : h("span.detail", {}, text);
}

function speedCell({ tokens_per_second, first_token_seconds }) {
  const wait = t("{seconds} s", { seconds: first_token_seconds.toFixed(1) });
  return [
    t("{speed} tokens/s", { speed: tokens_per_second.toFixed(1) }),
    h("span.detail", {}, t("First token"), " ", wait),
  ];
}

function profileCard({ ratings }, profiles) {
  const row = ({ id, label, hallucinations, benchmarks, speed, memory_gb }) => [
    modelName(label),
    Math.round(ratings.find((each) => each.id === id)?.rating) || "–",
    hallucinations ? hallucinationCell(hallucinations) : "–",
    benchmarks.length ? benchmarks.map(benchmarkLine) : "–",
    speed ? speedCell(speed) : "–",
    memory_gb ? `≈ ${memory_gb} GB` : "–",
  ];
  const groups = byGroup(ratings)
    .map((group, index) => [groupHeading(index), group.flatMap(({ id }) => profiles[id] ?? [])])
    .filter(([, members]) => members.length);
  const unrated = Object.values(profiles).filter(({ id }) => !ratings.some((each) => each.id === id));
  const headings = [
    t("Model"),
    t("People's rating"),
    t("Answers with a hallucination"),
    t("Benchmarks"),
    t("Speed"),
    t("Memory"),
  ];
  const part = (heading, members) => members.length > 0 && [heading, table(headings, members.map(row))];
  const parts =
    groups.length > 1
      ? [
          h("p.note", {}, t("Models in different groups never met, so their ratings cannot be compared.")),
          groups.map(([heading, members]) => part(heading, members)),
          part(h("h4", {}, t("Not rated")), unrated),
        ]
      : part(null, [...(groups[0]?.[1] ?? []), ...unrated]);
  return parts && h("section.card.profiles", {}, h("h3", {}, t("Quality and cost")), parts);
}
