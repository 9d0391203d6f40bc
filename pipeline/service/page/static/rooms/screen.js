// The screens of a room: its invitation, and the room itself, which waits, runs or is over.

import { go, link, reopen } from "../parts/address.js";
import { fill, h } from "../parts/dom.js";
import { notice } from "../parts/notice.js";
import { emptyCard, linkButton } from "../parts/widgets.js";
import { Refusal, isRefusal } from "../service/connection.js";
import { getBoard, getRuleBook, getSudokuBook, roomRoutes } from "../service/routes.js";
import { t } from "../texts/texts.js";
import { RoomFeed } from "./feed.js";
import { RoomPond } from "./pond.js";
import { RoomSudoku } from "./sudoku.js";
import { waitingRoom } from "./waiting.js";

/**
 * An invitation takes a seat at once. If there is none, its guest watches.
 * @type {(main: HTMLElement, parameters: Record<string, string>) => Promise<void>}
 */
export async function joinScreen(_, { id }) {
  const refusal = await roomRoutes(id)
    .join()
    .then(
      () => null,
      (error) => (error instanceof Refusal && !isRefusal(error, "not_found") ? error : Promise.reject(error)),
    );
  go("room", { id }, { replace: true });
  if (refusal) notice("screen", refusal.message);
}

/** @type {(main: HTMLElement, parameters: Record<string, string>) => Promise<unknown>} */
export async function roomScreen(main, { id }) {
  const routes = roomRoutes(id);
  const [book, board, sudokuBook] = await Promise.all([getRuleBook(), getBoard(), getSudokuBook()]);
  const room = await routes.get();
  if (room.state === "over" && !room.outcome) {
    return fill(
      main,
      emptyCard(t("room.closed"), h("div.row", linkButton(null, t("room.to_lobby"), link("friends"), "main"))),
    );
  }
  const feed = new RoomFeed(room);
  const isWaiting = room.state === "waiting";
  // Each view is made for one seat, and either for waiting or for play.
  feed.listen(() => (feed.room.seat !== room.seat || isWaiting !== (feed.room.state === "waiting")) && reopen());
  if (isWaiting) waitingRoom(main, feed, routes, room.game === "sudoku" ? sudokuBook : book, book);
  else if (room.game === "sudoku") new RoomSudoku(main, feed, routes, sudokuBook);
  else new RoomPond(main, feed, routes, board, book);
  await feed.follow();
}
