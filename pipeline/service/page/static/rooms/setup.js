// Opening a room. One press does it with the last settings, which are folded away below the button.

import { go } from "../parts/address.js";
import { fill, h } from "../parts/dom.js";
import { load, save } from "../parts/saved.js";
import { button, choice, frogPicture, menu, refill } from "../parts/widgets.js";
import { newRoom } from "../service/routes.js";
import { botOptions, isPartner } from "../solo/clans.js";
import { RulesForm } from "../solo/rules-form.js";
import { botLabel } from "../sudoku/seats.js";
import { named, spanText, t } from "../texts/texts.js";
import { roomText } from "./words.js";

/** @import { RuleBook, SudokuBook } from "speedfrog/api" */

const THINKING_TIMES = [15, 30, 60, 120, 300, 3600, 86_400, 259_200, 604_800];
const CONTESTANTS = [2, 3, 4];
const USUAL = {
  game: "speedfrog",
  rules: {},
  players: 2,
  others: {},
  thinking_time: 60,
  tempo: "normal",
  public: false,
};

/** @type {(game: string, book: RuleBook | SudokuBook) => { options: { value: string, label: string }[], usual: string }} */
export function botChoices(game, book) {
  const options =
    game === "sudoku" ? book.bots.map(({ name }) => ({ value: name, label: botLabel(name) })) : botOptions(book);
  return { options, usual: options[game === "sudoku" ? 0 : 2].value };
}

/** @type {(book: RuleBook, sudokuBook: SudokuBook, game?: string) => HTMLElement} */
export function roomSetup(book, sudokuBook, game) {
  const wish = { ...USUAL, level: sudokuBook.levels[0], ...load("room"), ...(game === "sudoku" && { game }) };
  const form = new RulesForm(book, wish.rules, draw);
  const [summary, first, further] = [h("p.note"), h("div.fields"), h("div.fields")];
  const furtherRules = h("details", { open: form.isUnusual }, h("summary", t("solo.rules")), further);

  const isSudoku = () => wish.game === "sudoku";
  const bots = () => botChoices(wish.game, isSudoku() ? sudokuBook : book).options;
  const otherSeats = () =>
    Array.from({ length: (isSudoku() ? wish.players : form.rules.clans) - 1 }, (_, n) =>
      bots().some(({ value }) => value === wish.others[n]) ? wish.others[n] : "open",
    );
  const settings = () => ({
    game: wish.game,
    rules: isSudoku() ? { players: wish.players, level: wish.level } : form.rules,
    seats: ["me", ...otherSeats()],
    thinking_time: wish.thinking_time,
    tempo: wish.tempo,
    public: wish.public,
  });

  /** @type {(key: string, legend: string, values: unknown[], label: (value: any) => unknown) => HTMLElement} */
  function field(key, legend, values, label) {
    const options = values.map((value) => ({ value, label: label(value) }));
    return choice(key, legend, options, wish[key], (/** @type {unknown} */ value) => set(key, value));
  }

  /** @type {(key: string, value: unknown) => void} */
  function set(key, value) {
    wish[key] = value;
    draw();
  }

  /** @type {(chosen: string, n: number) => HTMLElement} */
  function seatField(chosen, n) {
    const label = !isSudoku() && isPartner(form.rules, n + 1) ? t("solo.your_partner") : t("solo.rival", { n: n + 1 });
    const options = [{ value: "open", label: t("contest.person") }, ...bots()];
    const choose = (/** @type {string} */ value) => (wish.others = { ...wish.others, [n]: value });
    return h("label.seat", frogPicture(n + 1), h("span", label), menu(`seat${n + 1}`, label, options, chosen, choose));
  }

  function draw() {
    const times = THINKING_TIMES.map((value) => ({ value, label: spanText(value) }));
    const setTime = (/** @type {string} */ value) => set("thinking_time", Number(value));
    refill(
      first,
      field("game", t("lobby.game"), ["speedfrog", "sudoku"], (value) => named("game", value)),
      field("public", t("lobby.who"), [false, true], (value) => (value ? t("lobby.public") : t("lobby.private"))),
      isSudoku()
        ? [
            field("players", t("contest.count"), CONTESTANTS, String),
            field("level", t("contest.level"), sudokuBook.levels, (value) => named("level", value)),
          ]
        : form.firstFields(),
      h(
        "fieldset.menu",
        h("legend", t("lobby.time")),
        menu("thinking_time", t("lobby.time"), times, wish.thinking_time, setTime),
      ),
      field("tempo", t("lobby.tempo"), ["normal", "fast"], (value) => named("tempo", value)),
      h("fieldset.whole", h("legend", t("lobby.others")), h("div.seats", otherSeats().map(seatField))),
    );
    refill(further, form.furtherFields());
    furtherRules.hidden = isSudoku();
    fill(
      summary,
      roomText(/** @type {any} */ (settings()), book),
      " · ",
      wish.public ? t("lobby.public") : t("lobby.private"),
    );
  }

  async function open() {
    save("room", { ...wish, rules: form.rules });
    go("room", { id: (await newRoom(settings())).id });
  }

  draw();
  return h(
    "section.card.opening",
    button("friends", t("lobby.open"), open, "main large"),
    summary,
    h("details", h("summary", t("lobby.settings")), first, furtherRules),
  );
}
