// Practice: one puzzle of the bank after another, with hints and reviews and without a list.

import { go, link } from "../parts/address.js";
import { fill, h } from "../parts/dom.js";
import { notice } from "../parts/notice.js";
import { load, save } from "../parts/saved.js";
import { button, emptyCard, linkButton, menu } from "../parts/widgets.js";
import { isRefusal } from "../service/connection.js";
import { getBoard, getPractice, getPracticeById, getSettings, puzzleRoutes } from "../service/routes.js";
import { keysBelow, named, puzzleTitle, t } from "../texts/texts.js";
import { Attempt } from "./attempt.js";
import { PuzzlePlay } from "./play.js";
import { Result } from "./result.js";

/** @import { PracticePuzzle } from "speedfrog/api" */

/** @type {() => Record<string, string>} */
const wishes = () => load("practice", {}).wishes ?? {};

/** @type {(error: unknown) => null} */
function noneFound(error) {
  if (isRefusal(error, "no_puzzle", "not_found", "invalid")) return null;
  throw error;
}

/** @type {(main: HTMLElement, parameters: Record<string, string>) => Promise<unknown>} */
export async function practiceScreen(main, { id }) {
  const [board, settings, puzzle] = await Promise.all([getBoard(), getSettings(), puzzleFor(id)]);
  if (!puzzle) {
    const others = h("div.row", linkButton(null, t("days.title"), link("days")));
    return fill(main, emptyCard(t("practice.none"), h("p", t("practice.none_why")), others));
  }
  save("practice", { wishes: wishes(), id: puzzle.id });
  history.replaceState(null, "", link("practice", { id: puzzle.id }));
  const heading = h(
    "div.heading",
    h("p.date", t("practice.title")),
    h("h1", puzzleTitle(puzzle) ?? t("practice.title")),
    h(
      "div.wishes",
      wishMenu("difficulty", t("practice.difficulty"), t("practice.any_difficulty"), "difficulty"),
      wishMenu("theme", t("practice.theme"), t("practice.any_theme"), "idea"),
      button("next", t("practice.skip"), () => next(wishes())),
    ),
  );
  const result = new Result(
    puzzle,
    settings,
    button("play", t("practice.next"), () => next(wishes()), "main large"),
  );
  await new PuzzlePlay(main, board, result, heading, null).update();
}

/**
 * The puzzle that the address names, or the one that was left unsolved, or else a new one.
 * @type {(id?: string) => Promise<PracticePuzzle | null>}
 */
async function puzzleFor(id) {
  const last = load("practice", {}).id;
  const known = id ?? (load(`practice.${last}`)?.fewest ? null : last);
  return (known && (await getPracticeById(known).catch(noneFound))) || (await newPuzzle(wishes())) || newPuzzle({});
}

/**
 * The server draws by lot, so the puzzle that the player has just left may need a second or third draw. A solved one
 * comes back only when the player has solved all, and then begins anew.
 * @type {(wanted: object, draws?: number) => Promise<PracticePuzzle | null>}
 */
async function newPuzzle(wanted, draws = 3) {
  const puzzle = await getPractice(wanted).catch(noneFound);
  if (!puzzle) return null;
  if (draws > 1 && puzzle.id === load("practice", {}).id) return newPuzzle(wanted, draws - 1);
  const attempt = new Attempt(puzzleRoutes(puzzle).queue, puzzle.id);
  if (attempt.saved.fewest) attempt.change({ moves: [] });
  return puzzle;
}

/** @param {Record<string, string>} wanted */
async function next(wanted) {
  const puzzle = await newPuzzle(wanted);
  save("practice", { ...load("practice"), wishes: wanted });
  if (puzzle) go("practice", { id: puzzle.id });
  else notice("screen", t("practice.no_match"));
}

/** @type {(wish: string, label: string, any: string, kind: string) => HTMLElement} */
function wishMenu(wish, label, any, kind) {
  const options = keysBelow(kind).map((value) => ({ value, label: named(kind, value) }));
  const choose = (/** @type {string} */ value) => next({ ...wishes(), [wish]: value });
  return menu(wish, label, [{ value: "", label: any }, ...options], wishes()[wish] ?? "", choose);
}
