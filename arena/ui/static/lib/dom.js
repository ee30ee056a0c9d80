// Building elements. Strings only ever become text nodes, so nothing a model writes can become markup.

import { changePlace } from "./place.js";

const attributesOf = new WeakMap(); // as `h` was last given them
const containers = new WeakSet(); // what pages `fill`, and so hold on to

const holdsFocus = (node) => node.contains(document.activeElement);

/**
 * `h("button.primary", { onclick }, "Ask")`. Null and false children and attributes are skipped.
 *
 * Moving a field drops its focus and ends an IME composition. So where the element asked for is on the page and holds
 * the focus, that one is brought up to date and returned, with what is typed in it. A wrapper is known by the child
 * that it is given again, and anything else by its `key`: a list of values that no other element shares.
 */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const nodes = toNodes(children);
  const element = keyedInUse(attributes.key) ?? wrapperInUse(tag, classes, nodes) ?? document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  setAttributes(element, attributes);
  if (nodes.length) setChildren(element, nodes); // a container keeps its content until the page fills it
  return element;
}

/** Replaces the content. Children that are already there stay attached, and a rebuilt control gets its focus back. */
export function fill(element, ...children) {
  containers.add(element);
  setChildren(element, toNodes(children));
  return element;
}

function toNodes(children) {
  const shown = children.flat(Infinity).filter((child) => child || child === 0);
  return shown.map((child) => (child instanceof Node ? child : new Text(child)));
}

function keyedInUse(key) {
  if (!key) return null;
  for (let element = document.activeElement; element; element = element.parentElement) {
    const own = attributesOf.get(element)?.key;
    if (own?.length === key.length && key.every((part, index) => part === own[index])) return element;
  }
  return null;
}

/** Only the first class says what an element is. The others may be its state. */
function wrapperInUse(tag, classes, nodes) {
  const parent = nodes.find(holdsFocus)?.parentElement;
  const alike = parent?.localName === tag && parent.classList[0] === classes[0];
  return alike && !containers.has(parent) ? parent : null;
}

function setAttributes(element, attributes) {
  const before = attributesOf.get(element) ?? {};
  attributesOf.set(element, attributes);
  for (const name of Object.keys({ ...before, ...attributes })) {
    const value = attributes[name];
    if (name === "key" || value === before[name]) continue;
    if (name.startsWith("on")) {
      element.removeEventListener(name.slice(2), before[name]);
      element.addEventListener(name.slice(2), value);
    } else if (name.startsWith("aria-") && value != null) element.setAttribute(name, value);
    else if (value != null && value !== false) element.setAttribute(name, value === true ? "" : value);
    else if (name !== "open") element.removeAttribute(name); // a fold does not close on whoever is typing in it
  }
}

function setChildren(element, nodes) {
  const focused = document.activeElement;
  const inUse = nodes.find(holdsFocus);
  const findTwin = !inUse && holdsFocus(element) && twinFinder(element, focused);
  const kept = new Set(nodes);
  for (const old of [...element.childNodes]) if (!kept.has(old)) old.remove();
  let next = element.firstChild;
  for (const node of nodes) {
    const stays = node === next || (node === inUse && node.parentNode === element);
    if (stays) next = node.nextSibling;
    else element.insertBefore(node, next);
  }
  if (focused === document.activeElement) return;
  const successor = inUse ? focused : findTwin && findTwin();
  if (successor) giveFocusBack(successor, focused);
}

function giveFocusBack(control, from) {
  const { selectionStart, selectionEnd, selectionDirection } = from;
  const give = () => {
    if (document.activeElement !== document.body) return; // the page has put it somewhere on purpose
    control.focus({ preventScroll: true });
    if (selectionStart != null) control.setSelectionRange(selectionStart, selectionEnd, selectionDirection);
  };
  if (control.isConnected) give();
  else queueMicrotask(give); // by then the draw has put it on the page
}

/** Call it before `element` is drawn again, and its result afterwards, for the control that replaced `focused`. */
function twinFinder(element, focused) {
  if (focused.matches("a:not(:focus-visible)")) return null; // a link that was clicked would take the Enter key
  const before = controlsIn(element);
  const old = before.find(({ control }) => control === focused);
  if (!old) return null;
  const namesakes = (controls, { kind, words }) => controls.filter((each) => each.kind === kind && each.words === words);
  return () => {
    const after = controlsIn(element);
    const [were, are] = [namesakes(before, old), namesakes(after, old)];
    // When one of several alike has come or gone, there is no telling which is which.
    if (are.length) return are.length === were.length ? are[were.indexOf(old)].control : null;
    const there = after[before.indexOf(old)]; // a button may change its words, as Archive does to Bring back
    const reworded = focused.matches("a, button") && there?.kind === old.kind && !namesakes(before, there).length;
    return reworded && there.control.className === focused.className ? there.control : null;
  };
}

/** A control's `kind` includes the labels and data of the rows that it lies in, which tell one row from the next. */
function controlsIn(element) {
  return [...element.querySelectorAll("a, button, input, select, summary, textarea")].map((control) => {
    const rows = [];
    for (let row = control.parentElement; row !== element; row = row.parentElement)
      rows.push(row.ariaLabel, ...Object.values(row.dataset));
    const kind = JSON.stringify([control.localName, control.type, ...rows.filter(Boolean)]);
    return { control, kind, words: control.ariaLabel ?? (control.closest("label") ?? control).textContent };
  });
}

/** Shows `hash` in the address bar. A step that the person took can be undone with Back. */
export function showAddress(hash, step) {
  if (hash === location.hash) return;
  if (!step) return history.replaceState(history.state, "", hash);
  history.pushState({ ...history.state, place: null }, "", hash);
  changePlace();
}

export function button(style, label, onclick, attributes = {}) {
  return h(`button${style}`, { type: "button", onclick, ...attributes }, label);
}

export const kbd = (key) => h("kbd", { "aria-hidden": true }, key);

export function select(label, options, value, onchange) {
  return h(
    "select",
    { "aria-label": label, onchange: (event) => onchange(event.target.value) },
    options.map(([key, text]) => h("option", { value: key, selected: key === value }, text)),
  );
}

export const field = (label, control) => h("label", {}, label, control);

export const selectField = (label, options, value, onchange) => field(label, select(label, options, value, onchange));

export function toggle(label, checked, onchange) {
  const input = h("input", { type: "checkbox", role: "switch", checked, onchange: () => onchange(input.checked) });
  return h("label.switch", {}, input, label);
}

/** Safari ends a composition before it sends the confirming key, and marks that key only by code 229. */
export const composing = (event) => event.isComposing || event.keyCode === 229;

/** The key of a shortcut, or null if the press belongs to a text field, an IME or the browser. */
export function shortcutKey(event) {
  const key = event.key?.normalize("NFKC").toLowerCase(); // some layouts send full-width digits
  if (composing(event) || event.defaultPrevented || event.altKey || (event.repeat && !key.startsWith("arrow")))
    return null;
  const typing = event.target.closest?.("textarea, select, input:not([type=checkbox], [type=radio])");
  if ((typing && key !== "escape") || (key === "enter" && event.target.closest?.("button, a, summary"))) return null;
  return event.ctrlKey || event.metaKey ? `ctrl+${key}` : key;
}
