// @ts-nocheck
// Past days as a calendar, the tracks, and what to say when a day has no puzzle.

import { link, reopen } from "../parts/address.js";
import { fill, h } from "../parts/dom.js";
import { icon } from "../parts/icons.js";
import { load } from "../parts/saved.js";
import { button, emptyCard, linkButton } from "../parts/widgets.js";
import { getDay, getDays, puzzleRoutes } from "../service/routes.js";
import { dayText, named, t } from "../texts/texts.js";

const A_MONDAY = "2024-01-0"; // with a digit more: the days of a week

/** The days of the track that an address names, however it is capitalised. */
export async function findTrack(wanted) {
  const index = await getDays(wanted);
  const track = index.tracks.find((name) => !index.days.length && name.toLowerCase() === wanted?.toLowerCase());
  return track ? { index: await getDays(track), track } : { index, track: wanted || undefined };
}

/**
 * The fewest moves by day. The server knows those of all the player's devices. What only this browser knows counts if
 * the day still has that puzzle.
 */
async function solvedIn(month, { days, solved }, track) {
  const local = async (date) => {
    const { id, fewest } = load(puzzleRoutes({ date, track }).queue, {});
    return [date, fewest && (await getDay(date, track)).id === id ? fewest : null];
  };
  const unknown = days.filter((date) => date.startsWith(month) && !solved?.[date]);
  return { ...solved, ...Object.fromEntries(await Promise.all(unknown.map(local))) };
}

export async function daysScreen(main, { track: wantedTrack, month: wanted }) {
  const { index, track } = await findTrack(wantedTrack);
  if (!index.days.length) return fill(main, noPuzzles(index, track));
  const months = [...new Set(index.days.map((day) => day.slice(0, 7)))];
  const at = months.includes(wanted) ? months.indexOf(wanted) : months.length - 1;
  const solved = await solvedIn(months[at], index, track);
  const turn = (picture, label, month) =>
    month ? h("a.button", { href: link("days", { track, month }), "aria-label": label }, icon(picture)) : h("span");
  fill(
    main,
    h(
      "div.sheet",
      h("h1", t("days.title")),
      h("p.note", t("days.about")),
      h(
        "div.chips",
        trackLinks(index, track, (other) => link("days", { track: other, month: wanted })),
      ),
      h(
        "section.card",
        h(
          "div.month",
          turn("previous", t("days.earlier"), months[at - 1]),
          h("h2", dayText(months[at], { month: "long", year: "numeric" })),
          turn("next", t("days.later"), months[at + 1]),
        ),
        calendar(months[at], index, track, solved),
      ),
    ),
  );
}

function calendar(month, { days, today }, track, solved) {
  const first = new Date(month);
  const length = new Date(Date.UTC(first.getUTCFullYear(), first.getUTCMonth() + 1, 0)).getUTCDate();
  const cell = (_, n) => {
    const day = `${month}-${String(n + 1).padStart(2, "0")}`;
    if (!days.includes(day)) return h("span", n + 1);
    const fewest = solved[day];
    const label = dayText(day) + (fewest ? `. ${t("puzzle.solved", { n: fewest })}` : "");
    return h(
      "a",
      {
        href: link("puzzle", { day, track }),
        "aria-label": label,
        "aria-current": day === today && "date",
        class: fewest && "solved",
      },
      n + 1,
      fewest && h("small", icon("check"), fewest),
    );
  };
  return h(
    "div.calendar",
    Array.from({ length: 7 }, (_, n) => h("b", dayText(A_MONDAY + (n + 1), { weekday: "short" }))),
    Array.from({ length: (first.getUTCDay() + 6) % 7 }, () => h("span")),
    Array.from({ length }, cell),
  );
}

export function trackLinks({ tracks }, current, address) {
  return (
    tracks.length > 0 &&
    [undefined, ...tracks].map((track) =>
      h(
        "a",
        { href: address(track), "aria-current": track === (current ?? undefined) && "true" },
        track ? named("track", track) : t("days.main"),
      ),
    )
  );
}

export function noPuzzles(index, track, date) {
  const toToday = linkButton(null, t("days.to_today"), link("puzzle"), "main");
  const others = index.days.length > 0 && linkButton(null, t("days.title"), link("days", { track }));
  if (track && !index.tracks.includes(track)) return emptyCard(t("none.track"), h("div.row", toToday));
  if (date && date !== index.today) {
    return emptyCard(date > index.today ? t("none.coming") : t("refused.no_puzzle"), h("div.row", toToday, others));
  }
  const isNewSite = !index.days.length && !index.tracks.length;
  return emptyCard(
    isNewSite ? t("none.title") : t("none.today"),
    h("p", t("none.later")),
    h("div.row", button("restart", t("none.look"), reopen), others || linkButton(null, t("none.solo"), link("solo"))),
    h(
      "div.chips",
      trackLinks(index, track, (other) => link("puzzle", { track: other })),
    ),
    isNewSite && h("details", h("summary", t("none.owner")), h("p", t("none.how")), h("pre", "speedfrog nightly")),
  );
}
