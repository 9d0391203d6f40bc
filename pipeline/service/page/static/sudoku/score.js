// @ts-nocheck
// A contest's score: the points track, what the last stones brought, and the closing table.

import { h } from "../parts/dom.js";
import { frogPicture, table } from "../parts/widgets.js";
import { listText, named, t } from "../texts/texts.js";
import { cellsOf } from "./grid.js";
import { botLabel } from "./seats.js";

export function nameOf(contest, seat) {
  const { name, bot } = contest.players[seat];
  return bot ? botLabel(bot) : name;
}

export const allStones = (contest) => contest.log.flatMap((turn) => turn.stones);

/** A lane for each player, with a field for every stone that there is to lay. */
export function pointsTrack(contest) {
  const fields = cellsOf(contest.givens).filter((symbol) => !symbol).length;
  const lane = (points, seat) => {
    const track = h("span.lane", frogPicture(seat));
    track.style.setProperty("--share", points / fields);
    track.style.setProperty("--fields", fields);
    return h(
      "li",
      { class: `clan-${seat}`, "aria-current": seat === contest.to_move && "true" },
      h("bdi", nameOf(contest, seat)),
      track,
      h("b", points),
    );
  };
  return h("ol.track", { "aria-label": t("contest.track") }, contest.points.map(lane));
}

/** A sentence for each player who laid one of these stones. */
export function checkedText(contest, stones) {
  return [...new Set(stones.map((stone) => stone.seat))]
    .map((seat) => {
      const count = (right) => stones.filter((stone) => stone.seat === seat && stone.right === right).length;
      return t(count(false) ? "contest.checked" : "contest.all_right", {
        name: nameOf(contest, seat),
        right: count(true),
        wrong: count(false),
      });
    })
    .join(" ");
}

export function contestResult(contest, ...more) {
  const rows = contest.places.map((place, seat) => ({ place, seat })).sort((a, b) => a.place - b.place);
  const winners = rows.filter((row) => row.place === 1).map((row) => nameOf(contest, row.seat));
  return h(
    "section.card.result.closing",
    h("h2.won", t("contest.winners", { n: winners.length, names: listText(winners) })),
    h("p", named("contest.end", contest.end_reason)),
    table(rows, [
      [t("list.rank"), (row) => row.place],
      [t("list.name"), ({ seat }) => h("span.clan", frogPicture(seat), h("bdi", nameOf(contest, seat)))],
      [t("list.points"), ({ seat }) => h("b", contest.points[seat])],
    ]),
    more,
  );
}
