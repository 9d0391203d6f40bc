// @ts-nocheck
// Choosing a solo game.

import { gameLinks } from "../account/games.js";
import { go, link } from "../parts/address.js";
import { fill, h } from "../parts/dom.js";
import { load, save } from "../parts/saved.js";
import { frogPicture, menu, refill, startForm } from "../parts/widgets.js";
import { getGames, getRuleBook, newGame } from "../service/routes.js";
import { t } from "../texts/texts.js";
import { botOptions, isPartner } from "./clans.js";
import { RulesForm } from "./rules-form.js";

const FIRST_RIVAL = 2; // among the levels, from 0

export async function startGame(rules, bots) {
  go("game", { id: (await newGame(rules, bots)).id });
}

export async function soloScreen(main) {
  const [book, own] = await Promise.all([getRuleBook(), getGames()]);
  const options = botOptions(book);
  const saved = load("solo", { rules: {}, bots: [] });
  const form = new RulesForm(book, saved.rules, draw);
  const { rules } = form;
  const bots = saved.bots.filter((bot) => options.some(({ value }) => value === bot));
  const rivals = () =>
    Array.from({ length: rules.clans - 1 }, (_, n) => bots[n] ?? bots[0] ?? options[FIRST_RIVAL].value);

  function rival(bot, n) {
    const label = isPartner(rules, n + 1) ? t("solo.your_partner") : t("solo.rival", { n: n + 1 });
    const set = (value) => bots.splice(0, bots.length, ...rivals().with(n, value));
    return h("label.seat", frogPicture(n + 1), h("span", label), menu(`rival${n}`, label, options, bot, set));
  }

  const [first, further] = [h("div.fields"), h("div.fields")];
  function draw() {
    refill(
      first,
      form.firstFields(),
      h(
        "fieldset.whole",
        h("legend", t("solo.rivals")),
        h("div.seats", rivals().map(rival)),
        h("p.note", t("solo.levels")),
      ),
    );
    refill(further, form.furtherFields());
  }

  function start() {
    save("solo", { rules, bots: rivals() });
    return startGame(rules, rivals());
  }

  draw();
  const running = own?.games.filter((game) => !game.outcome) ?? [];
  fill(
    main,
    h(
      "div.sheet",
      h("h1", t("solo.title")),
      h("p.note", t("solo.aim")),
      startForm(
        t("solo.start"),
        start,
        first,
        h("details", { open: form.isUnusual }, h("summary", t("solo.rules")), further),
      ),
      running.length > 0 &&
        h(
          "section.card",
          h("h2", t("mine.running"), h("a", { href: link("mine") }, t("tab.mine"))),
          gameLinks(running.slice(0, 3), book),
        ),
    ),
  );
}
