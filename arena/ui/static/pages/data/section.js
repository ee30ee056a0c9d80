// What is under Export in the header: taking data out, and reporting on it.

import { button, fill, h } from "../../lib/dom.js";
import { t } from "../../lib/text.js";
import { viewIn } from "../history/view.js";
import { DataPage } from "./data.js";
import { ReportPage } from "./report.js";

export class DataSection {
  element = h("div.sheet");
  #tabs = h("div.segments.data-tabs", { role: "group" });
  #pages = { export: new DataPage(), report: new ReportPage() };
  /** @type {"export" | "report"} */
  #shown = "export";

  title = () => this.#pages.export.title();

  /** @param {string} [address] Without one, what was last shown is taken up again. */
  open(address) {
    const [name, ...rest] = address?.split("-") ?? [];
    if (address !== undefined) this.#shown = name === "report" ? name : "export";
    const titles = { export: t("Data"), report: t("Report") };
    const tabs = Object.entries(titles).map(([key, title]) =>
      button("", title, () => location.assign(`#/data/${key}`), { "aria-pressed": key === this.#shown }),
    );
    fill(this.#tabs, tabs);
    fill(this.element, this.#tabs, this.#pages[this.#shown].element);
    const view = viewIn(location.hash);
    if (this.#shown === "report") return this.#pages.report.open(rest.length ? rest : undefined, view.judge);
    return this.#pages.export.open(address === undefined ? undefined : view);
  }
}
