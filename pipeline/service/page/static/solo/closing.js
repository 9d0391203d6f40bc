// @ts-nocheck
// The closing table of a solo game or a room.

import { h } from "../parts/dom.js";
import { table } from "../parts/widgets.js";
import { listText, named, t } from "../texts/texts.js";
import { clanLabel, seatName, seatsOf } from "./clans.js";

/** The card's heading, why the game ended, and each clan's result. `more` follows them. */
export function closingCard(game, ...more) {
  const { places, points, remaining, end_reason } = game.outcome;
  const rows = seatsOf(game)
    .map((seat) => ({ seat, own: seat === game.seat }))
    .sort((a, b) => places[a.seat] - places[b.seat]);
  return h(
    "section.card.result.closing",
    heading(game),
    h("p", [named("end", end_reason), ...blockings(game)].join(" ")),
    table(rows, [
      [t("list.rank"), ({ seat }) => places[seat]],
      [t("closing.clan"), ({ seat }) => clanLabel(game, seat, game.seats?.[seat].away && t("room.away"))],
      [t("closing.remaining"), ({ seat }) => remaining[seat]],
      [t("list.points"), ({ seat }) => h("b", points[seat])],
    ]),
    more,
  );
}

function heading(game) {
  const { places, end_reason } = game.outcome;
  const place = places[game.seat];
  if (end_reason === "abandoned") return h("h2", t("room.abandoned"));
  if (place)
    return h("h2", { class: place === 1 && "won" }, place === 1 ? t("closing.won") : t("closing.place", { n: place }));
  const winners = seatsOf(game).filter((seat) => places[seat] === 1);
  return h(
    "h2.won",
    t("contest.winners", { n: winners.length, names: listText(winners.map((seat) => seatName(game, seat))) }),
  );
}

/** A sentence for each clan that was kept from finishing. It names those whose frogs still sit in that goal. */
function blockings(game) {
  const { clans } = game.position;
  const sitsIn = (seat, other) =>
    other !== seat && clans[other].some((pad) => game.clans[seat].goal_pads.includes(pad));
  return seatsOf(game)
    .filter((seat) => game.outcome.blocked[seat])
    .map((seat) => {
      const [name, blockers] = [seatName(game, seat), seatsOf(game).filter((other) => sitsIn(seat, other))];
      const by = listText(blockers.map((other) => seatName(game, other)));
      if (blockers.includes(game.seat)) return t("closing.you_blocked", { name });
      if (seat === game.seat) return by ? t("closing.blocked_you", { by }) : t("closing.own_goal_blocked");
      return by ? t("closing.blocked_by", { name, by }) : t("closing.blocked", { name });
    });
}
