// @ts-nocheck
// The day's Sudokus, played alone.

import { link, reopen } from "../parts/address.js";
import { agrees } from "../parts/dialog.js";
import { fill, h } from "../parts/dom.js";
import { icon } from "../parts/icons.js";
import { shortcuts } from "../parts/keys.js";
import { playLayout } from "../parts/layout.js";
import { onWaking, screenSignal } from "../parts/lifetime.js";
import { load, onSavedElsewhere, save } from "../parts/saved.js";
import { button, emptyCard, enable, linkButton, statusLine } from "../parts/widgets.js";
import { announceNewDay, keepLooking } from "../puzzle/today.js";
import { checkSudoku, getSudokuBook, getSudokus, sudokuHint } from "../service/routes.js";
import { dayText, language, named, t } from "../texts/texts.js";
import { StoneGrid, cellsOf } from "./grid.js";
import { themeChoice, themeOf } from "./themes.js";

const kindOf = ({ size, level }) => `${size}-${level}`;
const keyOf = ({ givens }) => `sudoku.${givens}`;
const contestLink = () => h("a.button", { href: link("seats") }, icon("contest"), t("contest.invite"));

export async function sudokuScreen(main, { day: date, grid: kind = load("grid") }) {
  const noDay = (error) => (error.code === "no_puzzle" ? { sudokus: [] } : Promise.reject(error));
  const [book, day] = await Promise.all([getSudokuBook(), getSudokus(date ?? "today").catch(noDay)]);
  if (!day.sudokus.length) {
    const onward =
      date
        ? linkButton(null, t("sudoku.to_today"), link("sudoku"), "main")
        : button("restart", t("none.look"), reopen);
    return fill(main, emptyCard(t("none.sudokus"), h("p", t("none.later")), h("div.row", onward, contestLink())));
  }
  const ease = ({ size, level }) => size * 10 + book.levels.indexOf(level);
  const sudokus = day.sudokus.toSorted((a, b) => ease(a) - ease(b));
  const sudoku = sudokus.find((one) => kindOf(one) === kind) ?? sudokus[0];
  save("grid", kindOf(sudoku));

  const chips = h("div.chips.kinds");
  const chip = (one) =>
    h(
      "a",
      { href: link("sudoku", { day: date, grid: kindOf(one) }), "aria-current": one === sudoku && "true" },
      h("b", `${one.size}×${one.size}`),
      named("level", one.level),
      load(keyOf(one))?.solved && icon("check"),
    );
  const play = new SudokuPlay(book, sudoku, () => fill(chips, sudokus.map(chip)));
  const title = h("div.title", h("div", h("p.date", dayText(day.date)), h("h1", t("sudoku.title"))), contestLink());
  const more = h(
    "section.card",
    themeChoice(book, () => play.draw()),
  );
  fill(
    main,
    playLayout({
      kind: "sudoku",
      head: h("section.head", title, chips),
      board: play.grid.element,
      tools: play.tools,
      more,
    }),
  );
  keepLooking(async () => {
    if (date || (await getSudokus("today").catch(noDay)).date === day.date) return;
    date = day.date;
    history.replaceState(null, "", link("sudoku", { day: day.date, grid: kindOf(sudoku) })); // a reload stays with these stones
    announceNewDay(t("sudoku.new_day"), "sudoku", {});
  });
  await play.begin();
}

class SudokuPlay {
  constructor(book, sudoku, onDraw) {
    Object.assign(this, { book, sudoku, onDraw, fixed: cellsOf(sudoku.givens) });
    this.grid = new StoneGrid(book, sudoku.size, (cell, symbol) =>
      this.state.solved ? this.draw() : this.#change({ ...this.state.laid, [cell]: symbol }),
    );
    onSavedElsewhere(keyOf(sudoku), () => this.draw(), screenSignal());
    onWaking(() => this.draw());
    [this.status, this.say] = statusLine();
    this.buttons = {
      C: button("check", t("sudoku.check"), () => this.#check()),
      R: button("hint", t("hint"), () => this.#hint()),
      N: button("restart", t("restart"), () => this.#restart()),
    };
    shortcuts(this.buttons);
    this.takeOff = button(
      "erase",
      t("sudoku.take_off"),
      () => this.grid.takeOff() || this.say(t("sudoku.take_off_how")),
    );
    const { C, R, N } = this.buttons;
    this.tools = h("section.tools", this.grid.tray, this.status, h("div.toolbar", C, R, this.takeOff, N));
  }

  /** It is read afresh each time, since another tab may have laid stones. */
  get state() {
    return load(keyOf(this.sudoku), { laid: {}, solved: false });
  }

  get #digits() {
    const { laid } = this.state;
    return this.fixed.map((given, cell) => given || laid[cell] || 0).join("");
  }

  /** A full grid is checked at once. */
  async begin() {
    this.draw();
    if (!this.state.solved && !this.#digits.includes("0")) await this.#check();
  }

  draw(marks = {}) {
    const { laid, solved } = this.state;
    const begun = Object.values(laid).some(Boolean);
    this.grid.draw({ fixed: this.fixed, laid, marks, locked: solved });
    this.grid.element.classList.toggle("solved", solved);
    this.say(solved ? t("sudoku.solved") : begun ? t("sudoku.aim") : t("sudoku.prompt"), solved ? "good" : "");
    const { C, R, N } = this.buttons;
    for (const needsStones of [C, this.takeOff]) enable(needsStones, begun && !solved);
    enable(R, !solved);
    enable(N, begun);
    this.onDraw();
  }

  #change(laid, solved = false) {
    save(keyOf(this.sudoku), { laid, solved });
    return this.begin();
  }

  /** The answer about the grid as it is, or null if a stone has been laid meanwhile. */
  async #ask(route, ...more) {
    const asked = this.#digits;
    const answer = await route(this.sudoku.givens, asked, ...more);
    return asked === this.#digits ? answer : null;
  }

  async #check() {
    const answer = await this.#ask(checkSudoku);
    if (!answer) return;
    const { solved, wrong_cells: wrong, empty_cells: empty } = answer;
    if (solved) return this.#change(this.state.laid, true);
    this.draw(marked(wrong, "wrong"));
    if (wrong.length) this.say(t("sudoku.wrong", { n: wrong.length }), "bad");
    else this.say(t("sudoku.right_so_far", { n: empty.length }), "good");
  }

  async #hint() {
    const hint = await this.#ask(sudokuHint, themeOf(this.book), language);
    if (!hint) return;
    const steps = [hint, ...hint.then];
    const { cells, technique } = steps.at(-1);
    if (cells.length) this.grid.pointAt(cells[0]);
    this.draw(marked(cells, technique === "mistake" ? "wrong" : "hinted"));
    this.say(steps.map((step) => step.text).join(" "), "hint");
  }

  async #restart() {
    if (await agrees(t("sudoku.restart_question"), t("sudoku.restart_price"), t("restart"))) await this.#change({});
  }
}

const marked = (cells, mark) => Object.fromEntries(cells.map((cell) => [cell, mark]));
