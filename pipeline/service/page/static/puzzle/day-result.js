// A day's result: the place on its list, the histogram, the streak, and what to do next.

import { nameOffer } from "../account/name-form.js";
import { recoveryOffer } from "../account/recovery.js";
import { fullLink, link } from "../parts/address.js";
import { fill, h } from "../parts/dom.js";
import { shareBox } from "../parts/share.js";
import { button, linkButton, table } from "../parts/widgets.js";
import { isRefusal } from "../service/connection.js";
import { waiting } from "../service/outbox.js";
import { getProfile } from "../service/routes.js";
import { dayText, named, t, timeText } from "../texts/texts.js";
import { histogram } from "./histogram.js";
import { Result } from "./result.js";

/** @import { DayKeys, DayList, DayStats, ListEntry, Profile, PublicSettings } from "speedfrog/api" */
/** @import { Refusal } from "../service/connection.js" */

const [FIRST_ENTRIES, MOST_ENTRIES] = [10, 500];

/** @extends {Result<DayKeys>} */
export class DayResult extends Result {
  list = h("section.card.list");
  #standing = h("div");
  #naming = h("div");
  #further = h("div");
  #limit = FIRST_ENTRIES;
  #asked = 0; // counts requests, so that only the latest answer is shown
  /** @type {{ ranking?: DayList, stats?: DayStats | null, profile?: Profile | null }} */
  #known = {};

  /**
   * @param {DayKeys} day
   * @param {PublicSettings} settings
   * @param {() => unknown} checkDay Called when an answer shows that the day has closed or has another puzzle.
   */
  constructor(day, settings, checkDay) {
    super(day, settings);
    this.checkDay = checkDay;
    this.card.append(this.#standing, this.#naming, this.#further);
  }

  onDelivered() {
    this.draw();
    this.refresh();
  }

  get isHelpClosed() {
    return this.puzzle.open && !this.settings.guest_hints;
  }

  get #isAssisted() {
    return Boolean(this.#known.ranking?.own?.assisted);
  }

  priceOfHelp() {
    if (!this.puzzle.open || this.#isAssisted) return null;
    if (waiting(this.routes.queue).length) return t("assist.price_unsent");
    const best = this.#known.ranking?.own?.best;
    return best ? t("assist.price_listed", { n: best }) : t("assist.price");
  }

  noteHelp() {
    super.noteHelp();
    this.refresh();
  }

  /** @param {Refusal} refusal */
  noteRefusal(refusal) {
    if (isRefusal(refusal, "puzzle_changed")) this.checkDay();
    else super.noteRefusal(refusal);
  }

  async refresh() {
    const [asked, solved] = [++this.#asked, this.attempt.saved.fewest !== null];
    const [ranking, stats, profile] = await Promise.all([
      this.routes.ranking(this.#limit),
      solved ? this.routes.stats() : null,
      getProfile(),
    ]);
    if (asked !== this.#asked) return;
    this.#known = { ranking, stats, profile };
    if (ranking.own?.rank && !this.#naming.firstChild)
      fill(
        this.#naming,
        nameOffer(t("result.name"), () => this.refresh()),
      );
    this.draw();
    if (ranking.open !== this.puzzle.open) this.checkDay();
  }

  draw() {
    super.draw();
    const { ranking } = this.#known;
    fill(this.#standing, this.isShown && this.#standingParts());
    fill(this.#further, this.isShown && this.#furtherParts());
    if (ranking) fill(this.list, this.#listParts(ranking));
  }

  #standingParts() {
    const { ranking, stats, profile } = this.#known;
    const [own, streak] = [ranking?.own, profile?.statistics.streak];
    return [
      own?.rank && h("p.rank", t("result.rank", { rank: own.rank, players: ranking?.players, n: own.best })),
      !this.puzzle.open ? h("p.note", t("result.late")) : this.#isAssisted && h("p.note", t("result.assisted")),
      stats?.players ? histogram(stats, own?.best ?? this.attempt.saved.moves.length) : null,
      this.puzzle.open && streak ? h("p.streak", t("result.streak", { n: streak })) : null,
    ];
  }

  #furtherParts() {
    const { date, track, computer_moves: computer, par, open, next_at } = this.puzzle;
    const { moves, solvedWithHelp } = this.attempt.saved;
    const day = dayText(date, { dateStyle: "medium" }) + (track ? ` (${named("track", track)})` : "");
    const wasHelped = solvedWithHelp || (this.#isAssisted && !this.#known.ranking?.own?.rank); // as on another device
    const line = t(wasHelped ? "share.line_assisted" : "share.line", { day, n: moves.length, computer, par });
    return [
      linkButton("play", t("practice.invite"), link("practice"), "main"),
      shareBox(`${line} ${fullLink("puzzle", { day: date, track })}`),
      recoveryOffer(this.#known.profile),
      open && h("p.note", t("result.next", { time: timeText(next_at) })),
    ];
  }

  /** @param {DayList} ranking */
  #listParts({ entries, players, own }) {
    const { open } = this.puzzle;
    const isFurther = own?.rank && !entries.some((entry) => entry.own);
    const ownRow = { rank: own?.rank, name: this.#known.profile?.name, moves: own?.best, own: true };
    const more = () => {
      this.#limit = Math.min(this.#limit * 5, MOST_ENTRIES);
      return this.refresh();
    };
    /** @type {[string, (row: ListEntry) => unknown][]} */
    const columns = [
      [t("list.rank"), (row) => row.rank],
      [t("list.name"), (row) => h("bdi", row.name)],
      [t("list.moves"), (row) => row.moves],
    ];
    return [
      h("h2", open ? t("list.today") : t("list.past"), players > 0 && h("small", t("list.players", { n: players }))),
      entries.length
        ? table(isFurther ? [...entries, ownRow] : entries, columns)
        : h("p.note", open && this.settings.guests ? t("list.be_first") : t("list.nobody")),
      players > entries.length && this.#limit < MOST_ENTRIES && button(null, t("list.more"), more),
      this.#isAssisted && open && !this.isShown && h("p.note", t("result.assisted")),
    ];
  }
}
