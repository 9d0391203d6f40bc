// @ts-nocheck
// A solo game. It lives in the service; each answer is the whole game, with the rivals' replies to show.

import { nameOffer } from "../account/name-form.js";
import { laterRecoveryOffer } from "../account/recovery.js";
import { link } from "../parts/address.js";
import { agrees } from "../parts/dialog.js";
import { fill, h } from "../parts/dom.js";
import { shortcuts } from "../parts/keys.js";
import { playLayout } from "../parts/layout.js";
import { onWaking } from "../parts/lifetime.js";
import { load, save } from "../parts/saved.js";
import { button, enable, linkButton, reveal, statusLine } from "../parts/widgets.js";
import { Picker } from "../pond/picker.js";
import { Pond } from "../pond/pond.js";
import { Refusal, isRefusal } from "../service/connection.js";
import { onDelivery, waiting } from "../service/outbox.js";
import { gameRoutes, getBoard, getRuleBook } from "../service/routes.js";
import { t } from "../texts/texts.js";
import { clanLabel, clanOf, frogsOf, inGoal, roundHeading, rulesText, seatName, seatsOf, sideOf } from "./clans.js";
import { closingCard } from "./closing.js";
import { startGame } from "./setup.js";

const TURBO = 6; // times as fast
const MOST_REPLIES_SHOWN = 30; // once the player has finished, the others may play on for long

const speed = () => (load("turbo") ? TURBO : 1);
const stateOf = ({ turn, undos, outcome }) => [turn, undos, Boolean(outcome)].join();

export async function gameScreen(main, { id }) {
  const routes = gameRoutes(id);
  const [board, book] = await Promise.all([getBoard(), getRuleBook()]);
  new SoloPlay(main, board, book, routes, await routes.get());
}

class SoloPlay {
  #busy = false;
  #showing = Promise.resolve(); // changes are shown one after another

  constructor(main, board, book, routes, game) {
    Object.assign(this, { book, routes, game });
    this.pond = new Pond(board, sideOf(game));
    [this.status, this.say] = statusLine();
    this.picker = new Picker(this.pond, this.say, (path) => this.#move(path));
    this.buttons = {
      R: button("hint", t("hint"), () => this.#hint()),
      U: button("undo", [t("undo"), h("small", t("solo.price", { n: book.undo_cost }))], () => this.#undo()),
      T: button("turbo", t("solo.turbo"), () => this.#setTurbo(!load("turbo"))),
      P: button("pass", t("solo.pass"), () => this.#move([]), "main large"),
    };
    shortcuts(this.buttons);
    this.resign = button("resign", t("solo.resign"), () => this.#resign());
    this.#setTurbo(load("turbo", false));
    const { R, U, T, P } = this.buttons;
    this.head = h("section.head");
    this.tools = h("section.tools", this.status, P, h("div.toolbar", R, U, T, this.resign));
    fill(main, playLayout({ head: this.head, board: this.pond.element, tools: this.tools }));
    this.#draw();
    onDelivery(routes.queue, (delivery) => this.#inTurn(() => this.#showAnswer(delivery)));
    onWaking(() => this.#catchUp());
  }

  #inTurn(show) {
    const shown = this.#showing.then(show);
    this.#showing = shown.catch(() => {});
    shown.then(); // so that a fault is still reported
  }

  /** A change that still waits in the outbox is drawn as made. */
  #draw(news = null) {
    const { game, pond } = this;
    const [unsent] = waiting(this.routes.queue);
    pond.setFrogs(frogsOf(game));
    pond.showTraces(
      game.outcome ? [] : game.replies.map(({ seat, move }) => [move, `trace clan-${clanOf(game, seat)}`]),
    );
    fill(this.head, this.#heading());
    this.#setBusy(false);
    if (game.outcome) {
      this.picker.withdraw();
      return fill(this.tools, news && h("p.warning", news), this.#closing());
    }
    if (unsent) return this.#showSent(unsent.body.turn === game.turn && unsent.body.move);
    const offer = { frogs: frogsOf(game)[0], moves: game.legal, hops: game.hops, stuck: game.stuck };
    if (game.legal.length) this.picker.offer(offer, news ?? `${this.#passes()}${t("solo.your_turn")}`);
    else {
      this.picker.offer(offer, t("solo.must_pass"), "bad");
      reveal(this.buttons.P);
    }
  }

  #passes() {
    const passes = this.game.replies.filter(({ move }) => !move.length);
    return passes.map(({ seat }) => `${t("solo.passed", { name: seatName(this.game, seat) })} `).join("");
  }

  #heading() {
    const { game, book } = this;
    const standing = (seat) => h("li", clanLabel(game, seat), h("b", { title: t("solo.in_goal") }, inGoal(game, seat)));
    return [
      h("p.date", rulesText(game.rules, book)),
      roundHeading(game),
      !game.outcome && h("ul.standing", { "aria-label": t("solo.in_goal") }, seatsOf(game).map(standing)),
    ];
  }

  #closing() {
    const { game, book } = this;
    const rivals = seatsOf(game)
      .slice(1)
      .map((seat) => game.bots[seat]);
    return closingCard(
      game,
      game.undos > 0 && h("p.note", t("closing.undos", { n: game.undos, price: book.undo_cost })),
      game.outcome.fast_win && h("p.note", t("closing.fast", { n: game.outcome.own_moves[game.seat] })),
      game.hints > 0 && h("p.note", t("closing.hints", { n: game.hints })),
      h(
        "div.row",
        button("restart", t("closing.again"), () => startGame(game.rules, rivals), "main"),
        game.turn > 0 && linkButton("review", t("review"), link("review", { game: game.id })),
      ),
      nameOffer(t("closing.name")),
      laterRecoveryOffer(),
    );
  }

  #setBusy(busy) {
    const { R, U, P } = this.buttons;
    this.#busy = busy;
    enable(R, !busy && this.game.legal.length > 0);
    enable(U, !busy && this.game.can_undo);
    enable(this.resign, !busy);
    P.hidden = busy || this.game.legal.length > 0;
  }

  #setTurbo(on) {
    save("turbo", on);
    this.buttons.T.setAttribute("aria-pressed", on);
  }

  #showSent(move) {
    this.#setBusy(true);
    this.picker.withdraw();
    this.pond.showTraces([]);
    if (!move) return this.say(t("wait"), "slow");
    this.say(t("solo.rivals_move"));
    this.#inTurn(() => this.pond.hop(move, Math.sqrt(speed())));
  }

  /** Without an answer, the game has gone on in another tab or on another device, or an earlier try has arrived. */
  async #showAnswer({ entry, answer }) {
    const [before, wasOwn] = [this.game, this.#busy];
    const game = answer ?? (await this.routes.get());
    const { move, turn } = entry.body;
    const follows = wasOwn && move && turn === before.turn && game.turn === turn + 1 + game.replies.length;
    const isOwnMove = follows && game.moves[turn].at(-1) === move.at(-1) && game.moves[turn][0] === move[0];
    if (isOwnMove && game.replies.length <= MOST_REPLIES_SHOWN) {
      for (const reply of game.replies) await this.pond.hop(reply.move, speed());
    }
    this.game = game;
    if (isOwnMove || (answer && game.outcome)) this.#draw();
    else if (answer && !move) this.#draw(t("solo.undone", { n: game.undos * this.book.undo_cost }));
    else this.#draw(stateOf(game) === stateOf(before) ? null : t("solo.caught_up"));
    if (game.outcome?.places[game.seat] === 1) await this.pond.cheer();
    if (game.outcome) reveal(this.tools);
  }

  #catchUp() {
    this.#inTurn(async () => {
      if (this.#busy || this.game.outcome) return;
      const game = await this.routes.get();
      if (this.#busy || stateOf(game) === stateOf(this.game)) return;
      this.game = game;
      this.#draw(t("solo.caught_up"));
    });
  }

  #move(move) {
    this.routes.move(move, this.game.turn);
    this.#showSent(move);
  }

  /** It names the turn that the player saw when they pressed, whatever happens while they read the question. */
  async #undo() {
    const { turn, undos } = this.game;
    const price = t("solo.undo_price", { n: this.book.undo_cost });
    if (!undos && !(await agrees(t("solo.undo_question"), price, t("solo.undo_yes")))) return;
    this.routes.undo(turn);
    this.#showSent();
  }

  async #resign() {
    const { turn } = this.game;
    if (!(await agrees(t("solo.resign_question"), t("solo.resign_price"), t("solo.resign")))) return;
    this.routes.resign(turn);
    this.#showSent();
  }

  async #hint() {
    const asked = this.game;
    this.say(t("thinking"));
    const { move } = await this.routes.hint().catch((error) => {
      if (isRefusal(error, "game_over")) return {};
      if (error instanceof Refusal && !this.#busy) this.#draw();
      throw error;
    });
    if (asked !== this.game || this.#busy) return;
    if (!asked.legal.some((path) => String(path) === String(move))) return this.#catchUp();
    this.picker.suggest(move);
    this.say(t("solo.hint"), "hint");
  }
}
