// Asking the server where a model looked. One request runs at a time, only the latest waits, and maps are kept.

import { call, defaults, poll } from "./api.js";
import { t, told } from "./text.js";

/** @import { Box, LocateResult, Lookable, LookerView, LookupView } from "./records.js" */
/**
 * @typedef {LookerView["subject"]} Subject an answer, or the item on a desk
 * @typedef {Omit<LocateResult, "box"> & { box: Box }} Location with its box as a viewer takes it
 */

const MOST_PHRASES = 12; // as on the server
const MOST_KEPT = 500;
const POLL_MS = 150;

/** @type {Map<string, Location>} */
const kept = new Map();
/** @type {Promise<unknown>} */
let running = Promise.resolve();
let asked = 0;

/** @type {(edges: LocateResult["box"]) => Box} */
export const boxOf = ([left, top, right, bottom]) => ({ left, top, right, bottom });

/** @type {(looker: LookerView, phrase: string) => string} */
const keyOf = ({ picture_id, label }, phrase) => JSON.stringify([picture_id, label, phrase]);

/**
 * An answer's claims, and who can look for them: the first looker is the usual one. No model runs for this.
 * @type {(subject: Subject) => Promise<Lookable>}
 */
export const lookable = (subject) => call("lookable", { subject });

/** @type {(looker: LookerView, phrase: string) => Location | undefined} */
export const known = (looker, phrase) => kept.get(keyOf(looker, phrase));

/**
 * Whether a map can be had without a download. A demo has some on record.
 * @type {(looker: LookerView, phrase: string) => boolean}
 */
export const atHand = ({ downloaded, recorded }, phrase) => downloaded || recorded.includes(phrase);

/** @param {LookerView} looker */
export const whyNotAtHand = ({ label: model }) =>
  defaults.serve_models
    ? t("{model} has not been downloaded yet.", { model })
    : t("This demo has maps only for the underlined claims.");

/**
 * Null if another phrase was asked for before this one's turn came.
 * @param {LookerView} looker
 * @param {string} phrase
 * @param {{ also?: string[], download?: boolean, onwait?: (wait: LookupView) => void }} [options] `also` are fetched in the
 *   same batch. Without `download`, a model that is not on the server's disk is refused.
 * @returns {Promise<Location | null>}
 */
export async function locate(looker, phrase, { also = [], download = false, onwait = () => {} } = {}) {
  const turn = ++asked;
  if (!known(looker, phrase)) {
    const mine = running.then(() => {
      if (turn !== asked || known(looker, phrase)) return;
      // One phrase that is not on record would make the whole batch need the model.
      const batch = looker.recorded.includes(phrase) ? also.filter((each) => looker.recorded.includes(each)) : also;
      const phrases = [...new Set([phrase, ...batch])].filter((each) => !known(looker, each));
      return fetchBatch(looker, phrases.slice(0, MOST_PHRASES), download, onwait);
    });
    running = mine.catch(() => {});
    await mine;
  }
  return known(looker, phrase) ?? null;
}

/** @type {(looker: LookerView, phrases: string[], download: boolean, onwait: (wait: LookupView) => void) => Promise<void>} */
async function fetchBatch(looker, phrases, download, onwait) {
  /** @type {LookupView | null} */
  let view = await call("look", { subject: looker.subject, model: looker.model, phrases, download });
  while (view && !view.ended) {
    onwait(view);
    view = await poll("watch_look", { id: view.id }, POLL_MS);
  }
  if (!view?.locations.length) throw new Error(view?.error ? told(view.error) : t("Stopped"));
  for (const [index, found] of view.locations.entries()) {
    kept.set(keyOf(looker, phrases[index]), { ...found, box: boxOf(found.box) });
  }
  for (const key of [...kept.keys()].slice(0, -MOST_KEPT)) kept.delete(key);
}
