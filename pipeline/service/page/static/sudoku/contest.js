// @ts-nocheck
// The contest at one screen. The service times each turn and checks the stones; the hourglass only shows the time.

import { link } from "../parts/address.js";
import { fill, h } from "../parts/dom.js";
import { hourglass } from "../parts/hourglass.js";
import { shortcuts } from "../parts/keys.js";
import { playLayout } from "../parts/layout.js";
import { every, onWaking } from "../parts/lifetime.js";
import { load, save } from "../parts/saved.js";
import { button, enable, frogPicture, linkButton, reveal, statusLine } from "../parts/widgets.js";
import { onDelivery } from "../service/outbox.js";
import { contestRoutes, getSudokuBook } from "../service/routes.js";
import { t } from "../texts/texts.js";
import { StoneGrid } from "./grid.js";
import { allStones, checkedText, contestResult, nameOf, pointsTrack } from "./score.js";
import { LaidStones, drawContestGrid } from "./stones.js";
import { themeChoice } from "./themes.js";

const DOUBLE_TAP = 1000; // for so long after a press, the same button cannot begin or give away the next turn

export async function contestScreen(main, { id }) {
  const routes = contestRoutes(id);
  const forget = (error) => {
    if (error.code === "not_found" && load("contest")?.id === id) save("contest", null);
    throw error;
  };
  const book = await getSudokuBook();
  new ContestPlay(main, book, routes, await routes.get().catch(forget));
}

class ContestPlay {
  #phase; // "pause", "minute", "sending" or "over"
  #pressed = -Infinity;

  constructor(main, book, routes, contest) {
    Object.assign(this, { book, routes });
    this.grid = new StoneGrid(book, Math.sqrt(contest.givens.length), (cell, symbol) => this.#lay(cell, symbol));
    this.stones = new LaidStones(routes, () => this.#draw());
    [this.status, this.say] = statusLine();
    [this.glass, this.setGlass] = hourglass(book.turn_seconds);
    this.countdown = h("small");
    this.action = button(null, "", () => this.#press(), "main large");
    shortcuts({ F: this.action });
    this.head = h("section.head");
    this.tools = h("section.tools", this.grid.tray, this.status, this.action);
    this.track = h("section.card.points");
    const more = [
      this.track,
      h(
        "section.card",
        themeChoice(book, () => this.#draw()),
      ),
    ];
    fill(
      main,
      playLayout({ kind: "sudoku contest", head: this.head, board: this.grid.element, tools: this.tools, more }),
    );
    this.#take(contest, contest.log.at(-1)?.stones ?? []);
    every(200, () => this.#tick());
    onDelivery(routes.queue, ({ entry, answer, refusal }) => {
      if (entry.path.endsWith("/turns")) this.#follow(answer);
      else if (refusal) this.#follow();
    });
    onWaking(() => this.#follow());
  }

  /** Go on to the service's turn if it is a later one. */
  async #follow(answer) {
    const contest = answer ?? (await this.routes.get());
    if (contest.turn <= this.contest.turn) {
      if (this.#phase === "sending" && !this.stones.isHandedIn) this.#enter("minute"); // the service has refused them
      return;
    }
    const checked = allStones(contest).slice(allStones(this.contest).length);
    this.#take(contest, checked);
    if (contest.over) reveal(this.tools);
  }

  /** Begin the turn that the service says is due. `checked` are the stones since the last one. */
  #take(contest, checked) {
    const { id, turn, starts_in, seconds_left, over } = contest;
    const [saved, begins] = [load("contest"), Date.now() + starts_in * 1000];
    const resumed = saved?.id === id && saved.turn === turn && saved;
    Object.assign(this, { contest, checked });
    this.stones.begin(turn, contest.laid);
    this.turn = { id, turn, begins, ends: begins + seconds_left * 1000 };
    if (resumed && resumed.begins < Date.now())
      Object.assign(this.turn, { begins: resumed.begins, ends: Math.min(resumed.ends, this.turn.ends) });
    if (!over || saved?.id === id) save("contest", over ? null : this.turn);
    if (over || this.stones.isHandedIn) this.#enter(over ? "over" : "sending");
    else this.#enter(Date.now() < this.turn.begins ? "pause" : "minute");
  }

  #enter(phase) {
    this.#phase = phase;
    this.#draw();
    this.#tick();
  }

  #press() {
    this.#pressed = performance.now();
    if (this.#phase === "pause") this.#beginMinute();
    else this.#endTurn();
  }

  /** A player who is ready early gets no more than a minute either. */
  #beginMinute() {
    const begins = Math.min(Date.now(), this.turn.begins);
    const ends = Math.min(this.turn.ends, begins + this.book.turn_seconds * 1000);
    save("contest", Object.assign(this.turn, { begins, ends }));
    this.#enter("minute");
  }

  #tick() {
    const [untilBegin, untilEnd] = [this.turn.begins, this.turn.ends].map(
      (time) => Math.max(0, time - Date.now()) / 1000,
    );
    const phase = this.#phase;
    this.setGlass(Math.min(untilEnd, this.book.turn_seconds), phase === "minute");
    this.countdown.textContent = t("contest.starts_in", { n: Math.ceil(untilBegin) });
    const isMeant =
      performance.now() > this.#pressed + DOUBLE_TAP || (phase === "minute" && this.stones.list.length > 0);
    enable(this.action, phase !== "sending" && isMeant);
    if (phase === "pause" && !untilBegin) this.#beginMinute();
    else if (phase === "minute" && !untilEnd && this.turn.ends) this.#endTurn();
  }

  #lay(cell, symbol) {
    this.stones.lay(cell, symbol, Boolean(this.contest.wrong_stone));
    this.#enter("minute");
  }

  #endTurn() {
    if (Date.now() >= this.turn.ends) this.turn.ends = 0; // the hourglass hands the stones in only once
    this.routes.endTurn(this.stones.list, this.turn.turn);
    this.#enter("sending");
  }

  #draw() {
    const [{ contest }, phase, stones] = [this, this.#phase, this.stones.list];
    const checked = phase === "pause" ? this.checked : []; // wrong stones stay in sight until the next minute begins
    drawContestGrid(this.grid, contest, { stones, checked, locked: phase !== "minute" });
    fill(this.track, pointsTrack(contest));
    if (phase === "over") {
      fill(this.head, h("h1", t("contest.title")));
      return fill(
        this.tools,
        contestResult(contest, h("div.row", linkButton(null, t("contest.again"), link("seats"), "main"))),
      );
    }
    const name = nameOf(contest, contest.to_move);
    fill(
      this.head,
      frogPicture(contest.to_move),
      h(
        "div",
        h("p.date", contest.wrong_stone ? t("contest.try") : t("contest.title")),
        h("h1", t("contest.turn", { name })),
      ),
      this.glass,
    );
    const task = contest.wrong_stone ? t("contest.try_task", { name }) : t("contest.task");
    if (phase === "pause") this.say([checkedText(contest, checked), task].filter(Boolean).join(" "));
    else this.say(phase === "sending" ? t("contest.checking") : task);
    const done = stones.length ? t("contest.done") : t("contest.skip");
    fill(this.action, phase === "pause" ? [t("contest.ready"), this.countdown] : done);
  }
}
