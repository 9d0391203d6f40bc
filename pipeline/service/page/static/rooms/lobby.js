// The lobby: opening a room, the player's own rooms, and the public ones that wait.

import { linkRow, ownRoomRow } from "../account/games.js";
import { link } from "../parts/address.js";
import { fill, h } from "../parts/dom.js";
import { pause } from "../parts/lifetime.js";
import { getRooms, getRuleBook, getSudokuBook } from "../service/routes.js";
import { t } from "../texts/texts.js";
import { roomSetup } from "./setup.js";
import { roomText } from "./words.js";

/** @import { RoomSummary, RuleBook } from "speedfrog/api" */

const LOOK = 4000; // milliseconds

/** @type {(main: HTMLElement, parameters: Record<string, string>) => Promise<void>} */
export async function lobbyScreen(main, { game }) {
  const [book, sudokuBook] = await Promise.all([getRuleBook(), getSudokuBook()]);
  const lists = h("div.offer");
  fill(
    main,
    h("div.sheet", h("h1", t("lobby.title")), h("p.note", t("lobby.about")), roomSetup(book, sudokuBook, game), lists),
  );
  for (let drawn = ""; ; await pause(LOOK)) {
    if (drawn && document.hidden) continue;
    const { rooms } = await getRooms();
    if (drawn !== (drawn = JSON.stringify(rooms))) fill(lists, roomLists(rooms, book));
  }
}

/** @type {(rooms: RoomSummary[], book: RuleBook) => unknown} */
function roomLists(rooms, book) {
  const own = rooms.filter(({ seat, state }) => seat !== null && state !== "over");
  const open = rooms.filter(({ seat }) => seat === null);

  /** @param {RoomSummary} room */
  function openRow(room) {
    const host = h("bdi", t("lobby.table_of", { name: room.seats[room.host ?? 0].name ?? t("room.nobody") }));
    const free = t("lobby.free", { n: room.seats.filter((seat) => seat.open).length });
    return linkRow(
      link("join", { id: room.id }),
      host,
      `${free} · ${roomText(room, book)}`,
      h("span.button", t("room.sit")),
    );
  }
  return [
    own.length > 0 &&
      h(
        "section.card.own-rooms",
        h("h2", t("lobby.own")),
        h(
          "ul.games",
          own.map((room) => ownRoomRow(room, book)),
        ),
      ),
    h(
      "section.card.open-rooms",
      h("h2", t("lobby.open_tables")),
      open.length ? h("ul.games", open.map(openRow)) : h("p.note", t("lobby.empty")),
    ),
  ];
}
