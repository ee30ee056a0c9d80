// One model's map on the picture, under a label that says whose it is, or what is being waited for.

import { defaults } from "../lib/api.js";
import { button, fill, h } from "../lib/dom.js";
import { atHand, known, locate, whyNotAtHand } from "../lib/locations.js";
import { percent, t } from "../lib/text.js";
import { waitText } from "./answers.js";
import { RegionViewer } from "./region_viewer.js";

/** @import { Location } from "../lib/locations.js" */
/** @import { LookerView, LookupView, Picture } from "../lib/records.js" */
/**
 * @typedef {{ looker: LookerView, phrase: string, also: string[], borrowed: boolean }} Wanted `borrowed` if the looker
 *   did not write the answer
 */

export class MapView {
  viewer;
  /** @type {HTMLElement} */
  element;
  /** @type {Location | null} */
  location = null;
  #label = h("div.map-label", { role: "status" });
  /** @type {Wanted | null} */
  #wanted = null;
  #onchange;

  /**
   * @param {Picture} picture
   * @param {() => void} onchange after the map has come or gone
   */
  constructor(picture, onchange) {
    this.viewer = new RegionViewer(picture);
    this.viewer.element.append(button(".draw", t("Draw a box"), () => this.viewer.startDrawing()));
    this.element = h("div.map", {}, this.viewer.element, this.#label);
    this.#onchange = onchange;
  }

  /** @param {string} [problem] */
  clear(problem) {
    this.#wanted = null;
    this.#light(null);
    fill(this.#label, problem && h("span", {}, problem));
  }

  /**
   * Shows at once what is known already.
   * @param {Wanted} wanted
   */
  want(wanted) {
    this.#wanted = wanted;
    this.#light(known(wanted.looker, wanted.phrase) ?? null);
    if (this.location) this.#say(wanted, this.#byline(wanted, this.location));
    else if (atHand(wanted.looker, wanted.phrase)) this.#say(wanted, h("span.working", {}, t("Looking…")));
    else {
      const offer = defaults.serve_models && button("", t("Download it and look"), () => this.fetch(true));
      this.#say(wanted, [whyNotAtHand(wanted.looker), offer]);
    }
  }

  async fetch(download = false) {
    const wanted = this.#wanted;
    if (!wanted || this.location || !(download || atHand(wanted.looker, wanted.phrase))) return;
    const status = h("span.working", {}, t("Looking…"));
    this.#say(wanted, status);
    /** @param {LookupView} wait */
    const onwait = (wait) => {
      const busy = !wait.place_in_queue && ["reading", "writing"].includes(wait.progress.stage);
      const text = busy ? t("Looking…") : waitText(wait);
      if (status.textContent !== text) fill(status, text);
    };
    try {
      const found = await locate(wanted.looker, wanted.phrase, { also: wanted.also, download, onwait });
      wanted.looker.downloaded ||= download && Boolean(found);
      if (wanted === this.#wanted && found) this.want(wanted);
      else if (wanted === this.#wanted) this.clear(); // another picture's turn came first
    } catch (error) {
      if (wanted === this.#wanted) this.#say(wanted, `⚠ ${/** @type {Error} */ (error).message}`);
    }
  }

  /** @param {Location | null} location */
  #light(location) {
    this.location = location;
    this.viewer.light(location);
    this.#onchange();
  }

  /** @type {(wanted: Wanted, content: unknown) => void} */
  #say({ phrase }, content) {
    fill(this.#label, h("strong", {}, `“${phrase}”`), h("span", {}, content));
  }

  /** @type {(wanted: Wanted, location: Location) => string} */
  #byline({ looker: { label: model }, borrowed }, { yes }) {
    const whose = borrowed
      ? t("Map by {model}, which did not write this answer", { model })
      : t("Map by {model}", { model });
    return yes === null ? whose : `${whose} · ${t("asked if it is there: yes {percent}", { percent: percent(yes) })}`;
  }
}
