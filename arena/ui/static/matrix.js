// Who beat whom. Each cell opens onto its battles.

import { call, pictureUrl } from "./api.js";
import { button, fill, h, select } from "./dom.js";
import { table } from "./figures.js";
import { attempt } from "./notices.js";
import { noteRevealed } from "./preferences.js";
import { percent, t } from "./text.js";

export function headToHead(boards, only) {
  const [grid, list] = [h("div.matrix"), h("div.stack")];

  function draw({ judge, standings, records }) {
    const byPlaces = new Map(records.flatMap(([i, j, wins, ties, losses]) => [[`${i} ${j}`, [wins, ties, losses]], [`${j} ${i}`, [losses, ties, wins]]]));
    const cell = (i, j) => {
      const record = byPlaces.get(`${i} ${j}`);
      if (!record) return "";
      const [wins, ties, losses] = record;
      const share = (wins + ties / 2) / (wins + ties + losses);
      const title = t("{first} against {second}: {wins} wins, {ties} ties, {losses} losses", { first: standings[i].label, second: standings[j].label, wins, ties, losses });
      const tint = `color-mix(in srgb, var(${share > 0.5 ? "--good" : "--bad"}) ${Math.abs(share - 0.5) * 70}%, transparent)`;
      const open = () => attempt(() => showMeetings(title, { only, judge, first: standings[i].id, second: standings[j].id }));
      return button("", [percent(share), h("small", {}, wins + ties + losses)], open, { title, "aria-label": title, style: `background: ${tint}` });
    };
    const rows = standings.map(({ label }, i) => [`${i + 1}. ${label}`, ...standings.map((_, j) => cell(i, j))]);
    fill(grid, table(["", ...standings.map(({ label }, j) => h("span", { title: label }, j + 1))], rows));
    fill(list);
  }

  async function showMeetings(title, query) {
    const meetings = await call("meetings", query);
    // This list says who was in a battle, so a later vote on one is not blind.
    noteRevealed(meetings.map(({ comparison_id }) => comparison_id).filter(Boolean));
    fill(list, h("h3", {}, title), h("div.entries", {}, meetings.map(meeting)), !meetings.length && h("p.hint", {}, t("These battles are not open to you.")));
    list.scrollIntoView({ block: "nearest" });
  }

  const options = boards.map(({ judge }, index) => [`${index}`, judge ?? t("People")]);
  draw(boards[0]);
  return h(
    "section.card",
    {},
    h("div.row", {}, h("h3", {}, t("Head to head")), boards.length > 1 && select(t("Head to head"), options, "0", (index) => draw(boards[index]))),
    h("small", {}, t("The row's share of wins against the column, with a tie as half, above the number of votes.")),
    grid,
    list,
  );
}

function meeting({ comparison_id, title, picture_id, outcome }) {
  return h(
    "a.entry",
    { href: comparison_id && `#/compare/${comparison_id}` },
    picture_id ? h("img", { src: pictureUrl(picture_id, true), alt: "", loading: "lazy" }) : h("span.no-picture", {}, t("No picture")),
    h("strong", {}, title),
    h(`span.tag${[".flag", "", ".chosen"][outcome + 1]}`, {}, [t("Loss"), t("Tie"), t("Win")][outcome + 1]),
  );
}
