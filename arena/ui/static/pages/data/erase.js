// Erasing a person, an import or an uploaded picture, with everything attached.

import { call, latestOnly } from "../../lib/api.js";
import { button, fill, h } from "../../lib/dom.js";
import { table } from "../../components/figures.js";
import { attempt } from "../../components/notices.js";
import { t, told, when } from "../../lib/text.js";
import { thumbnail } from "../../components/viewer.js";

const sized = (kind, count) =>
  ({
    answers: t("Answers: {count}", { count }),
    votes: t("Votes: {count}", { count }),
    spans: t("Labels: {count}", { count }),
  })[kind];

export function eraseFold(open, onerase) {
  const callLatest = latestOnly();
  const [found, done] = [h("div.stack"), h("p.hint", { role: "status" })];
  const search = h("input", {
    type: "search",
    maxlength: 200,
    placeholder: t("Search by name"),
    "aria-label": t("Search by name"),
    oninput: () => attempt(load),
  });

  const eraser = (what, which, name) =>
    button(".quiet.danger", t("Erase"), () =>
      attempt(async () => {
        const going = await call("preview_erasure", { what, which });
        const question = t("Erase {what}? This cannot be undone. With it go:", { what: name });
        if (!confirm([question, ...going.lines.map(told)].join("\n"))) return;
        const { erased } = await call("erase", { what, which: going.which });
        fill(done, t("Erased {count} records.", { count: erased }));
        await Promise.all([load(), onerase()]);
      }),
    );

  async function load() {
    const erasable = await callLatest("erasable", { search: search.value });
    if (!erasable) return;
    const { people, uploads, imports } = erasable;
    const person = ({ name, uploads, votes, labels }) => [
      name,
      uploads,
      votes,
      labels,
      eraser("person", name, name),
    ];
    const imported = ({ id, kind, name, file_name, created_at, size, sets, models }) => [
      h("span", {}, file_name || name, h("br"), h("small", {}, id.slice(0, 8))),
      h("span", {}, sized(kind, size), h("br"), h("small", {}, [...sets, ...models].join(", ") || name)),
      when(created_at),
      eraser("import", id, file_name || name),
    ];
    const upload = ({ picture_id, owner, created_at }) =>
      h(
        "div.upload",
        {},
        thumbnail(picture_id),
        h("small", {}, owner, h("br"), when(created_at)),
        eraser("picture", picture_id, t("this picture")),
      );
    fill(
      found,
      uploads.length > 0 && h("div.uploads", {}, uploads.map(upload)),
      people.length > 0 && table([t("Name"), t("Uploads"), t("Votes"), t("Labels"), ""], people.map(person)),
      imports.length > 0 && table([t("Imported file"), t("What it brought"), t("Time of import"), ""], imports.map(imported)),
      uploads.length + people.length + imports.length === 0 && h("p.hint", {}, t("None found")),
    );
  }

  return h(
    "details.card.erase",
    { open, ontoggle: ({ target }) => target.open && attempt(load) },
    h("summary", {}, t("Erase a person, an import or a picture")),
    h(
      "div.stack",
      {},
      h("p.hint", {}, t("This also clears the mirror. Backups and exports that were made before keep their copy.")),
      search,
      done,
      found,
    ),
  );
}
