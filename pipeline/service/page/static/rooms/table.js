// What every running room shows, whatever its game: the seats, the clock, being away, and the rematch.

import { nameOffer } from "../account/name-form.js";
import { laterRecoveryOffer } from "../account/recovery.js";
import { go, link } from "../parts/address.js";
import { agrees } from "../parts/dialog.js";
import { fill, h } from "../parts/dom.js";
import { hourglass } from "../parts/hourglass.js";
import { playLayout } from "../parts/layout.js";
import { every } from "../parts/lifetime.js";
import { toast } from "../parts/notice.js";
import { button, linkButton } from "../parts/widgets.js";
import { clanLabel, seatName } from "../solo/clans.js";
import { t } from "../texts/texts.js";
import { eventText, standInName } from "./words.js";

/** @import { RoomEvent, RoomView } from "speedfrog/api" */
/** @import { roomRoutes } from "../service/routes.js" */
/** @import { RoomFeed } from "./feed.js" */

export class RoomTable {
  /** Whether the player's last turn ended because their time ran out. */
  hasTimedOut = false;
  #heading = h("div");
  #seats = h("ul.standing");
  #return = h("div.suggestion", { hidden: true });
  #closing = h("div.row");
  #more = h("div.offer");
  #title = document.title;

  /**
   * @param {RoomFeed} feed
   * @param {ReturnType<typeof roomRoutes>} routes
   */
  constructor(feed, routes) {
    this.feed = feed;
    this.routes = routes;
    const [glass, setGlass] = hourglass(feed.room.thinking_time);
    this.glass = glass;
    this.setGlass = setGlass;
    feed.listen((events) => this.#hear(events));
    every(250, () => this.#tick());
  }

  /** @type {(main: HTMLElement, parts: { kind?: string, board: unknown, tools: HTMLElement, more?: unknown }) => void} */
  open(main, { kind = "", board, tools, more }) {
    const { seat, outcome } = this.feed.room;
    const head = h("section.head", h("div.turn", this.#heading, this.glass), this.#seats, this.#return);
    const veil = h("p.veil", { role: "status" }, t("room.connecting"));
    if (seat === null) fill(this.#more, h("p.note", t("room.watching")));
    else if (!outcome)
      fill(
        this.#more,
        nameOffer(t("room.name")),
        h(
          "div.row",
          button("leave", t("room.leave"), () => this.#leave()),
        ),
      );
    this.layout = playLayout({ kind: `room ${kind}`, head, board: [board, veil], tools, more: [more, this.#more] });
    fill(main, this.layout);
    this.#hear([]);
  }

  /**
   * @param {RoomView} room
   * @param {{ order: number[], mover: number | null, note: unknown, score: (seat: number) => unknown }} view
   * `mover` is the seat that has the turn, or whose frog is hopping.
   */
  draw(room, { order, mover, note, score }) {
    const isOwn = mover !== null && mover === room.seat && !room.seats[mover].away;
    const turn =
      mover === null
        ? t("room.over")
        : isOwn
          ? t("room.your_turn")
          : t("room.their_turn", { name: this.#moverName(room, mover) });
    fill(this.#heading, h("p.date", note), h("h1", { class: isOwn && "good" }, turn));
    document.title = isOwn ? `${t("room.your_turn")} · Speedfrog` : this.#title;
    this.layout?.classList.toggle("own-turn", isOwn);
    const row = (/** @type {number} */ seat) =>
      h(
        "li",
        { "aria-current": seat === mover && "true", class: room.seats[seat].away && "away", "data-seat": seat },
        clanLabel(room, seat, room.seats[seat].away && t("room.stand_in", { bot: standInName(room, seat) })),
        h("b", score(seat)),
      );
    fill(this.#seats, !room.outcome && order.map(row));
    this.#tick();
  }

  /** @type {(room: RoomView, seat: number) => string} */
  #moverName(room, seat) {
    return room.seats[seat].away ? t("contest.computer", { level: standInName(room, seat) }) : seatName(room, seat);
  }

  /** What the closing card offers. The rematch button changes when somebody else has asked for one. */
  closingParts() {
    fill(this.#more);
    return [this.#closing, this.feed.room.seat !== null && [nameOffer(t("closing.name")), laterRecoveryOffer()]];
  }

  /** @param {RoomEvent[]} events */
  #hear(events) {
    const { room, isLive } = this.feed;
    const isAway = room.seat !== null && room.seats[room.seat].away && !room.outcome;
    this.layout?.classList.toggle("stale", !isLive);
    for (const event of events) {
      const text = eventText(room, event);
      if (text) toast(text);
      if (event.seat === room.seat && event.type !== "laid") this.hasTimedOut = event.type === "timed_out";
    }
    if (isAway && this.#return.hidden) {
      const comeBack = async () => this.feed.take(await this.routes.join());
      fill(this.#return, h("p", t("room.you_are_away")), button(null, t("room.return"), comeBack, "main"));
    }
    this.#return.hidden = !isAway;
    this.#more.hidden = isAway;
    if (room.outcome) this.#drawClosing(room);
  }

  /** @param {RoomView} room */
  #drawClosing({ id, game, seat, rematch, turn }) {
    const again = async () => go("room", { id: (await this.routes.rematch()).id });
    fill(
      this.#closing,
      seat !== null && rematch && h("p.rank.whole", t("room.rematch_asked")),
      seat !== null && button("restart", rematch ? t("room.rematch_join") : t("room.rematch"), again, "main"),
      seat === null &&
        linkButton(
          null,
          rematch ? t("room.rematch_watch") : t("room.to_lobby"),
          rematch ? link("room", { id: rematch }) : link("friends"),
        ),
      game === "speedfrog" && turn > 0 && linkButton("review", t("review"), link("review", { room: id })),
    );
  }

  #tick() {
    const { startsIn, secondsLeft } = this.feed.clock;
    this.glass.classList.toggle("idle", secondsLeft === null || !this.feed.isLive);
    this.setGlass(secondsLeft ?? 0, !startsIn);
  }

  async #leave() {
    if (!(await agrees(t("room.leave_question"), t("room.leave_price"), t("room.leave")))) return;
    this.routes.leave();
    go("friends");
  }
}
