// @ts-nocheck
// A grid and its tray of stones. Laying a stone takes a cell and a stone, chosen in either order.

import { fill, h } from "../parts/dom.js";
import { ARROWS, onKey } from "../parts/keys.js";
import { enable } from "../parts/widgets.js";
import { t } from "../texts/texts.js";
import { symbolName, symbolPicture } from "./themes.js";

/** The service writes a grid as digits in reading order, with 0 for an empty cell. */
export const cellsOf = (digits) => [...digits].map(Number);

const DOUBLE_TAP = 400; // milliseconds; its second half would choose the cell, and the next stone would land there

export class StoneGrid {
  #cell = null; // chosen, and waiting for a stone
  #held = null; // a symbol that waits for a cell
  #cursor = 0; // the cell that the Tab key leads to
  #view;
  #laid = {}; // the cell that a press has last laid a stone on, and when

  /** `onLay(cell, symbol)` has the symbol 0 for a stone that is taken off. */
  constructor(book, size, onLay) {
    Object.assign(this, { book, size, onLay });
    const [tall, wide] = [book.group_height, size / book.group_height];
    this.cells = Array.from({ length: size * size }, (_, cell) =>
      h("button.cell", { type: "button", "data-cell": cell, onclick: () => this.#pressCell(cell) }),
    );
    const groupOf = (cell) => Math.floor(cell / size / tall) * tall + Math.floor((cell % size) / wide);
    const groups = Array.from({ length: size }, (_, group) =>
      h(
        "div.group",
        this.cells.filter((_, cell) => groupOf(cell) === group),
      ),
    );
    this.element = h("div.grid", { role: "group", "aria-label": t("sudoku.grid") }, groups);
    this.stones = Array.from({ length: size }, (_, n) =>
      h("button.stone", { type: "button", "data-symbol": n + 1, title: n + 1, onclick: () => this.#pressStone(n + 1) }),
    );
    this.tray = h("div.tray", { role: "group", "aria-label": t("sudoku.tray") }, this.stones);
    for (const element of [this.element, this.tray]) {
      for (const [name, value] of Object.entries({ size, tall, wide })) element.style.setProperty(`--${name}`, value);
    }
    onKey((event) => this.#key(event));
  }

  /**
   * `fixed` has the cells that cannot change and `laid` the player's stones, each by cell. `marks` has classes by cell.
   * With `left`, the tray shows how many stones of each symbol it has. With `only`, that symbol is in the hand.
   */
  draw(view = this.#view) {
    const { fixed, laid, marks = {}, left, only, locked } = (this.#view = view);
    if (locked || fixed[this.#cell]) this.#cell = null;
    if (locked || only) this.#held = null;
    this.element.classList.toggle("locked", Boolean(locked));
    this.cells.forEach((element, cell) => {
      const symbol = fixed[cell] || laid[cell];
      const place = t("sudoku.cell", { row: Math.floor(cell / this.size) + 1, column: (cell % this.size) + 1 });
      const state = fixed[cell] ? t("sudoku.fixed") : marks[cell]?.includes("wrong") && t("sudoku.wrong_stone");
      element.className = ["cell", fixed[cell] ? "fixed" : symbol && "laid", marks[cell]].filter(Boolean).join(" ");
      element.tabIndex = cell === this.#cursor ? 0 : -1;
      element.setAttribute("aria-pressed", cell === this.#cell);
      element.setAttribute(
        "aria-label",
        [place, symbol ? symbolName(this.book, symbol) : t("sudoku.empty"), state].filter(Boolean).join(", "),
      );
      fill(element, symbol > 0 && symbolPicture(this.book, symbol));
    });
    this.stones.forEach((element, n) => {
      enable(element, this.#isInTray(n + 1));
      element.setAttribute("aria-pressed", n + 1 === (only ?? this.#held));
      element.setAttribute("aria-label", symbolName(this.book, n + 1) + (left ? ` (${left[n]})` : ""));
      fill(element, symbolPicture(this.book, n + 1), left && h("small", left[n]));
    });
  }

  /** Lead the keyboard to a cell, and let go of what was chosen. A tapped stone still waits for its own cell. */
  pointAt(cell) {
    [this.#cell, this.#cursor, this.#held] = [null, cell, null];
    this.cells[cell].focus({ preventScroll: true });
  }

  /** Whether there was a stone to take. */
  takeOff(cell = this.#cell) {
    if (!this.#view.laid[cell] || this.#view.locked) return false;
    this.#lay(cell, 0);
    return true;
  }

  #isInTray(symbol) {
    const { left, only, locked } = this.#view;
    return !locked && (only ? symbol === only : left?.[symbol - 1] !== 0);
  }

  #pressCell(cell) {
    const { fixed, laid, only, locked } = this.#view;
    this.#cursor = cell;
    if (locked || fixed[cell]) return;
    if (cell === this.#laid.cell && performance.now() < this.#laid.at + DOUBLE_TAP) return;
    if (laid[cell] && (only || cell === this.#cell)) return this.takeOff(cell);
    if (only ?? this.#held) {
      this.#laid = { cell, at: performance.now() };
      return this.#lay(cell, only ?? this.#held);
    }
    this.#cell = cell;
    this.draw();
  }

  #pressStone(symbol) {
    if (this.#cell !== null) return this.#lay(this.#cell, symbol);
    this.#held = symbol === this.#held ? null : symbol;
    this.draw();
  }

  #lay(cell, symbol) {
    this.#cell = this.#held = null;
    this.onLay(cell, symbol);
  }

  #key(event) {
    const [focused, symbol] = [this.cells.indexOf(document.activeElement), Number(event.key)];
    const cell = focused < 0 ? this.#cell : focused;
    if (event.key in ARROWS) {
      const [right, down] = focused < 0 ? [0, 0] : ARROWS[event.key];
      const within = (line) => (line + this.size) % this.size;
      this.pointAt(
        within(Math.floor(this.#cursor / this.size) + down) * this.size + within((this.#cursor % this.size) + right),
      );
      this.draw();
    } else if (event.key === "Escape") {
      this.#cell = this.#held = null;
      this.draw();
    } else if (["Backspace", "Delete", "0"].includes(event.key)) {
      this.takeOff(cell);
    } else if (symbol >= 1 && symbol <= this.size && this.#isInTray(symbol)) {
      if (cell === null) this.#pressStone(symbol);
      else if (!this.#view.fixed[cell]) this.#lay(cell, symbol);
    } else return;
    event.preventDefault();
  }
}
