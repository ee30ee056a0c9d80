// English is written in place; the files in ja/ map each English text, the server's too, to Japanese.

import { preferences } from "./preferences.js";

const japanese = await (await fetch(new URL("../ja.json", import.meta.url))).json();

export const language = () => preferences.language ?? (navigator.language.startsWith("ja") ? "ja" : "en");

const COUNTED = /\{(\w+)\} (call|case|item|judgment|loss|pair|question|record|tie|token|vote|win)e?s\b/g;

/** English is written in the plural: "{count} cases" reads "1 case" when the count is one. */
const singular = (template, values) =>
  template.replace(COUNTED, (whole, name, noun) => (String(values[name]) === "1" ? `{${name}} ${noun}` : whole));

export function t(template, values = {}) {
  const text = (language() === "ja" && japanese[template]) || singular(template, values);
  return text.replace(/\{(\w+)\}/g, (whole, name) => values[name] ?? whole);
}

/**
 * A message from the server. A plain string is someone's own text.
 * @type {(message: import("./records.js").Message | string) => string}
 */
export function told(message) {
  if (typeof message === "string") return message;
  const texts = Object.entries(message.values).map(([name, value]) => [name, told(value)]);
  return t(message.template, Object.fromEntries(texts));
}

/** A scene's text, which comes in both languages. */
export const local = (bilingual) => bilingual[language()];

export const percent = (probability) => `${Math.round(probability * 100)}%`;

export const when = (seconds) =>
  new Date(seconds * 1000).toLocaleString(language(), { dateStyle: "medium", timeStyle: "short" });

/**
 * A default name, such as "Queue 2026-03-01", or "Queue 2026-03-01 (2)" if that is taken.
 * @type {(word: string, taken?: string[]) => string}
 */
export function namedForToday(word, taken = []) {
  const today = `${word} ${new Date().toLocaleDateString("sv")}`; // Swedish writes dates in that order
  let name = today;
  for (let number = 2; taken.includes(name); number++) name = `${today} (${number})`;
  return name;
}

/** The start of a day in the browser's time zone, in seconds. */
export function startOf(day, daysLater = 0) {
  const date = new Date(`${day}T00:00`);
  return date.setDate(date.getDate() + daysLater) / 1000;
}

export const letter = (position) => String.fromCharCode(65 + position);
