// @ts-nocheck
// "My games": the player's statistics, games and account, and the leaderboards.

import { link } from "../parts/address.js";
import { fill, h } from "../parts/dom.js";
import { figures } from "../parts/widgets.js";
import { getDays, getGames, getProfile, getRooms, getRuleBook } from "../service/routes.js";
import { dayText, t } from "../texts/texts.js";
import { accountCard } from "./account.js";
import { gameRow, growingList, linkRow, ownRoomRow } from "./games.js";
import { leaderboards } from "./leaderboards.js";

const STATISTICS = [
  "streak",
  "best_streak",
  "puzzles_solved",
  "beat_computer",
  "reached_par",
  "games",
  "wins",
  "points",
  "best_points",
  "fastest_win",
];
const PAGE = 50;

const card = (title, ...content) => h("section.card", h("h2", title), content);

export async function mineScreen(main) {
  const [book, profile, own, lobby, index] = await Promise.all([
    getRuleBook(),
    getProfile(),
    getGames({ limit: PAGE }),
    getRooms({ limit: PAGE }),
    getDays(),
  ]);
  const [games, rooms] = [own?.games ?? [], lobby.rooms.filter((room) => room.seat !== null)];
  const gameRows = (some, over) =>
    some.filter((game) => Boolean(game.outcome) === over).map((game) => gameRow(game, book));
  const roomRows = (test) => rooms.filter(test).map((room) => ownRoomRow(room, book));
  const running = [...roomRows((room) => room.state !== "over"), ...gameRows(games, false)];
  const days = Object.entries(index.solved ?? {})
    .sort(([a], [b]) => b.localeCompare(a))
    .map(([day, n]) => linkRow(link("puzzle", { day }), t("mine.moves", { n }), dayText(day, { dateStyle: "full" })));

  async function earlierGames() {
    const earlier = (await getGames({ offset: games.length, limit: PAGE }))?.games ?? [];
    games.push(...earlier);
    return gameRows(earlier, true);
  }

  async function earlierRooms() {
    const earlier = (await getRooms({ offset: rooms.length, limit: PAGE })).rooms.filter((room) => room.seat !== null);
    rooms.push(...earlier);
    return earlier.filter((room) => room.outcome).map((room) => ownRoomRow(room, book));
  }

  const account = accountCard(profile);
  fill(
    main,
    h(
      "div.sheet.broad",
      h("h1", t("tab.mine"), profile && h("small", h("bdi", profile.name))),
      !profile && account,
      profile && [
        h(
          "section.statistics",
          figures(STATISTICS.map((key) => [t(`statistic.${key}`), profile.statistics[key] ?? "–"])),
        ),
        h(
          "div.pair",
          card(
            [t("mine.running"), h("a", { href: link("solo") }, t("mine.new"))],
            growingList(running, t("mine.none_running")),
          ),
          card(
            [t("mine.puzzles"), h("a", { href: link("days") }, t("days.title"))],
            growingList(days, t("mine.none_solved")),
          ),
          card(t("mine.finished"), growingList(gameRows(games, true), t("mine.none_finished"), earlierGames)),
          card(
            t("mine.tables"),
            growingList(
              roomRows((room) => room.outcome),
              t("mine.none_tables"),
              earlierRooms,
            ),
          ),
        ),
        account,
      ],
      await leaderboards(book, index.today),
    ),
  );
}
