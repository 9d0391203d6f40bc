// @ts-nocheck
// Who takes part in a contest, and at which level.

import { LONGEST_NAME } from "../account/name-form.js";
import { go, link } from "../parts/address.js";
import { fill, h } from "../parts/dom.js";
import { load, save } from "../parts/saved.js";
import { choice, frogPicture, menu, refill, startForm } from "../parts/widgets.js";
import { getSudokuBook, newContest } from "../service/routes.js";
import { named, t } from "../texts/texts.js";
import { themeChoice } from "./themes.js";

const COUNTS = [2, 3, 4];
const PAUSE = 20; // seconds to see what happened and to change places, unless the next player is ready sooner

export async function seatsScreen(main) {
  const book = await getSudokuBook();
  const table = load("seats", { level: book.levels[0], count: COUNTS[0], names: {}, bots: {} });
  const kinds = [
    { value: "", label: t("contest.person") },
    ...book.bots.map(({ name }) => ({ value: name, label: botLabel(name) })),
  ];
  const seats = () => Array.from({ length: table.count }, (_, seat) => seat);
  const usualName = (seat) => t("contest.player", { n: seat + 1 });
  const fields = h("div.fields");

  function set(object, key, value) {
    object[key] = value;
    draw();
  }

  // The first seat is always a person's.
  const seatFields = (seat) =>
    h(
      "div.seat",
      frogPicture(seat),
      !table.bots[seat] &&
        h("input", {
          name: `name${seat}`,
          value: table.names[seat],
          placeholder: usualName(seat),
          maxlength: LONGEST_NAME,
          autocomplete: "off",
          "aria-label": usualName(seat),
          oninput: (event) => (table.names[seat] = event.target.value),
        }),
      seat > 0 &&
        menu(`bot${seat}`, t("contest.who", { n: seat + 1 }), kinds, table.bots[seat] ?? "", (bot) =>
          set(table.bots, seat, bot),
        ),
    );

  function draw() {
    const levels = book.levels.map((value) => ({ value, label: named("level", value) }));
    refill(
      fields,
      choice(
        "count",
        t("contest.count"),
        COUNTS.map((value) => ({ value, label: value })),
        table.count,
        (count) => set(table, "count", count),
      ),
      choice("level", t("contest.level"), levels, table.level, (level) => set(table, "level", level)),
      h("fieldset.whole", h("legend", t("contest.names")), h("div.contestants", seats().map(seatFields))),
      themeChoice(book, () => {}),
    );
  }

  async function start() {
    const player = (seat) =>
      table.bots[seat] ? { bot: table.bots[seat] } : { name: table.names[seat]?.trim() || usualName(seat) };
    save("seats", table);
    const { id } = await newContest(table.level, seats().map(player), PAUSE);
    go("contest", { id });
  }

  draw();
  const running = load("contest");
  fill(
    main,
    h(
      "div.sheet",
      h("h1", t("contest.title")),
      h("p.note", t("contest.rules", { seconds: book.turn_seconds })),
      running && h("a.button", { href: link("contest", { id: running.id }) }, t("contest.go_on")),
      startForm(t("contest.start"), start, fields),
      h("p.note", h("a", { href: link("friends", { game: "sudoku" }) }, t("contest.own_screens"))),
    ),
  );
}

export const botLabel = (bot) => t("contest.computer", { level: named("bot", bot) });
