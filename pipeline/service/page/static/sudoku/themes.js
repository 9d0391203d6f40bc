// @ts-nocheck
// The themes' symbols, drawn by the service as on its printed sheets.

import { load, save } from "../parts/saved.js";
import { choice } from "../parts/widgets.js";
import { language, named, t } from "../texts/texts.js";

export const themeOf = (book) =>
  [load("theme"), ...Object.keys(book.themes)].find((name) => Object.hasOwn(book.themes, name));

/** Symbols count from 1. German names come with their article. */
export const symbolName = (book, symbol) => book.themes[themeOf(book)][symbol - 1].names[language];

export function symbolPicture(book, symbol, theme = themeOf(book)) {
  const picture = new DOMParser().parseFromString(book.themes[theme][symbol - 1].svg, "image/svg+xml").documentElement;
  picture.setAttribute("aria-hidden", "true");
  return picture;
}

const SAMPLE = 3; // the symbol that stands for its theme

export function themeChoice(book, redraw) {
  const options = Object.keys(book.themes).map((value) => ({
    value,
    title: named("theme", value),
    label: symbolPicture(book, SAMPLE, value),
  }));
  return choice("theme", t("sudoku.theme"), options, themeOf(book), (theme) => {
    save("theme", theme);
    redraw();
  });
}
