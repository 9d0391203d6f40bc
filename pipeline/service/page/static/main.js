// @ts-nocheck
// The start: the bar at the top, and which screen an address opens.

import { showErasure } from "./account/account.js";
import { mineScreen } from "./account/mine.js";
import { showRules } from "./learn/rules.js";
import { noteFirstVisit, offerTutorial, tutorialScreen } from "./learn/tutorial.js";
import { go, link, reopen, where } from "./parts/address.js";
import { fill, h } from "./parts/dom.js";
import { icon } from "./parts/icons.js";
import { beginScreen } from "./parts/lifetime.js";
import { showNews } from "./parts/news.js";
import { clearNotice, notice } from "./parts/notice.js";
import { guardPresses } from "./parts/presses.js";
import { load, onSavedElsewhere } from "./parts/saved.js";
import { button, emptyCard, frogPicture } from "./parts/widgets.js";
import { puzzleScreen } from "./puzzle/daily.js";
import { daysScreen } from "./puzzle/days.js";
import { practiceScreen } from "./puzzle/practice.js";
import { reviewScreen } from "./review/screen.js";
import { lobbyScreen } from "./rooms/lobby.js";
import { joinScreen, roomScreen } from "./rooms/screen.js";
import { Refusal } from "./service/connection.js";
import { moveUnsentToOutbox } from "./service/migration.js";
import { sendAll, startOutbox } from "./service/outbox.js";
import { gameScreen } from "./solo/play.js";
import { soloScreen } from "./solo/setup.js";
import { contestScreen } from "./sudoku/contest.js";
import { sudokuScreen } from "./sudoku/play.js";
import { seatsScreen } from "./sudoku/seats.js";
import { LANGUAGES, language, speak, t } from "./texts/texts.js";

// A screen fills `main`, given its address's parameters. The first of each tab is the one that the tab opens.
const TABS = {
  puzzle: { puzzle: puzzleScreen, days: daysScreen, practice: practiceScreen, tutorial: tutorialScreen },
  friends: { friends: lobbyScreen, room: roomScreen, join: joinScreen },
  solo: { solo: soloScreen, game: gameScreen },
  sudoku: { sudoku: sudokuScreen, seats: seatsScreen, contest: contestScreen },
  mine: { mine: mineScreen, review: reviewScreen },
};

const main = document.querySelector("main");

function bar(current) {
  const other = Object.keys(LANGUAGES).find((code) => code !== language);
  const change = () => {
    speak(other);
    reopen();
  };
  return [
    h("a.brand", { href: link("puzzle"), "aria-label": "Speedfrog" }, frogPicture(), h("span", "Speedfrog")),
    h(
      "nav",
      Object.keys(TABS).map((tab) =>
        h("a", { href: link(tab), "aria-current": tab === current && "page" }, icon(tab), t(`tab.${tab}`)),
      ),
      h("button", { onclick: showRules }, icon("rules"), t("rules.title")),
    ),
    h("button.language", { lang: other, "aria-label": LANGUAGES[other], onclick: change }, other.toUpperCase()),
  ];
}

async function open() {
  const { screen, parameters } = where();
  const tab = Object.keys(TABS).find((name) => Object.hasOwn(TABS[name], screen));
  if (!tab) return go("puzzle", {}, { replace: true });
  beginScreen();
  ["screen", "day"].forEach(clearNotice);
  showNews();
  showErasure();
  offerTutorial(screen);
  document.documentElement.lang = language;
  document.title = `${t(`tab.${tab}`)} · Speedfrog`;
  fill(document.querySelector("header"), bar(tab));
  fill(main, h("p.loading", t("loading")));
  scrollTo(0, 0);
  try {
    await TABS[tab][screen](main, parameters);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const back = h("a.button", { href: link(tab) }, t("back"));
    fill(main, emptyCard(error.message, h("div.row", button("restart", t("again"), reopen), back)));
  }
}

// No screen has to catch a refusal in order to show it, or mind that the player has gone elsewhere.
addEventListener("unhandledrejection", (event) => {
  if (event.reason instanceof Refusal) notice("screen", event.reason.message);
  else if (event.reason?.name !== "AbortError") return notice("screen", t("fault"));
  event.preventDefault();
});
main.addEventListener("click", () => clearNotice("screen"));
addEventListener("hashchange", () => {
  open();
  main.focus({ preventScroll: true });
});

// When another tab erases the player or changes to another one, this tab must not go on as the former.
onSavedElsewhere("player", (key, former) => {
  sendAll();
  if (former && former.token !== load(key)?.token) reopen();
});
onSavedElsewhere("outbox.", showErasure);

guardPresses();
noteFirstVisit();
moveUnsentToOutbox();
startOutbox();
open();
