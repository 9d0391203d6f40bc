// A room of Speedfrog. The pond follows the room move by move, so it may be a few hops behind the server.

import { fill, h } from "../parts/dom.js";
import { shortcuts } from "../parts/keys.js";
import { pause } from "../parts/lifetime.js";
import { button, isCalm, reveal, statusLine } from "../parts/widgets.js";
import { after } from "../pond/geometry.js";
import { Picker } from "../pond/picker.js";
import { HOP, Pond } from "../pond/pond.js";
import { onDelivery, waiting } from "../service/outbox.js";
import { frogsOf, inGoal, rulesText, seatsOf, sideOf } from "../solo/clans.js";
import { closingCard } from "../solo/closing.js";
import { t } from "../texts/texts.js";
import { RoomTable } from "./table.js";

/** @import { Board, RoomView, RuleBook } from "speedfrog/api" */
/** @import { roomRoutes } from "../service/routes.js" */
/** @import { RoomFeed } from "./feed.js" */

// The milliseconds of a hop, and of the pause after a move, by which the server reckons when the frogs have landed.
/** @type {Record<string, { hop: number, rest: number }>} */
const TEMPOS = { normal: { hop: 240, rest: 300 }, fast: { hop: 120, rest: 100 } };
const MOST_MOVES_SHOWN = 12; // after a longer absence, the pond jumps to the present
const CATCHING_UP = 3; // times as fast, when the next player's time is running already

export class RoomPond {
  /** @type {number[][]} */
  #frogs = []; // each clan's pads on the screen
  #shown = 0; // how many moves the screen has made
  /** @type {number[] | null} */
  #unconfirmed = null; // the player's last move, which the screen has made before the server has
  /** @type {Map<number, number[]>} */
  #lastMoves = new Map(); // by clan
  #offered = -1; // the turn whose moves the picker has
  #isAnimating = false;
  #isClosed = false;

  /**
   * @param {HTMLElement} main
   * @param {RoomFeed} feed
   * @param {ReturnType<typeof roomRoutes>} routes
   * @param {Board} board
   * @param {RuleBook} book
   */
  constructor(main, feed, routes, board, book) {
    this.feed = feed;
    this.routes = routes;
    this.book = book;
    this.table = new RoomTable(feed, routes);
    this.pond = new Pond(board, sideOf(feed.room));
    const [status, say] = statusLine();
    this.say = say;
    this.picker = new Picker(this.pond, this.say, (/** @type {number[]} */ path) => this.#move(path));
    this.pass = button("pass", t("solo.pass"), () => this.#move([]), "main large");
    shortcuts({ P: this.pass });
    this.tools = h("section.tools", status, this.pass);
    this.table.open(main, { board: this.pond.element, tools: this.tools });
    this.#jump();
    this.#update();
    feed.listen(() => this.#update());
    onDelivery(routes.queue, (delivery) => void this.#confirm(delivery.answer));
  }

  /**
   * An entry has left the outbox. If the room still lacks the player's move, the server has refused it.
   * @param {RoomView} [answer]
   */
  async #confirm(answer) {
    this.feed.take(answer ?? (await this.routes.get()));
    if (!this.#unconfirmed || this.#unsent || this.feed.room.moves.length > this.#shown) return;
    this.#jump();
    this.#update();
  }

  /** The player's move of this turn, if it waits in the outbox. */
  get #unsent() {
    return waiting(this.routes.queue).find(({ kind, body }) => kind === "move" && body.turn === this.#shown)?.body.move;
  }

  #jump() {
    const { room } = this.feed;
    [this.#frogs, this.#shown, this.#unconfirmed] = [frogsOf(room), room.moves.length, null];
    this.#lastMoves.clear();
    this.pond.setFrogs(this.#frogs);
    this.#withdraw();
  }

  #withdraw() {
    this.#offered = -1;
    this.pass.hidden = true;
    this.picker.withdraw();
  }

  /** @param {number[]} move */
  #move(move) {
    this.routes.move(move, this.#shown);
    this.#update();
  }

  async #update() {
    if (this.#isAnimating) return;
    this.#isAnimating = true;
    try {
      while (await this.#showNext());
    } finally {
      this.#isAnimating = false;
    }
    this.#draw();
  }

  /** Make the next move that the screen lacks, and say whether there was one. */
  async #showNext() {
    const moves = /** @type {number[][]} */ (this.feed.room.moves);
    const [next, own] = [moves[this.#shown], this.#unconfirmed];
    if (own && next) {
      this.#unconfirmed = null;
      if (own[0] === next[0] && own.at(-1) === next.at(-1)) this.#shown++;
      else this.#jump(); // the time ran out before the move arrived
    } else if (moves.length - this.#shown > MOST_MOVES_SHOWN) this.#jump();
    else if (next) {
      this.#shown++;
      await this.#hop(next, moves.length > this.#shown && !this.feed.clock.startsIn && !this.feed.room.outcome);
    } else if (!own && this.#unsent) {
      this.#unconfirmed = this.#unsent;
      await this.#hop(this.#unsent, false);
    } else return false;
    return true;
  }

  /** @type {(move: number[], isLate: boolean) => Promise<void>} */
  async #hop(move, isLate) {
    const [{ room }, clan] = [this.feed, this.#frogs.findIndex((pads) => pads.includes(move[0]))];
    const [{ hop, rest }, speed] = [TEMPOS[room.tempo], isLate ? CATCHING_UP : 1];
    this.#withdraw();
    if (clan < 0) return; // a pass
    this.#drawTable({ ...room, outcome: null }, seatsOf(room)[clan]);
    this.say("");
    this.#frogs = this.#frogs.map((pads) => after(pads, [move]));
    this.#lastMoves.set(clan, move);
    this.pond.showTraces([]);
    await this.pond.hop(move, (speed * HOP) / hop);
    if (!isCalm() && !document.hidden) await pause(rest / speed);
  }

  /** @type {(room: RoomView, mover: number | null) => void} */
  #drawTable(room, mover) {
    const round = room.warning
      ? h("b.bad", { role: "alert" }, t("solo.warning", { n: Number(room.max_rounds) - room.round + 1 }))
      : `${t("solo.round", { n: room.round, all: room.max_rounds })} · ${rulesText(room.rules, this.book)}`;
    const score = (/** @type {number} */ seat) => inGoal(room, seat);
    this.table.draw(room, { order: seatsOf(room), mover, note: round, score });
  }

  #draw() {
    const { room } = this.feed;
    this.#drawTable(room, room.to_move);
    if (room.outcome) return this.#close();
    const traces = [...this.#lastMoves].filter(([clan]) => clan > 0 || room.seat === null);
    this.pond.showTraces(traces.map(([clan, move]) => [move, `trace clan-${clan}`]));
    if (this.#unconfirmed) return this.say(t("room.sending"), "slow");
    if (room.to_move === room.seat && room.seat !== null && !room.seats[room.seat].away) return this.#offer();
    this.#withdraw();
    if (this.table.hasTimedOut) this.say(t("room.own_time_up"), "bad");
    else if (room.seat === null || room.seats[room.seat].away) this.say("");
    else this.say(room.clans?.[room.seat].remaining ? t("room.wait") : t("room.finished"));
  }

  /** A frog that the player has chosen stays chosen when something else changes at the table. */
  #offer() {
    const { room } = this.feed;
    if (this.#offered === room.turn) return;
    const offer = { frogs: this.#frogs[0], moves: room.legal, hops: room.hops, stuck: room.stuck };
    const prompt = `${this.table.hasTimedOut ? t("room.own_time_up") : ""} ${t("room.choose")}`;
    this.picker.offer(offer, room.legal.length ? prompt.trim() : t("solo.must_pass"), room.legal.length ? "" : "bad");
    [this.#offered, this.pass.hidden] = [room.turn, room.legal.length > 0];
  }

  async #close() {
    if (this.#isClosed) return;
    const [{ room }, wasWatched] = [this.feed, this.#lastMoves.size > 0];
    this.#isClosed = true;
    this.#jump();
    this.pond.showTraces([]);
    fill(this.tools, closingCard(room, this.table.closingParts()));
    if (wasWatched && room.seat !== null && room.outcome?.places[room.seat] === 1) await this.pond.cheer();
    if (wasWatched) reveal(this.tools);
  }
}
