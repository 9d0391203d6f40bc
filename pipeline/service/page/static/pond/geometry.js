// @ts-nocheck
// Where things are drawn. The pads' places come from GET /v1/board.

const SPACING = Number(document.getElementById("lilies").dataset.spacing); // that of the shared shapes
const BULGE = 0.36; // of a hop's control point, as a share of the hop's length

export class Geometry {
  constructor(board) {
    this.board = board;
  }

  place(pad) {
    const { x, y } = this.board.pads[pad];
    return [x * SPACING, y * SPACING];
  }

  /** Just beyond the outermost pad of a point of the star. */
  beyondTip(point) {
    const places = this.board.points[point].map((pad) => this.place(pad));
    const [tip] = places.sort((a, b) => Math.hypot(...b) - Math.hypot(...a));
    return tip.map((part) => part * 1.105);
  }

  /** A quadratic curve's three points: straight for a step, and bowed for a hop. */
  curve(from, to) {
    const [[x0, y0], [x1, y1]] = [this.place(from), this.place(to)];
    const bulge = this.board.pads[from].neighbours.includes(to) ? 0 : BULGE;
    return [
      [x0, y0],
      [(x0 + x1) / 2 + bulge * (y1 - y0), (y0 + y1) / 2 - bulge * (x1 - x0)],
      [x1, y1],
    ];
  }

  /** The place at a `share` of the way along that curve. */
  along(from, to, share) {
    const [start, control, end] = this.curve(from, to);
    return [0, 1].map(
      (axis) => (1 - share) ** 2 * start[axis] + 2 * share * (1 - share) * control[axis] + share ** 2 * end[axis],
    );
  }

  outline(path) {
    const curves = path.slice(1).map((pad, n) => `Q${this.curve(path[n], pad).slice(1).join(" ")}`);
    return `M${this.place(path[0])}${curves.join("")}`;
  }
}

export function turned([x, y], degrees) {
  const angle = (degrees * Math.PI) / 180;
  return [x * Math.cos(angle) - y * Math.sin(angle), x * Math.sin(angle) + y * Math.cos(angle)];
}

/** The frogs' pads after these moves. */
export const after = (frogs, moves) =>
  moves.reduce((pads, move) => pads.map((pad) => (pad === move[0] ? move.at(-1) : pad)), frogs);
