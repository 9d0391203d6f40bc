// @ts-nocheck
// How the clans and rules of a solo game or a room are shown. On the page, the player's clan is 0, and the others
// follow in turn order. A spectator sees the game from the first seat.

import { h } from "../parts/dom.js";
import { frogPicture } from "../parts/widgets.js";
import { named, t } from "../texts/texts.js";

/** The service's seats in that order. */
export const seatsOf = ({ seat, rules }) =>
  Array.from({ length: rules.clans }, (_, clan) => ((seat ?? 0) + clan) % rules.clans);

export const clanOf = (game, seat) => seatsOf(game).indexOf(seat);

/** Each clan's pads, in that order. */
export const frogsOf = (game) => seatsOf(game).map((seat) => game.position.clans[seat]);

/** How a Pond is set up for the player. */
export function sideOf(game) {
  const { home_point, goal_point, goal_pads } = game.clans[game.seat ?? 0];
  return { home: home_point, goalPoint: goal_point, goalPads: goal_pads };
}

export const levelOf = (bot) => /^level(\d+)$/.exec(bot)?.[1];

export const botName = (bot) => (levelOf(bot) ? t("solo.level", { n: levelOf(bot) }) : named("bot", bot));

/** The levels for people first, and then the service's other bots. */
export const botOptions = (book) =>
  book.bots
    .map(({ name }) => ({ value: name, label: botName(name) }))
    .sort((a, b) => (levelOf(a.value) ?? 99) - (levelOf(b.value) ?? 99));

/** Partners sit opposite each other. */
export const isPartner = (rules, clan) => Boolean(rules.pairs) && clan === rules.clans / 2;

/** A person who is away keeps their name, though a bot plays their seat. */
export function seatName(game, seat) {
  if (seat === game.seat) return t("solo.you");
  const { name, bot, away, open } = game.seats?.[seat] ?? { bot: game.bots[seat] };
  if (open) return t("room.open_seat");
  if (!bot || away) return name ?? t("room.nobody");
  return game.game === "sudoku" ? t("contest.computer", { level: named("bot", bot) }) : botName(bot);
}

export function clanLabel(game, seat, note = null) {
  const clan = game.game === "sudoku" ? seat : clanOf(game, seat);
  const isOwnPartner = game.seat !== null && isPartner(game.rules, clan);
  const notes = [isOwnPartner && t("solo.partner"), note].filter(Boolean).join(" · ");
  return h("span.clan", frogPicture(clan), h("span", h("bdi", seatName(game, seat)), notes ? h("small", notes) : null));
}

/** With whom and against whom the player plays. */
export function companyText(game) {
  const seats = game.game === "sudoku" ? [...game.seats.keys()] : seatsOf(game);
  const partner = game.seat === null ? undefined : seats.find((_, clan) => isPartner(game.rules, clan));
  const others = seats.filter((seat) => seat !== game.seat && seat !== partner);
  const rivals = [...new Set(others.map((seat) => seatName(game, seat)))].join(", ");
  if (game.seat === null) return rivals;
  return partner === undefined
    ? t("mine.against", { rivals })
    : t("mine.with_against", { partner: seatName(game, partner), rivals });
}

/** Clans, frogs and whatever differs from the usual. */
export function rulesText(all, book) {
  const { clans, frogs, ...rules } = all;
  const unusual = Object.entries(rules).filter(([rule, value]) => value !== book.defaults[rule]);
  const texts = unusual.map(([rule, value]) => `${named("rule", rule)}: ${named(`rule.${rule}`, value)}`);
  return [t("solo.size", { clans, frogs }), ...texts].join(" · ");
}

export const inGoal = (game, seat) => [game.clans[seat].in_goal, h("span.of-all", `/${game.rules.frogs}`)];

/** The round, with a warning when the last ones have come. */
export const roundHeading = (game) => [
  h("h1.round", { class: game.warning && "bad" }, t("solo.round", { n: game.round, all: game.max_rounds })),
  game.warning && h("p.warning", { role: "alert" }, t("solo.warning", { n: game.max_rounds - game.round + 1 })),
];
