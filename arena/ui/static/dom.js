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

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

/** Like `fill`, but keyboard focus stays on the control in the same place. */
export function refill(element, ...children) {
  const controls = () => [...element.querySelectorAll("button, select, input, textarea")];
  const focused = controls().indexOf(document.activeElement);
  fill(element, ...children);
  controls()[focused]?.focus({ preventScroll: true });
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

/** Safari ends a composition before it sends the confirming key, and marks that key only by code 229. */
export const composing = (event) => event.isComposing || event.keyCode === 229;

/** The key of a shortcut, or null if the press belongs to a text field, an IME or the browser. */
export function shortcutKey(event) {
  if (composing(event) || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return null;
  const typing = event.target.closest?.("textarea, select, input:not([type=checkbox], [type=radio])");
  return typing && event.key !== "Escape" ? null : event.key?.toLowerCase();
}
