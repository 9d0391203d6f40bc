// How many players needed how many moves, with the player's own bar marked.

import { h } from "../parts/dom.js";
import { t } from "../texts/texts.js";

/** @import { DayStats } from "speedfrog/api" */

const BARS = 9; // the last one also holds all who needed more

/** @type {(stats: DayStats, own: number) => HTMLElement} */
export function histogram({ histogram: counts, par, computer_moves: computer }, own) {
  const last = par + BARS - 1;
  const players = Array.from({ length: BARS }, () => 0);
  for (const [moves, count] of Object.entries(counts)) players[Math.min(Number(moves), last) - par] += count;

  /** @type {(count: number, n: number) => HTMLElement} */
  function bar(count, n) {
    const [moves, isOwn] = [par + n, par + n === Math.min(own, last)];
    const label = moves === last ? `${moves}+` : moves;
    const column = h("span.bar", h("small", count || ""));
    column.style.setProperty("--share", count / Math.max(...players));
    return h(
      "li",
      { class: isOwn && "own-bar", "aria-label": t("histogram.bar", { moves: label, n: count }) },
      column,
      h("b", label),
      h(
        "small",
        isOwn ? t("solo.you") : moves === par ? t("puzzle.par") : moves === computer && t("histogram.computer"),
      ),
    );
  }
  return h("figure.histogram", h("figcaption.note", t("histogram.title")), h("ol", players.map(bar)));
}
