// Building elements. Strings only ever become text nodes, so nothing a model writes can become markup.

/** `h("button.primary", { onclick }, "Ask")`. Null and false children and attributes are skipped. */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("aria-") && value != null) element.setAttribute(name, value);
    else if (value != null && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, ...children);
}

/** Children that are already there stay attached: moving a field would drop its focus and end an IME composition. */
export function fill(element, ...children) {
  const controls = () => [...element.querySelectorAll("button, select, input, textarea")];
  const focused = element.contains(document.activeElement) ? controls().indexOf(document.activeElement) : -1;
  const shown = children.flat(Infinity).filter((child) => child || child === 0);
  const nodes = shown.map((child) => (child instanceof Node ? child : new Text(child)));
  const kept = new Set(nodes);
  for (const old of [...element.childNodes]) if (!kept.has(old)) old.remove();
  let next = element.firstChild;
  for (const node of nodes) {
    if (node === next) next = next.nextSibling;
    else element.insertBefore(node, next);
  }
  if (focused >= 0 && document.activeElement === document.body) controls()[focused]?.focus({ preventScroll: true });
  return element;
}

export function showAddress(hash, step) {
  if (hash !== location.hash) history[step ? "pushState" : "replaceState"](null, "", hash);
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
