// The graph of a game's winning chances, with a line for each side and a mark at each turning point.

import { h, s } from "../parts/dom.js";
import { t } from "../texts/texts.js";

/**
 * @typedef {object} Judged A move.
 * @property {number} clan The mover.
 * @property {number[]} chances Each clan's, after the move.
 * @property {string | null} verdict
 */

const [WIDTH, HEIGHT, EDGE] = [360, 110, 7];

/**
 * It gives its element, and the function that marks the move on the board.
 * @type {(moves: Judged[], sides: number, onChoose: (number: number) => void) => [HTMLElement, (number: number) => void]}
 */
export function chancesGraph(moves, sides, onChoose) {
  const x = (/** @type {number} */ number) => EDGE + ((WIDTH - 2 * EDGE) * number) / Math.max(1, moves.length - 1);
  const y = (/** @type {number} */ chance) => HEIGHT - EDGE - (HEIGHT - 2 * EDGE) * chance;

  const pointsOf = (/** @type {number} */ clan) => moves.map(({ chances }, n) => [x(n), y(chances[clan])]);
  // Between two sides, one line says it all. The player's is drawn last, above the others.
  const drawn = sides === 2 ? [0] : Array.from({ length: sides }, (_, n) => sides - 1 - n);
  const [own, floor] = [pointsOf(0), y(0)];
  const marks = moves.map(({ clan, chances, verdict }, n) => {
    const place = { cx: x(n), cy: y(chances[sides === 2 ? 0 : clan]), r: clan ? 2.5 : 4.5 };
    return verdict && s(`circle.verdict.${verdict}`, place);
  });
  const cursor = s("path.cursor");

  /** @param {MouseEvent} event */
  function onclick(event) {
    const place = new DOMPoint(event.clientX, event.clientY).matrixTransform(graph.getScreenCTM().inverse());
    const share = (place.x - EDGE) / (WIDTH - 2 * EDGE);
    onChoose(Math.round(Math.min(1, Math.max(0, share)) * (moves.length - 1)));
  }
  const graph = s(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, "aria-hidden": "true", onclick },
    [0, 0.5, 1].map((chance) => s("path.level", { d: `M0 ${y(chance)}H${WIDTH}` })),
    s("path.area.clan-0", { d: `M${own[0][0]} ${floor}L${own.join("L")}V${floor}Z` }),
    drawn.map((clan) => s(`polyline.clan-${clan}`, { points: pointsOf(clan).join(" ") })),
    [0.5, 1].map((chance) => s("text", { x: 3, y: y(chance) + 10 }, `${chance * 100}%`)),
    cursor,
    marks,
  );
  return [
    h("figure.chances", h("figcaption", t("analysis.graph")), graph),
    (number) => cursor.setAttribute("d", `M${x(number)} 0V${HEIGHT}`),
  ];
}
