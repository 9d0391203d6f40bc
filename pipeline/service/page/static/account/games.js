// Lists of solo games and rooms, each a link.

import { link } from "../parts/address.js";
import { fill, h } from "../parts/dom.js";
import { icon } from "../parts/icons.js";
import { button } from "../parts/widgets.js";
import { roomText } from "../rooms/words.js";
import { companyText, rulesText } from "../solo/clans.js";
import { t, timeText } from "../texts/texts.js";

/** @import { GameSummary, RoomSummary, RuleBook } from "speedfrog/api" */

const FIRST_ROWS = 5;

/** @type {(href: string, title: unknown, note: string, end?: unknown) => HTMLElement} */
export const linkRow = (href, title, note, end = icon("next")) =>
  h("li", h("a", { href }, h("span", h("b", title), h("small", note)), end));

/** @type {(game: GameSummary | RoomSummary) => string | null} */
function outcomeText({ outcome, seat }) {
  if (!outcome || seat === null) return null;
  if (outcome.end_reason === "abandoned") return t("room.abandoned");
  return t("mine.outcome", { place: outcome.places[seat], n: outcome.points[seat] });
}

/** @type {(game: GameSummary, book: RuleBook) => HTMLElement} */
export function gameRow(game, book) {
  const hints = game.hints > 0 && t("board.with_hints", { n: game.hints });
  const notes = [companyText(game), rulesText(game.rules, book), hints, timeText(game.begun)];
  const title = outcomeText(game) ?? t("solo.round", { n: game.round, all: book.max_rounds });
  return linkRow(link("game", { id: game.id }), title, notes.filter(Boolean).join(" · "));
}

/** @type {(room: RoomSummary, book: RuleBook) => HTMLElement} */
export function ownRoomRow(room, book) {
  const running = room.to_move === room.seat ? h("span.good", t("room.your_turn")) : t("room.running");
  const title = room.state === "waiting" ? t("room.waiting") : (outcomeText(room) ?? running);
  const notes = [room.state !== "waiting" && companyText(room), roomText(room, book)];
  return linkRow(link("room", { id: room.id }), title, notes.filter(Boolean).join(" · "));
}

/** @type {(games: GameSummary[], book: RuleBook) => HTMLElement} */
export const gameLinks = (games, book) =>
  h(
    "ul.games",
    games.map((game) => gameRow(game, book)),
  );

/**
 * A list that shows a few rows, and more at each press. `fetchMore` gives the rows after those, and none at the end.
 * @type {(rows: HTMLElement[], empty: string, fetchMore?: () => Promise<HTMLElement[]>) => HTMLElement}
 */
export function growingList(rows, empty, fetchMore) {
  const list = h("ul.games");
  const more = button(null, t("list.more"), () => show(list.children.length + 4 * FIRST_ROWS));

  /** @param {number} count */
  async function show(count) {
    if (count >= rows.length && fetchMore) rows = [...rows, ...(await fetchMore())];
    fill(list, rows.slice(0, count));
    more.hidden = count >= rows.length;
  }

  if (!rows.length) return h("p.note", empty);
  fill(list, rows.slice(0, FIRST_ROWS));
  more.hidden = rows.length <= FIRST_ROWS;
  return h("div.growing", list, more);
}
