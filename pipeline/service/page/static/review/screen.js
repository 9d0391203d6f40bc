// The review of a finished solo game or room: the graph of chances, the turning points, and better moves on the pond.

import { go } from "../parts/address.js";
import { fill, h } from "../parts/dom.js";
import { playLayout } from "../parts/layout.js";
import { frogPicture, reveal } from "../parts/widgets.js";
import { Pond } from "../pond/pond.js";
import { replay } from "../pond/replay.js";
import { gameRoutes, getBoard, roomRoutes } from "../service/routes.js";
import { clanOf, companyText, seatName, seatsOf, sideOf } from "../solo/clans.js";
import { named, t } from "../texts/texts.js";
import { chancesGraph } from "./graph.js";

/** @import { GameReviewMove, GameView, RoomView } from "speedfrog/api" */

const TURNING_POINTS = 8;

const percent = (/** @type {number} */ share) => Math.round(100 * share);

/** @type {(main: HTMLElement, parameters: Record<string, string>) => Promise<unknown>} */
export async function reviewScreen(main, { game: gameId, room: roomId }) {
  const routes = roomId ? roomRoutes(roomId) : gameRoutes(gameId);
  const close = () => go(roomId ? "room" : "game", { id: roomId ?? gameId });
  fill(main, h("p.loading", t("analysis.working")));
  const [board, game, { start, moves }] = await Promise.all([getBoard(), routes.get(), routes.review()]);
  if (!moves.length) return close();

  const [pond, tools] = [new Pond(board, sideOf(game)), h("section.tools")];
  const [seats, sides] = [seatsOf(game), seatsOf(game).length / ("pairs" in game.rules && game.rules.pairs ? 2 : 1)];
  const judged = moves.map(({ seat, chances, verdict }) => ({
    clan: clanOf(game, seat),
    chances: seats.map((one) => chances[one]),
    verdict,
  }));
  const [graph, markMove] = chancesGraph(judged, sides, (number) => step(number));
  const points = turningPoints(moves, game.seat);

  /** @param {number} number */
  function pointButton(number) {
    const { seat, verdict, lost } = moves[number];
    const onclick = () => {
      step(number);
      reveal(pond.element);
    };
    const title = t("analysis.point", { n: number + 1, name: seatName(game, seat) });
    const price = h("b", { class: verdict }, `${named("verdict", verdict)} −${percent(lost)}%`);
    return h("button", { onclick, "data-move": number }, frogPicture(clanOf(game, seat)), h("bdi", title), price);
  }
  const buttons = points.map(pointButton);

  /** @param {number} number */
  function onStep(number) {
    markMove(number);
    buttons.forEach((button, n) => button.setAttribute("aria-current", points[n] === number));
  }

  const head = h("section.head", h("p.date", companyText(game)), h("h1", t("analysis.title")), graph);
  const list = buttons.length ? h("div.turning-points", buttons) : h("p.note", t("analysis.flawless"));
  fill(
    main,
    playLayout({
      kind: "review",
      head,
      board: pond.element,
      tools,
      more: h("section.card", h("h2", t("analysis.points")), list),
    }),
  );
  const first = points.find((number) => moves[number].seat === game.seat) ?? points[0] ?? 0;
  const steps = moves.map((move) => stepOf(game, move));
  const step = replay(
    tools,
    pond,
    seats.map((seat) => start[seat]),
    { title: t("review"), steps, playing: false, close, onStep, first },
  );
}

/**
 * The numbers of the moves that threw most away, in the order of play. The player's own have priority.
 * @type {(moves: GameReviewMove[], own: number | null) => number[]}
 */
function turningPoints(moves, own) {
  const weight = (/** @type {number} */ number) => moves[number].lost * (moves[number].seat === own ? 3 : 1);
  return [...moves.keys()]
    .filter((number) => moves[number].verdict)
    .sort((a, b) => weight(b) - weight(a))
    .slice(0, TURNING_POINTS)
    .sort((a, b) => a - b);
}

/** @type {(game: GameView | RoomView, reviewed: GameReviewMove) => object} */
function stepOf(game, { seat, move, chance, lost, better, verdict }) {
  const values = { name: seatName(game, seat), chance: percent(chance), before: percent(chance + lost) };
  if (!verdict) return { move, note: move.length ? t("analysis.fine", values) : t("analysis.pass", values) };
  const note = t("analysis.lost", { ...values, verdict: named("verdict", verdict) });
  return { move, better, badge: verdict, note: better ? `${note} ${t("analysis.better")}` : note };
}
