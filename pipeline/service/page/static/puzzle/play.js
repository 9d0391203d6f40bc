// @ts-nocheck
// Playing a puzzle, a day's or one for practice. The service says which moves may follow; this only draws and asks.

import { go } from "../parts/address.js";
import { agrees } from "../parts/dialog.js";
import { fill, h } from "../parts/dom.js";
import { shortcuts } from "../parts/keys.js";
import { playLayout } from "../parts/layout.js";
import { onWaking, screenSignal } from "../parts/lifetime.js";
import { onSavedElsewhere } from "../parts/saved.js";
import { button, enable, figures, reveal, statusLine } from "../parts/widgets.js";
import { after } from "../pond/geometry.js";
import { Picker } from "../pond/picker.js";
import { Pond } from "../pond/pond.js";
import { replay } from "../pond/replay.js";
import { Refusal, isRefusal } from "../service/connection.js";
import { t } from "../texts/texts.js";
import { reviewSteps } from "./review.js";

export class PuzzlePlay {
  #known = new Map(); // the service's answers by moves, so that undo needs no request
  #version = 0; // counts changes, so that an answer about an earlier position is dropped
  #moves = []; // those on the screen

  /** `result` has the puzzle, its routes and the attempt, and shows what comes of it. `heading` and `more` are shown. */
  constructor(main, board, result, heading, more) {
    const { puzzle, routes, attempt } = result;
    Object.assign(this, { puzzle, routes, attempt, result });
    const goalPoint = board.points.findIndex((pads) => pads.includes(puzzle.goal_pads[0]));
    this.pond = new Pond(board, { goalPoint, goalPads: puzzle.goal_pads, sleepers: puzzle.sleepers });
    [this.status, this.say] = statusLine();
    this.picker = new Picker(this.pond, this.say, (path) => this.#change([...this.#moves, path], path));
    this.count = h("span.count");
    this.buttons = {
      U: button("undo", t("undo"), () => this.#change(this.#moves.slice(0, -1))),
      N: button("restart", t("restart"), () => this.#change([])),
      R: button("hint", t("hint"), () => this.#hint()),
      V: button("review", t("review"), () => this.#review()),
    };
    shortcuts(this.buttons);
    this.toolbar = [this.status, h("div.toolbar", Object.values(this.buttons))];
    this.tools = h("section.tools", this.toolbar);
    const counts = figures([
      [t("puzzle.moves"), this.count],
      [t("puzzle.computer"), puzzle.computer_moves],
      [t("puzzle.par"), puzzle.par],
    ]);
    const head = h("section.head", heading, counts);
    fill(main, playLayout({ head, board: this.pond.element, tools: this.tools, more: [result.card, more] }));
    const follow = () => this.#isBehind && this.update();
    onSavedElsewhere(attempt.key, follow, screenSignal());
    onWaking(follow);
  }

  get #isBehind() {
    return JSON.stringify(this.attempt.saved.moves) !== JSON.stringify(this.#moves);
  }

  /** Save first, and hand in a solution before its last frog has landed: neither waits for the server or the screen. */
  #change(moves, hopping) {
    if (this.#isBehind) return void this.update();
    if (hopping && this.#isInGoal(moves)) this.result.handIn(moves);
    else this.attempt.change({ moves });
    this.update(hopping);
  }

  #isInGoal(moves) {
    return after(this.puzzle.frogs, moves).every((pad) => this.puzzle.goal_pads.includes(pad));
  }

  async update(hopping) {
    const [version, { moves, fewest }] = [++this.#version, this.attempt.saved];
    const inGoal = this.#isInGoal((this.#moves = moves));
    if (inGoal && moves.length < (fewest ?? Infinity)) this.result.handIn(moves); // solved before there was an outbox
    if (!this.status.isConnected) fill(this.tools, this.toolbar);
    this.picker.withdraw();
    this.pond.showTraces([]);
    if (!hopping) this.pond.setFrogs([after(this.puzzle.frogs, moves)]);
    this.count.textContent = moves.length;
    this.#enable(false);
    this.result.hide();
    if (inGoal) this.say(t("puzzle.solved", { n: moves.length }), "good");
    else this.say(t("wait"), "slow");
    const [state] = await Promise.all([this.#after(moves), hopping && this.pond.hop(hopping)]);
    if (version !== this.#version || !state) return;
    this.#enable(!state.solved);
    if (state.solved) {
      if (hopping) await this.pond.cheer();
      if (version === this.#version) this.result.show(state, Boolean(hopping));
    } else if (state.moves.length) {
      const prompt = moves.length ? t("pond.choose") : t("puzzle.prompt", { n: this.puzzle.computer_moves });
      this.picker.offer(state, prompt);
    } else this.picker.offer(state, t("puzzle.dead_end"), "bad");
  }

  #enable(canMove) {
    const { U, N, R, V } = this.buttons;
    for (const needsMoves of [U, N, V]) enable(needsMoves, this.#moves.length > 0);
    enable(R, canMove);
  }

  async #after(moves) {
    const key = JSON.stringify(moves);
    try {
      if (!this.#known.has(key)) this.#known.set(key, await this.routes.after(moves));
    } catch (error) {
      if (isRefusal(error, "illegal_move")) return this.#change([]);
      if (!(error instanceof Refusal)) throw error;
      this.say(error.message, "bad");
      this.result.noteRefusal(error);
    }
    return this.#known.get(key);
  }

  /** The answer of a route that helps, once the player has heard the price. Null if they decline or move on. */
  async #assisted(route, question, yes) {
    if (this.result.isHelpClosed) return this.#offerPractice();
    const price = this.result.priceOfHelp();
    if (price && !(await agrees(question, price, yes))) return null;
    const version = ++this.#version;
    this.say(t("thinking"));
    try {
      const answer = await route(this.#moves);
      this.result.noteHelp();
      return version === this.#version ? answer : null;
    } catch (error) {
      if (error instanceof Refusal) await this.update();
      if (isRefusal(error, "day_open")) return this.#offerPractice();
      throw error;
    }
  }

  async #offerPractice() {
    if (await agrees(t("assist.closed"), t("assist.closed_why"), t("practice.invite"), t("assist.go_on")))
      go("practice");
    return null;
  }

  async #hint() {
    const hint = await this.#assisted(this.routes.hint, t("assist.hint"), t("assist.hint_yes"));
    if (!hint) return;
    if (!hint.move) return this.say(t("puzzle.dead_end"), "bad");
    this.picker.suggest(hint.move);
    this.say(t(hint.exact ? "puzzle.hint" : "puzzle.hint_unproven", { n: hint.remaining }), "hint");
  }

  async #review() {
    const review = await this.#assisted(this.routes.review, t("assist.review"), t("assist.review_yes"));
    if (review) this.replay(t("review"), reviewSteps(review.moves), false);
  }

  replay(title, steps, playing) {
    this.#version++;
    this.picker.withdraw();
    const close = () => this.update().then(() => this.pond.element.focus({ preventScroll: true }));
    replay(this.tools, this.pond, [this.puzzle.frogs], { title, steps, playing, close });
    reveal(this.pond.element);
  }
}
