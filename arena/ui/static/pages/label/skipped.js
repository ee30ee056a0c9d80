// The items that people skipped, and giving them to someone.

import { table } from "../../components/figures.js";
import { attempt } from "../../components/notices.js";
import { call } from "../../lib/api.js";
import { button, fill, h, selectField } from "../../lib/dom.js";
import { t } from "../../lib/text.js";

/** @import { QueueView, SkippedItem } from "../../lib/records.js" */

const PAGE = 10;

/** @param {SkippedItem} item */
function standing({ complete, waits_for }) {
  if (complete) return h("span.tag.chosen", {}, `✓ ${t("Done since")}`);
  return h("span.tag", {}, waits_for ? t("Waits for {name}", { name: waits_for }) : t("Waits for anyone else"));
}

/**
 * @param {{ view: QueueView, skipped: SkippedItem[], people: string[] }} review
 * @param {() => Promise<void>} redraw
 */
export function skippedCard({ view: { queue }, skipped, people }, redraw) {
  const open = queue.archived ? [] : skipped.filter(({ complete, waits_for }) => !complete || waits_for);
  const chosen = new Set(open.length === 1 ? [open[0].position] : []);
  const list = h("div.stack");
  let [name, shown] = ["", PAGE];

  const reassign = () =>
    attempt(async () => {
      if (!chosen.size) throw new Error(t("First tick the answers to reassign."));
      await call("reassign", { queue_id: queue.id, positions: [...chosen], name: name || null });
      await redraw();
    });
  /** @type {(label: string, items: SkippedItem[]) => HTMLElement} */
  const tick = (label, items) => {
    const checked = items.every(({ position }) => chosen.has(position));
    const onchange = () => {
      for (const { position } of items) chosen[checked ? "delete" : "add"](position);
      draw();
    };
    return h("input", { type: "checkbox", "aria-label": label, checked, onchange });
  };
  /** @param {SkippedItem} item */
  const row = (item) => {
    const text = item.excerpt.trim() || "…";
    const href = `#/label/review-${queue.id}.${item.position}`;
    return [
      open.includes(item) && tick(text, [item]),
      [queue.kind === "spans" ? h("a.link.excerpt", { href }, text) : h("span.excerpt", {}, text), standing(item)],
      item.reasons.map(([who, reason]) => h("div", {}, h("small", {}, who), " ", reason)),
    ];
  };
  const showAll = () => {
    shown = skipped.length;
    draw();
  };
  const draw = () =>
    fill(
      list,
      table(
        [open.length > 1 && tick(t("Tick all that wait"), open), t("The answer"), t("Skipped by")],
        skipped.slice(0, shown).map(row),
      ),
      shown < skipped.length &&
        h("div", {}, button(".quiet", t("Show all {count} skipped", { count: skipped.length }), showAll)),
    );
  draw();
  const options = [["", t("Anyone who has not skipped it")], ...people.map((each) => [each, each])];
  return h(
    "section.card.skipped",
    {},
    h("h3", {}, `${t("Skipped")} (${skipped.length})`),
    list,
    open.length > 0 &&
      h(
        "div.row.start",
        {},
        selectField(t("Give the ticked ones to"), options, name, (/** @type {string} */ value) => {
          name = value;
        }),
        button("", t("Reassign"), reassign),
      ),
  );
}
