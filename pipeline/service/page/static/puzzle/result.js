// What came of an attempt: the verdict, and whether the solution has reached the server. A day's list builds on this.

import { reopen } from "../parts/address.js";
import { fill, h } from "../parts/dom.js";
import { notice } from "../parts/notice.js";
import { isDurable } from "../parts/saved.js";
import { reveal } from "../parts/widgets.js";
import { onDelivery, waiting } from "../service/outbox.js";
import { isLockedOut } from "../service/player.js";
import { puzzleRoutes } from "../service/routes.js";
import { refusalText, t } from "../texts/texts.js";
import { Attempt } from "./attempt.js";

/** @import { DayKeys, NextMoves, PracticePuzzle, PublicSettings } from "speedfrog/api" */
/** @import { Refusal } from "../service/connection.js" */
/** @import { Delivery } from "../service/outbox.js" */

/** @template {DayKeys | PracticePuzzle} Puzzle */
export class Result {
  #verdict = h("div");
  #delivery = h("div");
  isShown = false;

  /**
   * @param {Puzzle} puzzle
   * @param {PublicSettings} settings
   * @param {unknown} [further] What the card offers below the verdict.
   */
  constructor(puzzle, settings, further) {
    this.puzzle = puzzle;
    this.settings = settings;
    this.routes = puzzleRoutes(puzzle);
    this.attempt = new Attempt(this.routes.queue, puzzle.id ?? "");
    this.card = h("section.card.result", { hidden: true, tabindex: -1 }, this.#verdict, this.#delivery, further);
    onDelivery(this.routes.queue, (delivery) => this.onDelivered(delivery));
  }

  /** @type {(delivery: Delivery) => void} */
  onDelivered() {
    this.draw();
  }

  get isHelpClosed() {
    return false;
  }

  /**
   * What a hint or a review would cost, in words, or null if nothing.
   * @returns {string | null}
   */
  priceOfHelp() {
    return null;
  }

  noteHelp() {
    this.attempt.change({ helped: true });
    this.draw();
  }

  /** @param {Refusal} refusal */
  noteRefusal(refusal) {
    notice("screen", refusal.message, { action: h("button", { onclick: reopen }, t("again")) });
  }

  /** @param {number[][]} moves */
  handIn(moves) {
    if (this.settings.guests) this.routes.handIn(moves, "open" in this.puzzle && this.puzzle.open);
    this.attempt.noteSolved(moves);
  }

  hide() {
    this.isShown = false;
    this.draw();
  }

  /** @type {(state: NextMoves, justNow: boolean) => void} */
  show({ beat_computer, reached_par }, justNow) {
    const [n, { computer_moves: computer, par }] = [this.attempt.saved.moves.length, this.puzzle];
    const verdict = beat_computer ? "won" : n === computer ? "level" : "lost";
    this.isShown = true;
    fill(
      this.#verdict,
      h("h2", { class: verdict }, t(`result.${verdict}`)),
      h("p", t("result.moves", { n, computer }), " ", reached_par ? t("result.par") : t("result.over_par", { par })),
    );
    this.draw();
    if (!justNow) return;
    this.card.focus({ preventScroll: true });
    reveal(this.card);
  }

  draw() {
    const unsent = this.#unsentText();
    this.card.hidden = !this.isShown;
    fill(this.#delivery, unsent && h("p.note", unsent));
  }

  #unsentText() {
    const { refused } = this.attempt.saved;
    if (!this.settings.guests) return t("result.no_guests");
    if (!waiting(this.routes.queue).length) return refused && t("result.refused", { why: refusalText(refused.code) });
    if (!isDurable()) return t("result.keep_open");
    return isLockedOut() ? t("result.held") : t("result.sending");
  }
}
