// The rules, as a dialog over any screen.

import { link } from "../parts/address.js";
import { closingButton, openDialog } from "../parts/dialog.js";
import { h, s } from "../parts/dom.js";
import { icon } from "../parts/icons.js";
import { frogShape } from "../pond/frog.js";
import { t } from "../texts/texts.js";

const PAD = 42; // from one pad to the next

/**
 * A row of five pads, with a frog on the first and the way that it takes.
 * @type {(way: number[]) => SVGElement}
 */
function picture(way) {
  const hops = way.slice(1).map((to, n) => [way[n], to]);
  const on = (/** @type {number} */ pad) => ({ transform: `translate(${pad * PAD})` });
  const curves = hops.map(
    ([from, to]) => `M${from * PAD} 0Q${((from + to) * PAD) / 2} ${to - from > 1 ? -56 : 0} ${to * PAD} 0`,
  );
  return s(
    "svg",
    { viewBox: `-26 -36 ${4 * PAD + 52} 62`, "aria-hidden": "true" },
    s("rect.water", { x: -26, y: -36, width: 4 * PAD + 52, height: 62, rx: 14 }),
    [0, 1, 2, 3, 4].map((pad) => s("circle.lily", { r: 18, ...on(pad) })),
    hops.map(([from, to]) => to - from > 1 && s("use", { href: "#sleeper", ...on(from + 1) })),
    s(
      "g.way.drawn",
      s("path", { d: curves.join("") }),
      s(
        "g",
        s("circle"),
        hops.map(([, to]) => s("circle", { r: 6, ...on(to) })),
      ),
    ),
    frogShape(0),
  );
}

export const tips = () =>
  h(
    "ol.tips",
    ["chains", "together", "middle"].map((tip) => h("li", t(`tip.${tip}`))),
  );

/** @type {(title: string, ...texts: string[]) => HTMLElement} */
const fold = (title, ...texts) =>
  h(
    "details",
    h("summary", title),
    texts.map((text) => h("p", text)),
  );

const frogRules = () => [
  h("p", t("rules.aim")),
  h(
    "ul.moves",
    Object.entries({ step: [0, 1], jump: [0, 2], chain: [0, 2, 4] }).map(([name, way]) =>
      h("li", picture(way), h("p", h("b", t(`lesson.${name}`)), " ", t(`rule_of.${name}`))),
    ),
  ),
  h("p", t("rules.goal")),
  h("h3", t("rules.tips")),
  tips(),
  h(
    "div",
    fold(t("puzzle.title"), t("puzzle.aim")),
    fold(t("rules.points"), t("rules.points_text"), t("rules.solo_text")),
    fold(t("lobby.title"), t("rules.table_text")),
    fold(t("rules.controls"), t("help.marks"), t("help.keys"), t("puzzle.keys"), t("solo.keys")),
  ),
];

const sudokuRules = () => [
  h("p", t("sudoku.aim"), " ", t("sudoku.how")),
  h("h3", t("contest.title")),
  h("p", t("rules.contest")),
  fold(t("rules.controls"), t("sudoku.keys"), t("contest.keys")),
];

export function showRules() {
  const isSudoku = Boolean(document.querySelector("main .sudoku, nav [aria-current][href$=sudoku]"));
  const close = closingButton(icon("close"), { class: "corner", autofocus: true, "aria-label": t("close") });
  const content = isSudoku
    ? [sudokuRules(), h("details", h("summary", t("rules.frogs")), h("div.offer", frogRules()))]
    : frogRules();
  const tutorial = h("a.button", { href: link("tutorial") }, t("tutorial.start"));
  const buttons = [!isSudoku && tutorial, closingButton(t("close"), { class: "main" })];
  return openDialog([isSudoku ? t("rules.sudoku") : t("rules.frogs"), close], content, buttons, "rules");
}
