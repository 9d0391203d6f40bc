// The stones of a contest's running turn. Each change goes to the outbox at once, so stones count as they are laid.

import { onDelivery, waiting } from "../service/outbox.js";
import { cellsOf } from "./grid.js";
import { allStones } from "./score.js";

/** @import { CheckedStone } from "speedfrog/api" */
/** @import { StoneGrid } from "./grid.js" */
/** @import { Entry } from "../service/outbox.js" */

export class LaidStones {
  #turn = -1;
  /** @type {number[][]} */
  #stored = []; // those that the server has

  /**
   * @param {{ queue: string, lay: (stones: number[][], turn: number) => void }} routes
   * @param {() => void} redraw
   */
  constructor(routes, redraw) {
    this.routes = routes;
    onDelivery(routes.queue, ({ entry, refusal }) => {
      if (!this.#isLaying(entry)) return;
      if (!refusal) this.#stored = entry.body.stones;
      redraw();
    });
  }

  /** @param {Entry} entry */
  #isLaying({ path, body }) {
    return path.endsWith("/stones") && body.turn === this.#turn;
  }

  /**
   * Each is a cell and a symbol.
   * @returns {number[][]}
   */
  get list() {
    return waiting(this.routes.queue).findLast((entry) => this.#isLaying(entry))?.body.stones ?? this.#stored;
  }

  /** Whether the turn's end waits in the outbox. */
  get isHandedIn() {
    return waiting(this.routes.queue).some((entry) => entry.body?.turn === this.#turn && !this.#isLaying(entry));
  }

  /**
   * Take the server's stones when a turn begins. Later answers may be older than what this page has laid.
   * @type {(turn: number, laid: number[][]) => void}
   */
  begin(turn, laid) {
    if (turn !== this.#turn) [this.#turn, this.#stored] = [turn, laid];
  }

  /**
   * The symbol 0 takes a stone off. A try at a wrong stone has only one.
   * @type {(cell: number, symbol: number, isTry: boolean) => void}
   */
  lay(cell, symbol, isTry) {
    const others = isTry ? [] : this.list.filter(([other]) => other !== cell);
    this.routes.lay(symbol ? [...others, [cell, symbol]] : others, this.#turn);
  }
}

/**
 * Right stones wear their player's colour, and the wrong ones among `checked` have a cross.
 * @param {StoneGrid} grid
 * @param {{ grid: string, stones_left: number[], wrong_stone: number | null, log: unknown[] }} contest
 * @param {{ stones: number[][], checked: CheckedStone[], locked: boolean }} turn
 */
export function drawContestGrid(grid, contest, { stones, checked, locked }) {
  const fixed = cellsOf(contest.grid);
  /** @type {Record<number, string>} */
  const marks = {};
  const laid = Object.fromEntries(stones);
  for (const { cell, seat, right } of allStones(contest)) if (right) marks[cell] = `earned clan-${seat}`;
  for (const { cell, symbol } of checked)
    if (!fixed[cell] && !laid[cell]) [laid[cell], marks[cell]] = [symbol, "wrong"];
  const left = contest.stones_left.map((count, n) => count - stones.filter(([, symbol]) => symbol === n + 1).length);
  grid.draw({ fixed, laid, marks, left, only: contest.wrong_stone, locked });
}
