// Where a person was on a page, so that Back and Forward return them there.
// Each entry of the tab's history holds an id, and whatever its page has asked it to remember.

/** @type {Map<number, number>} How far each entry was scrolled when it was left. */
const tops = new Map();
let current = 0;
let returning = new AbortController();

/** @type {(key: string) => any} */
export const remembered = (key) => history.state?.[key];

/**
 * For what the address does not say, such as how much of a list is showing.
 * @type {(key: string, value: unknown) => void}
 */
export const remember = (key, value) => history.replaceState({ ...history.state, [key]: value }, "");

/** Call it once the history is at another entry, before drawing that. Says how far it was scrolled, if it was seen. */
export function changePlace() {
  returning.abort();
  tops.set(current, scrollY);
  if (!remembered("place")) remember("place", Math.random());
  current = remembered("place");
  return tops.get(current);
}

/**
 * A page grows as its parts arrive, so this goes on until it is tall enough, or the person does something.
 * @param {number} top
 * @param {HTMLElement} page
 * @param {Promise<unknown>} opened
 */
export function returnTo(top, page, opened) {
  const own = new AbortController();
  returning = own;
  let open = false;
  const scroll = () => {
    if (own.signal.aborted) return;
    scrollTo({ top });
    if (!open || scrollY < top - 1) return;
    own.abort();
    page.querySelector("a:focus")?.scrollIntoView({ block: "nearest" }); // a list may have moved it on
  };
  const growth = new ResizeObserver(scroll);
  growth.observe(page);
  own.signal.onabort = () => growth.disconnect();
  for (const name of ["wheel", "pointerdown", "keydown"]) {
    addEventListener(name, () => own.abort(), { capture: true, signal: own.signal });
  }
  opened.then(() => {
    open = true;
    scroll();
  });
}
