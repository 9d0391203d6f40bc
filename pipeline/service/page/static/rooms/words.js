// A room and its events in words.

import { botName, rulesText, seatName } from "../solo/clans.js";
import { named, spanText, t } from "../texts/texts.js";

/** @import { RoomEvent, RoomSummary, RuleBook } from "speedfrog/api" */

/** @type {(room: RoomSummary, book: RuleBook) => string} */
export function roomText({ rules, thinking_time, tempo }, book) {
  const what = "level" in rules ? `${t("contest.title")} (${named("level", rules.level)})` : rulesText(rules, book);
  const time = t("room.time", { time: spanText(thinking_time) });
  return [what, time, tempo === "fast" && t("room.fast")].filter(Boolean).join(" · ");
}

/** @type {(room: RoomSummary, seat: number) => string} */
export const standInName = ({ seats }, seat) => botName(seats[seat].bot);

/**
 * What the others at the table should hear of an event, if anything.
 * @type {(room: RoomSummary, event: RoomEvent) => string | null}
 */
export function eventText(room, { type, seat }) {
  if (typeof seat !== "number" || seat === room.seat || room.state !== "playing") return null;
  const name = seatName(room, seat);
  if (type === "left" && room.seats[seat].away) return t("room.has_left", { name, bot: standInName(room, seat) });
  if (type === "returned") return t("room.is_back", { name });
  return type === "timed_out" ? t("room.timed_out", { name }) : null;
}
