// Who beat whom. Each cell opens onto its battles.

import { latestOnly } from "../../lib/api.js";
import { button, fill, h, select } from "../../lib/dom.js";
import { share, table } from "../../components/figures.js";
import { attempt } from "../../components/notices.js";
import { remember, remembered } from "../../lib/place.js";
import { noteRevealed } from "../../lib/preferences.js";
import { t } from "../../lib/text.js";
import { thumbnail } from "../../components/viewer.js";

export function headToHead(boards, only) {
  const [grid, list] = [h("div.matrix"), h("div.stack")];
  const callLatest = latestOnly();
  const titles = new Map(); // of the cells, by their two models' ids

  function draw({ judge, ratings, records }) {
    const byPlaces = new Map();
    for (const [i, j, wins, ties, losses] of records) {
      byPlaces.set(`${i} ${j}`, [wins, ties, losses]).set(`${j} ${i}`, [losses, ties, wins]);
    }
    const cell = (i, j) => {
      const record = byPlaces.get(`${i} ${j}`);
      if (!record) return "";
      const [wins, ties, losses] = record;
      const won = (wins + ties / 2) / (wins + ties + losses);
      const title = t("{first} against {second}: {wins} wins, {ties} ties, {losses} losses", {
        first: ratings[i].model,
        second: ratings[j].model,
        wins,
        ties,
        losses,
      });
      titles.set(`${ratings[i].id} ${ratings[j].id}`, title);
      const tint = `color-mix(in srgb, var(${won > 0.5 ? "--good" : "--bad"}) ${Math.abs(won - 0.5) * 70}%, transparent)`;
      const open = () =>
        attempt(() => showMeetings(title, { only, judge, first: ratings[i].id, second: ratings[j].id }));
      return button("", [share(won), h("small", {}, wins + ties + losses)], open, {
        title,
        "aria-label": title,
        style: `background: ${tint}`,
      });
    };
    const rows = ratings.map(({ model }, i) => [`${i + 1}. ${model}`, ...ratings.map((_, j) => cell(i, j))]);
    fill(grid, table(["", ...ratings.map(({ model }, j) => h("span", { title: model }, j + 1))], rows));
    fill(list);
  }

  async function showMeetings(title, query, returning = false) {
    const found = await callLatest("meetings", query);
    if (!found || !list.isConnected) return;
    remember("cell", query);
    const meetings = found.filter(Boolean);
    const withheld = found.length - meetings.length;
    const reveal = () => attempt(() => showMeetings(title, { ...query, reveal: true }));
    // This list says who was in a battle, so a later vote on one is not blind.
    noteRevealed(meetings.map(({ comparison_id }) => comparison_id).filter(Boolean));
    const { stored = [], imported = [] } = Object.groupBy(meetings, ({ comparison_id }) =>
      comparison_id ? "stored" : "imported",
    );
    fill(
      list,
      h("h3", {}, title),
      withheld > 0 &&
        h(
          "div.note.row",
          {},
          h(
            "span",
            {},
            t(
              "Not listed, because you can still vote on them blind: {count}. Once you have seen them here, your votes on them are left out of the blind leaderboard.",
              { count: withheld },
            ),
          ),
          button("", t("Show them anyway"), reveal),
        ),
      stored.length > 0 && h("div.entries", {}, stored.map(meeting)),
      imported.length > 0 && [
        h("p.hint", {}, t("These were imported without their answers, so they cannot be opened.")),
        h(
          "div.imported",
          {},
          imported.map(({ title, outcome }) => h("div", {}, outcomeTag(outcome), title)),
        ),
      ],
      !found.length && h("p.hint", {}, t("These battles are not open to you.")),
    );
    if (!returning) list.scrollIntoView({ block: "nearest" });
  }

  const options = boards.map(({ judge }, index) => [`${index}`, judge ?? t("People")]);
  const last = remembered("cell"); // the one that was open, on a return to the same filters
  const lastBoard = boards.findIndex(({ judge }) => judge === last?.judge);
  const returning = lastBoard >= 0 && JSON.stringify(last.only) === JSON.stringify(only);
  const first = returning ? lastBoard : 0;
  const choose = (index) => {
    remember("cell", null);
    draw(boards[index]);
  };
  draw(boards[first]);
  const title = returning && titles.get(`${last.first} ${last.second}`);
  if (title) attempt(() => showMeetings(title, last, true));
  return h(
    "section.card",
    {},
    h(
      "div.row",
      {},
      h("h3", {}, t("Head to head")),
      boards.length > 1 && select(t("Head to head"), options, `${first}`, choose),
    ),
    h("small", {}, t("The row's share of wins against the column, with a tie as half, above the number of votes.")),
    grid,
    list,
  );
}

function outcomeTag(outcome) {
  if (outcome === 0) return h("span.tag", {}, t("Tie"));
  return outcome > 0 ? h("span.tag.chosen", {}, t("Win")) : h("span.tag.flag", {}, t("Loss"));
}

function meeting({ comparison_id, title, picture_id, outcome }) {
  return h(
    "a.entry",
    { href: `#/compare/${comparison_id}` },
    thumbnail(picture_id),
    h("strong", {}, title),
    outcomeTag(outcome),
  );
}
