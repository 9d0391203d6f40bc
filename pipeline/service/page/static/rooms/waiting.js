// A room that waits for its players: the invitation, and who has come.

import { nameOffer } from "../account/name-form.js";
import { showRules } from "../learn/rules.js";
import { fullLink, go } from "../parts/address.js";
import { fill, h } from "../parts/dom.js";
import { shareBox } from "../parts/share.js";
import { button, menu } from "../parts/widgets.js";
import { clanLabel } from "../solo/clans.js";
import { t } from "../texts/texts.js";
import { botChoices } from "./setup.js";
import { roomText } from "./words.js";

/** @import { RuleBook, SudokuBook } from "speedfrog/api" */
/** @import { roomRoutes } from "../service/routes.js" */
/** @import { RoomFeed } from "./feed.js" */

const OWN_HOSTS = ["localhost", "127.0.0.1", "[::1]"];

/** @type {(main: HTMLElement, feed: RoomFeed, routes: ReturnType<typeof roomRoutes>, gameBook: RuleBook | SudokuBook, book: RuleBook) => void} */
export function waitingRoom(main, feed, routes, gameBook, book) {
  const { id, seat: own, game } = feed.room;
  const invitation = fullLink("join", { id });
  const [seats, count, starting] = [h("ul.waiting"), h("small"), h("div.row")];
  const { options, usual } = botChoices(game, gameBook);
  let [bot, drawn] = [usual, ""];
  fill(
    starting,
    menu("bot", t("room.fill_with"), options, bot, (/** @type {string} */ value) => (bot = value)),
    button("play", t("room.fill"), async () => feed.take(await routes.start(bot))),
  );

  /** @type {(seat: { open: boolean }, number: number) => HTMLElement} */
  const row = ({ open }, number) =>
    h(
      "li",
      { class: open && "open" },
      clanLabel(feed.room, number, number === feed.room.host && t("room.host")),
      number === own && h("bdi.note", feed.room.seats[number].name),
      open && own === null && button(null, t("room.sit"), async () => feed.take(await routes.join(number)), "main"),
    );

  function draw() {
    const { room } = feed;
    sheet.classList.toggle("stale", !feed.isLive);
    count.textContent = feed.isLive
      ? t("room.missing", { n: room.seats.filter(({ open }) => open).length })
      : t("room.connecting");
    starting.hidden = own === null || own !== room.host;
    if (drawn !== (drawn = JSON.stringify([room.seats, room.host]))) fill(seats, room.seats.map(row));
  }

  function leave() {
    routes.leave();
    go("friends");
  }

  const sheet = h(
    `div.sheet.${game}`,
    h("h1", own === null ? t("room.waiting") : t("room.invite")),
    h("p.note", roomText(feed.room, book)),
    h(
      "section.card.invitation",
      h("img", { src: routes.qrCode(invitation), alt: t("room.qr") }),
      h(
        "div",
        h("p", t("room.invite_how")),
        shareBox(invitation, { kind: "main" }),
        OWN_HOSTS.includes(location.hostname) && h("p.note", t("room.own_host")),
      ),
    ),
    h(
      "section.card",
      h("h2", t("room.seats"), count),
      seats,
      own !== null && nameOffer(t("room.name"), async () => feed.take(await routes.get())),
      starting,
    ),
    h("div.row", button("rules", t("rules.read"), showRules), own !== null && button("leave", t("room.leave"), leave)),
  );
  fill(main, sheet);
  feed.listen(draw);
  draw();
}
