// English is written in place; the files in ja/ map each English text, the server's too, to Japanese.

import { preferences } from "./preferences.js";

const japanese = await (await fetch(new URL("ja.json", import.meta.url))).json();

export const language = () => preferences.language ?? (navigator.language.startsWith("ja") ? "ja" : "en");

export function t(template, values = {}) {
  const text = (language() === "ja" && japanese[template]) || template;
  return text.replace(/\{(\w+)\}/g, (whole, name) => values[name] ?? whole);
}

/** A message from the server. */
export const told = ({ template, values }) =>
  t(template, Object.fromEntries(Object.entries(values).map(([name, value]) => [name, value.template ? told(value) : value])));

/** A scene's text, which comes in both languages. */
export const local = (bilingual) => bilingual[language()];

export const percent = (probability) => `${Math.round(probability * 100)}%`;

export const when = (seconds) =>
  new Date(seconds * 1000).toLocaleString(language(), { dateStyle: "medium", timeStyle: "short" });

export const letter = (position) => String.fromCharCode(65 + position);
