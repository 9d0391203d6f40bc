// A player's attempt at one puzzle. It is read from storage each time, since another tab may have changed it.

import { load, save } from "../parts/saved.js";

/**
 * @typedef {object} SavedAttempt
 * @property {number[][]} moves
 * @property {number | null} fewest The fewest moves in which this browser has solved the puzzle.
 * @property {boolean} helped Whether the player has seen a hint, a review or a solution.
 * @property {boolean} solvedWithHelp Whether they had when they last solved it.
 * @property {{ code: string } | null} refused Why the server has refused the last solution, if it has.
 */

export class Attempt {
  /**
   * @param {string} key
   * @param {string} id The puzzle's. What is saved for another one, which an editor has replaced, is ignored.
   */
  constructor(key, id) {
    this.key = key;
    this.id = id;
  }

  /** @returns {SavedAttempt} */
  get saved() {
    const saved = load(this.key);
    const fresh = { moves: [], fewest: null, helped: false, solvedWithHelp: false, refused: null };
    return { ...fresh, ...(saved?.id === this.id && saved) };
  }

  /** @param {Partial<SavedAttempt>} values */
  change(values) {
    save(this.key, { ...this.saved, ...values, id: this.id });
  }

  /** @param {number[][]} moves */
  noteSolved(moves) {
    const { fewest, helped } = this.saved;
    this.change({ moves, fewest: Math.min(fewest ?? Infinity, moves.length), solvedWithHelp: helped, refused: null });
  }
}
