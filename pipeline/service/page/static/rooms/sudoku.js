// A room of the Sudoku contest, with each player at their own screen. The others see the stones as they are laid.

import { fill, h } from "../parts/dom.js";
import { shortcuts } from "../parts/keys.js";
import { every } from "../parts/lifetime.js";
import { button, enable, reveal, statusLine } from "../parts/widgets.js";
import { onDelivery } from "../service/outbox.js";
import { StoneGrid } from "../sudoku/grid.js";
import { allStones, checkedText, contestResult, pointsTrack } from "../sudoku/score.js";
import { LaidStones, drawContestGrid } from "../sudoku/stones.js";
import { themeChoice } from "../sudoku/themes.js";
import { t } from "../texts/texts.js";
import { RoomTable } from "./table.js";

/** @import { CheckedStone, RoomView, SudokuBook } from "speedfrog/api" */
/** @import { roomRoutes } from "../service/routes.js" */
/** @import { RoomFeed } from "./feed.js" */

/**
 * The room in the shape of a contest at one screen.
 * @type {(room: RoomView) => any}
 */
const contestOf = ({ position, seats, to_move, outcome }) => ({
  ...position,
  ...outcome,
  to_move,
  players: seats.map(({ name, bot, away }) => ({ name: name ?? t("room.nobody"), bot: !away && bot })),
});

export class RoomSudoku {
  /** @type {CheckedStone[]} */
  #checked = []; // the stones that the last turns have brought
  #counted; // how many stones the log had then
  #isResting = false; // in the pause before a turn
  #isClosed = false;

  /**
   * @param {HTMLElement} main
   * @param {RoomFeed} feed
   * @param {ReturnType<typeof roomRoutes>} routes
   * @param {SudokuBook} book
   */
  constructor(main, feed, routes, book) {
    const contest = contestOf(feed.room);
    this.feed = feed;
    this.routes = routes;
    this.#counted = allStones(contest).length;
    this.table = new RoomTable(feed, routes);
    this.stones = new LaidStones(routes, () => this.#draw());
    /** @type {(cell: number, symbol: number) => void} */
    const lay = (cell, symbol) => {
      this.stones.lay(cell, symbol, Boolean(contestOf(feed.room).wrong_stone));
      this.#draw();
    };
    this.grid = new StoneGrid(book, Math.sqrt(contest.givens.length), lay);
    const [status, say] = statusLine();
    this.say = say;
    this.done = button(null, "", () => this.#endTurn(), "main large");
    shortcuts({ F: this.done });
    this.tools = h("section.tools", this.grid.tray, status, this.done);
    this.track = h("section.card.points");
    const more = [
      this.track,
      h(
        "section.card",
        themeChoice(book, () => this.#draw()),
      ),
    ];
    this.table.open(main, { kind: "sudoku", board: this.grid.element, tools: this.tools, more });
    feed.listen(() => this.#draw());
    onDelivery(routes.queue, ({ answer }) => void (answer && feed.take(answer)));
    every(200, () => this.#isResting && !feed.clock.startsIn && this.#draw());
    this.#draw();
  }

  #endTurn() {
    this.routes.endTurn(this.stones.list, this.feed.room.turn);
    this.#draw();
  }

  /** @param {any} contest */
  #noteChecked(contest) {
    const stones = allStones(contest);
    if (stones.length === this.#counted) return;
    this.#checked = [...(this.#isResting ? this.#checked : []), ...stones.slice(this.#counted)];
    this.#counted = stones.length;
  }

  #draw() {
    const { room } = this.feed;
    const contest = contestOf(room);
    const isOwn = room.seat !== null && room.to_move === room.seat && !room.seats[room.seat].away;
    this.#noteChecked(contest);
    this.#isResting = this.feed.clock.startsIn > 0;
    if (isOwn) this.stones.begin(room.turn, room.laid);
    const stones = isOwn ? this.stones.list : room.laid;
    const locked = !isOwn || this.#isResting || this.stones.isHandedIn;
    drawContestGrid(this.grid, contest, { stones, checked: this.#isResting ? this.#checked : [], locked });
    fill(this.track, pointsTrack(contest));
    const note = contest.wrong_stone ? t("contest.try") : t("contest.title");
    this.table.draw(room, {
      order: [...room.seats.keys()],
      mover: room.to_move,
      note,
      score: (seat) => contest.points[seat],
    });
    if (room.outcome) return this.#close(contest);
    const task = contest.wrong_stone ? t("room.try_task") : t("contest.task");
    const words = [!stones.length && checkedText(contest, this.#checked), isOwn && task];
    this.say(isOwn && this.stones.isHandedIn ? t("contest.checking") : words.filter(Boolean).join(" "));
    fill(this.done, isOwn && stones.length ? t("contest.done") : t("contest.skip"));
    enable(this.done, !locked);
    this.done.hidden = room.seat === null;
  }

  /** @param {any} contest */
  #close(contest) {
    if (this.#isClosed) return;
    this.#isClosed = true;
    fill(this.tools, contestResult(contest, this.table.closingParts()));
    if (this.#checked.length) reveal(this.tools);
  }
}
