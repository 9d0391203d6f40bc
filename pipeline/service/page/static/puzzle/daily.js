// The screen of a day's puzzle.

import { link, reopen } from "../parts/address.js";
import { fill, h } from "../parts/dom.js";
import { notice } from "../parts/notice.js";
import { button } from "../parts/widgets.js";
import { getBoard, getDay, getSettings } from "../service/routes.js";
import { dayText, puzzleTitle, t } from "../texts/texts.js";
import { DayResult } from "./day-result.js";
import { findTrack, noPuzzles, trackLinks } from "./days.js";
import { PuzzlePlay } from "./play.js";
import { announceNewDay, watchDay } from "./today.js";

/** @import { DayIndex, DayKeys } from "speedfrog/api" */

/** @type {(main: HTMLElement, parameters: Record<string, string>) => Promise<unknown>} */
export async function puzzleScreen(main, { day: date, track: wanted }) {
  const [board, settings, { index, track }] = await Promise.all([getBoard(), getSettings(), findTrack(wanted)]);
  if (!index.days.includes(date ?? index.today)) return fill(main, noPuzzles(index, track, date));
  const day = await getDay(date ?? index.today, track);
  const [heading, solutions] = [h("div.heading"), h("div.offer")];
  const result = new DayResult(day, settings, watchDay(day, follow));
  const play = new PuzzlePlay(main, board, result, heading, [solutions, result.list]);

  function draw() {
    fill(heading, headingParts(result.puzzle, index));
    fill(solutions, solutionsCard(result, play));
  }

  /** @param {DayKeys} now */
  function follow(now) {
    if (now.id !== day.id) {
      reopen();
      return notice("day", t("puzzle.replaced"));
    }
    const { moves, fewest } = result.attempt.saved;
    if (!date && !moves.length && fewest === null) return reopen();
    history.replaceState(null, "", link("puzzle", { day: day.date, track })); // a reload stays with these moves
    result.puzzle = now;
    result.draw();
    draw();
    announceNewDay(t("puzzle.new_day"), "puzzle", { track });
  }

  draw();
  await Promise.all([play.update(), result.refresh()]);
}

/** @type {(day: DayKeys, index: DayIndex) => unknown} */
const headingParts = (day, index) => {
  const { date, track, open } = day;
  return [
    h("p.date", open ? `${t("puzzle.today")} · ${dayText(date)}` : dayText(date, { dateStyle: "full" })),
    h("h1", puzzleTitle(day) ?? t("puzzle.title")),
    h(
      "div.chips",
      trackLinks(index, track, (/** @type {string} */ other) => link("puzzle", { day: !open && date, track: other })),
      h("a", { href: link("days", { track, month: !open && date.slice(0, 7) }) }, t("days.title")),
      h("a", { href: link("practice") }, t("practice.title")),
    ),
  ];
};

/** @type {(result: DayResult, play: PuzzlePlay) => unknown} */
function solutionsCard(result, play) {
  const { solution, computer_solution, date, track } = result.puzzle;
  if (!solution || !computer_solution) return null;

  /** @type {(label: string, moves: number[][]) => HTMLElement} */
  const offer = (label, moves) =>
    button("play", label, () => {
      result.attempt.change({ helped: true });
      play.replay(
        label,
        moves.map((move) => ({ move })),
        true,
      );
    });
  return h(
    "section.card",
    h("h2", t("solutions.title")),
    h(
      "div.row",
      offer(t("solutions.par", { n: solution.length }), solution),
      offer(t("solutions.computer", { n: computer_solution.length }), computer_solution),
    ),
    !track && h("p", h("a", { href: link("sudoku", { day: date }) }, t("solutions.sudokus"))),
  );
}
