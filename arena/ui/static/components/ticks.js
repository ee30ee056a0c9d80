// A row of boxes to tick.

import { h } from "../lib/dom.js";

/**
 * @param {string[]} values
 * @param {string[]} ticked
 * @param {(ticked: string[]) => void} onchange Gets them in the order of `values`.
 * @param {(value: string) => string} [nameOf]
 */
export function ticks(values, ticked, onchange, nameOf = (value) => value) {
  const changed = () => onchange(values.filter((_, index) => boxes[index].checked));
  const boxes = values.map((value) =>
    h("input", { type: "checkbox", checked: ticked.includes(value), onchange: changed }),
  );
  return h(
    "div.row.start",
    {},
    values.map((value, index) => h("label.switch", {}, boxes[index], nameOf(value))),
  );
}
