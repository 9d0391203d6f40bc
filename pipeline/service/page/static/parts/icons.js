// @ts-nocheck
// Line drawings on a square of 24.

import { s } from "./dom.js";

const OUTLINES = {
  puzzle: "M4 6h16v14H4zM4 10h16M8 3v4M16 3v4M9 15l2 2 4-4",
  solo: "M4.2 10.3A3.6 3.6 0 1 1 10.6 8h2.8a3.6 3.6 0 1 1 6.4 2.3C24 16 19 20 12 20S0 16 4.2 10.3M7 8h.01M17 8h.01M8 14q4 3.5 8 0",
  sudoku: "M4 4h16v16H4zM12 4v16M4 12h16M8 8h.01M16 16h.01",
  mine: "M8 4h8v6a4 4 0 0 1-8 0zM8 6H4q0 5 4.5 5.5M16 6h4q0 5-4.5 5.5M12 14v6M8 20h8",
  friends: "M9 4a3.5 3.5 0 1 0 .01 0M2.5 20a6.5 6 0 0 1 13 0M16 4.3a3.5 3.5 0 0 1 0 6.4M18 14.6A6 6 0 0 1 21.5 20",
  rules: "M12 3a9 9 0 1 0 .01 0M9.3 9.5a2.8 2.8 0 1 1 4 2.5q-1.3.7-1.3 2M12 17h.01",
  leave: "M10 4H5v16h5M15 8l4 4-4 4M19 12H9",
  key: "M8 11a4.5 4.5 0 1 0 .01 0M11.3 12.2L20 3.5M16 7.5l3 3",
  download: "M12 3v12M8 11l4 4 4-4M5 16v4h14v-4",
  install: "M7 3h10v18H7zM12 8v6M9.5 11.5L12 14l2.5-2.5",
  undo: "M9 5L4 10l5 5M4 10h11a5 5 0 0 1 0 10h-4",
  restart: "M20 4v5h-5M20 9a8.5 8.5 0 1 0 .2 5.5",
  hint: "M9 17v-2.5a6.2 6.2 0 1 1 6 0V17zM10 21h4",
  review: "M10.5 4a6.5 6.5 0 1 0 .01 0M15.5 15.5L21 21",
  turbo: "M13 2L5 14h6l-1 8 9-13h-6z",
  resign: "M5 21V4h14l-3 4.5 3 4.5H5",
  pass: "M5 5l10 7-10 7zM19 5v14",
  play: "M7 4l13 8-13 8z",
  stop: "M8 5v14M16 5v14",
  previous: "M15 5l-7 7 7 7",
  next: "M9 5l7 7-7 7",
  close: "M6 6l12 12M18 6L6 18",
  check: "M4 13l5 5L20 7",
  erase: "M8 20l-5-5L14 4l7 7-9 9zM8 10l7 7M12 20h9",
  share: "M12 15V3M8 7l4-4 4 4M5 12v8h14v-8",
  contest: "M6 3h12M6 21h12M7 3c0 10 10 8 10 18M17 3c0 10-10 8-10 18",
};

export const icon = (name) =>
  s("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": "true" }, s("path", { d: OUTLINES[name] }));
