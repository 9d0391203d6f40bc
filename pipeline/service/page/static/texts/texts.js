// @ts-nocheck
// The page's words. Each language is a JSON file beside this one, and all have the same keys.

import { load, save } from "../parts/saved.js";

export const LANGUAGES = { en: "English", de: "Deutsch" };

/** Without its words, the page cannot even say that the server is away. So it waits for them. */
const read = (code) =>
  fetch(new URL(`${code}.json`, import.meta.url))
    .then((answer) => answer.json())
    .then(
      (texts) => (texts.locale ? [code, texts] : readLater(code)),
      () => readLater(code),
    );
const readLater = (code) => new Promise((resolve) => setTimeout(resolve, 1000)).then(() => read(code));
const TEXTS = Object.fromEntries(await Promise.all(Object.keys(LANGUAGES).map(read)));

const wishes = [load("language"), ...navigator.languages.map((tag) => tag.slice(0, 2)), "en"];
export let language = wishes.find((code) => Object.hasOwn(LANGUAGES, code));

export function speak(code) {
  language = code;
  save("language", code);
}

/** A text with its {values} filled in. Where it has plural forms, the value `n` chooses one. */
export function t(key, values = {}) {
  const entry = TEXTS[language][key];
  const text = entry.other ? entry[new Intl.PluralRules(language).select(values.n)] : entry;
  return text.replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

export const hasText = (key) => key in TEXTS[language];

/** For what the service names, such as a bot: one that is newer than these texts goes by its own name. */
export const named = (kind, name) => (hasText(`${kind}.${name}`) ? t(`${kind}.${name}`) : String(name));

/** The names that have a text of this kind, such as the themes of practice puzzles. */
export const keysBelow = (kind) =>
  Object.keys(TEXTS.en).flatMap((key) => (key.startsWith(`${kind}.`) ? [key.slice(kind.length + 1)] : []));

export const refusalText = (code) => t(hasText(`refused.${code}`) ? `refused.${code}` : "refused.internal");

export const puzzleTitle = (puzzle) => puzzle.titles?.[language] ?? puzzle.title;

export const listText = (items) => new Intl.ListFormat(t("locale")).format(items);

/** A span of time in its largest whole unit, such as "2 minutes". */
export function spanText(seconds) {
  const units = Object.entries({ day: 86_400, hour: 3600, minute: 60, second: 1 });
  const [unit, size] = units.find(([, size]) => seconds % size === 0) ?? units.at(-1);
  return new Intl.NumberFormat(t("locale"), { style: "unit", unit, unitDisplay: "long" }).format(seconds / size);
}

/** The time on a clock that counts down: seconds, minutes and seconds, hours, or days. */
export function clockText(seconds) {
  if (seconds < 100) return String(seconds);
  if (seconds < 3600) return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  const [unit, size] = seconds < 172_800 ? ["hour", 3600] : ["day", 86_400];
  return new Intl.NumberFormat(t("locale"), { style: "unit", unit }).format(Math.floor(seconds / size));
}

/**
 * A day such as "2027-03-01" is the same day in every time zone.
 * @type {(day: string, parts?: Intl.DateTimeFormatOptions) => string}
 */
export const dayText = (day, parts = { weekday: "long", day: "numeric", month: "long" }) =>
  new Date(day).toLocaleDateString(t("locale"), { ...parts, timeZone: "UTC" });

export const timeText = (moment) =>
  new Date(moment).toLocaleString(t("locale"), { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" });
