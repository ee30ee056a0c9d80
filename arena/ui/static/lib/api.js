// Calls to the server. Each throws an Error whose message is ready to show.

import { prefer, preferences } from "./preferences.js";
import { t, told } from "./text.js";

/** @import { Actions, Defaults, Session } from "./records.js" */

const base = new URL("../..", import.meta.url);
/** @type {Defaults} */
export let defaults;
/** @type {Session} */
export let session;

const MOST_MISSED_POLLS = 10;
const GENERATING = [
  ...["ask", "follow_up", "verify_captions", "verify_answers", "verify_pasted", "probe_fact"],
  ...["start_run", "start_control", "resume_run", "start_audit", "resume_audit", "add_detector"],
  ...["look", "retest"],
];
const POLL_MS = 120;
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

class Unreachable extends Error {}

/** The owner's link ends in `#token=KEY`, which a page's own address may follow. */
export const OWNERS_LINK = /^#token=([^#]*)(.*)/;

/** Remembers a key only if it is the owner's, so that a stale link signs nobody out. */
export async function takeOwnerKey(key) {
  const found = /^[!-~]+$/.test(key) && (await post("call/session", "{}", { "X-Arena-Token": key }));
  if (found.kind === "owner") prefer({ token: key });
  return found.kind === "owner";
}

export async function connect() {
  const [, key, address] = location.hash.match(OWNERS_LINK) ?? [];
  if (key !== undefined) {
    history.replaceState(null, "", location.pathname + location.search + address);
    await takeOwnerKey(key);
  }
  session = await call("session");
  prefer({ token: session.token });
  defaults = await call("defaults");
}

export const myName = () => (session && session.kind !== "owner" ? session.name : (preferences.name ?? "me"));

export const isAdmin = () => session.role === "admin";

/** A demo that runs no models, where everyone may read the recording. */
export const isShowcase = () => Boolean(defaults.tour) && !defaults.serve_models;

export const readsAll = () => isAdmin() || isShowcase();

export const mayVerify = () => defaults.serve_models && session.role !== "visitor";

async function unwrap(pending) {
  const response = await pending.catch(() => null);
  if (response?.error?.template) throw new Error(told(response.error));
  if (!response || !("result" in response)) {
    throw new Unreachable(t("The server did not respond. Check that it is running, then try again."));
  }
  return response.result;
}

/** Hugging Face's page, around a ZeroGPU Space, hands out headers that charge the visitor's own quota. */
function quotaHeaders() {
  if (!window.supports_zerogpu_headers || parent === window) return {};
  const channel = new MessageChannel();
  const answered = new Promise((resolve) => (channel.port1.onmessage = ({ data }) => resolve(data)));
  parent.postMessage("zerogpu-headers", "https://huggingface.co", [channel.port2]);
  return Promise.race([answered, sleep(2000)]);
}

function post(path, body, more = {}) {
  const token = session?.token ?? preferences.token ?? "";
  const headers = { "X-Arena-Name": encodeURIComponent(myName()), "X-Arena-Token": token, ...more };
  const options = { method: "POST", body, headers };
  return unwrap(fetch(new URL(path, base), options).then((response) => response.json()));
}

/** Awaited before a model is asked anything, which it can call off by throwing. */
export const hooks = { beforeAsking: async () => {} };

/** @typedef {<A extends keyof Actions>(action: A, args?: Actions[A]["given"]) => Promise<Actions[A]["result"]>} Call */

/** @type {Call} */
export async function call(action, args = {}) {
  const generates = GENERATING.includes(action);
  if (generates && action !== "look") await hooks.beforeAsking(); // a map has its own offer
  return post(`call/${action}`, JSON.stringify(args), generates ? await quotaHeaders() : {});
}

export const addedPages = () => post("pages/offered");

/**
 * A `call` that gives null once it has been made again, so that a slow reply cannot cover a newer one.
 * @type {() => <A extends keyof Actions>(action: A, args: Actions[A]["given"]) => Promise<Actions[A]["result"] | null>}
 */
export function latestOnly() {
  let made = 0;
  return async (action, args) => {
    const turn = ++made;
    const result = await call(action, args);
    return turn === made ? result : null;
  };
}

/**
 * A call after a short wait, which rides out a brief loss of the connection.
 * @type {<A extends keyof Actions>(action: A, args: Actions[A]["given"], ms?: number) => Promise<Actions[A]["result"]>}
 */
export async function poll(action, args, ms = POLL_MS) {
  for (let missed = 0; ; missed++) {
    await sleep(missed ? 1000 : ms);
    try {
      return await call(action, args);
    } catch (error) {
      if (!(error instanceof Unreachable) || missed === MOST_MISSED_POLLS) throw error;
    }
  }
}

export async function upload(file, page) {
  if (file.size > defaults.max_file_bytes) {
    throw new Error(t("The file is larger than the limit of {limit} MB.", { limit: defaults.max_file_bytes / 1e6 }));
  }
  return post(`upload/${page}`, file);
}

export const sendPiece = (token, name, offset, piece) =>
  post(`files/${token}/${offset}?name=${encodeURIComponent(name)}`, piece);

export function pictureUrl(id, small = false) {
  const query = [small && "small", session.picture_key && `key=${session.picture_key}`].filter(Boolean).join("&");
  return new URL(`pictures/${id}${query && "?"}${query}`, base).href;
}
