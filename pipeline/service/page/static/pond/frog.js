// @ts-nocheck
// A clan's frog. Each rival clan wears a badge of its own shape, so that colour is never the only difference.

import { s } from "../parts/dom.js";

const BADGES = [
  null,
  "M0 -7.5L7.5 5.5H-7.5Z",
  "M-5.5 -5.5H5.5V5.5H-5.5Z",
  "M0 -6A6 6 0 1 0 .01 -6Z",
  "M-2.5 -7H2.5V-2.5H7V2.5H2.5V7H-2.5V2.5H-7V-2.5H-2.5Z",
  "M-9 -3H9V3H-9Z",
];

/** The player's own clan is 0. */
export const frogShape = (clan) =>
  s(
    `g.clan-${clan}`,
    s("use.body", { href: "#frog" }),
    BADGES[clan] && s("path.badge", { d: BADGES[clan], transform: "translate(0 13) scale(1.1)" }),
  );
