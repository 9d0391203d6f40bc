// @ts-nocheck
// The hourglass of a contest or a room.

import { h, s } from "./dom.js";
import { clockText, t } from "../texts/texts.js";

const GLASS = "M5 3H35C35 20 22 24 22 30S35 40 35 57H5C5 40 18 36 18 30S5 20 5 3Z";
const SAND = 23; // its height
const LAST_SECONDS = 10;

/** Its element, and the function that sets it. */
export function hourglass(full) {
  const [upper, lower] = [s("rect", { width: 40 }), s("rect", { width: 40 })];
  const stream = s("path.stream", { d: "M20 30V57" });
  const digits = h("b");
  const element = h(
    "div.hourglass",
    { role: "timer", "aria-label": t("contest.hourglass") },
    s(
      "svg",
      { viewBox: "0 0 40 60", "aria-hidden": "true" },
      s("clipPath", { id: "glass" }, s("path", { d: GLASS })),
      s("g.sand", { "clip-path": "url(#glass)" }, upper, lower, stream),
      s("path.glass", { d: `${GLASS}M2 3H38M2 57H38` }),
    ),
    digits,
  );

  function set(seconds, running) {
    const above = SAND * Math.sqrt(seconds / full); // the glass narrows, so the last sand sinks fastest
    const below = SAND - above;
    for (const [sand, y, height] of [
      [upper, 30 - above, above],
      [lower, 57 - below, below],
    ]) {
      sand.setAttribute("y", y);
      sand.setAttribute("height", height);
    }
    digits.textContent = clockText(Math.ceil(seconds));
    element.classList.toggle("running", running && seconds > 0);
    element.classList.toggle("bad", running && seconds <= LAST_SECONDS);
  }
  return [element, set];
}
