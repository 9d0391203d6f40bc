// @ts-nocheck
// The leaderboards, for all rivals or for one.

import { fill, h } from "../parts/dom.js";
import { button, menu, table } from "../parts/widgets.js";
import { getLeaders } from "../service/routes.js";
import { botName, botOptions } from "../solo/clans.js";
import { t } from "../texts/texts.js";

const [FIRST_ENTRIES, MOST_ENTRIES] = [10, 500];
const DAY = 86_400_000;

/** `today` is the server's, since the device's clock may be wrong. */
export async function leaderboards(book, today) {
  const filters = {};
  const against = (row) => [
    row.against ? botName(row.against) : t("board.mixed"),
    row.hints > 0 && h("small", t("board.with_hints", { n: row.hints })),
  ];
  const points = [
    [t("statistic.games"), (row) => row.games],
    [t("list.points"), (row) => h("b", row.points)],
  ];
  const boards = [
    leaderboard("points", points, () => ["points", filters]),
    leaderboard(
      "fastest",
      [
        [t("board.against"), against],
        [t("list.moves"), (row) => h("b", row.moves)],
      ],
      () => ["fastest", filters],
    ),
    leaderboard("sudoku", points, () => ["points", { since: filters.since, game: "sudoku" }]),
  ];
  const show = (change) => Object.assign(filters, change) && Promise.all(boards.map((board) => board.show()));
  const since = (days) => ({
    value: new Date(Date.parse(today) - (days - 1) * DAY).toISOString().slice(0, 10),
    label: t("board.days", { n: days }),
  });
  await show();
  return [
    h(
      "div.filters",
      h("h2", t("board.title")),
      menu("since", t("board.since"), [{ value: "", label: t("board.ever") }, since(30), since(7)], "", (value) =>
        show({ since: value }),
      ),
      menu("against", t("board.against"), [{ value: "", label: t("board.all") }, ...botOptions(book)], "", (value) =>
        show({ against: value }),
      ),
    ),
    h(
      "div.pair",
      boards.map((board) => board.card),
    ),
  ];
}

/** `question` gives the route's name and its filters. Only the answer to the latest question is shown. */
function leaderboard(name, columns, question) {
  const card = h("section.card", { "data-board": name });
  const leader = [
    [t("list.rank"), (row) => row.rank],
    [t("list.name"), (row) => h("bdi", row.name)],
  ];
  let asked = 0;

  async function show(limit = FIRST_ENTRIES) {
    const [number, [route, filters]] = [++asked, question()];
    card.setAttribute("aria-busy", true);
    const { entries, players, own } = await getLeaders(route, { ...filters, limit });
    if (number !== asked) return;
    const rows = own && !entries.some((entry) => entry.own) ? [...entries, { ...own, own: true }] : entries;
    const more = () => show(Math.min(limit * 5, MOST_ENTRIES));
    card.removeAttribute("aria-busy");
    fill(
      card,
      h("h2", t(`board.${name}`), players > 0 && h("small", t("list.players", { n: players }))),
      rows.length ? table(rows, [...leader, ...columns]) : h("p.note", t("board.empty")),
      players > entries.length && limit < MOST_ENTRIES && button(null, t("list.more"), more),
      h("p.note", t(`board.${name}_about`)),
    );
  }
  return { card, show };
}
