// The tutorial: one frog crosses the pond in four moves, a step, a jump, a chain and the way into the goal.
// It needs no rules from the server, since `lessons.js` has each position's moves.

import { link } from "../parts/address.js";
import { fill, h } from "../parts/dom.js";
import { playLayout } from "../parts/layout.js";
import { pause, stillHere } from "../parts/lifetime.js";
import { clearNotice, notice } from "../parts/notice.js";
import { load, save, savedKeys } from "../parts/saved.js";
import { linkButton, statusLine } from "../parts/widgets.js";
import { Picker } from "../pond/picker.js";
import { Pond } from "../pond/pond.js";
import { getBoard } from "../service/routes.js";
import { t } from "../texts/texts.js";
import { IN_GOAL, LESSONS } from "./lessons.js";
import { showRules, tips } from "./rules.js";

const OFFERED_ON = ["puzzle", "practice", "friends", "room", "solo"];
const LOOK_AT_IT = 900; // milliseconds, before a move that was not the lesson's is taken back

/** A browser that has saved nothing yet is a newcomer's. The offer stands until it is taken or closed. */
export function noteFirstVisit() {
  if (savedKeys().every((key) => key === "language")) save("tutorial", "offered");
}

/**
 * At a table the clock may be running, so there the offer opens the rules over the board.
 * @param {string} screen
 */
export function offerTutorial(screen) {
  clearNotice("tutorial");
  if (!OFFERED_ON.includes(screen) || load("tutorial") !== "offered") return;
  const action =
    screen === "room"
      ? h("button", { onclick: showRules }, t("rules.read"))
      : h("a", { href: link("tutorial") }, t("tutorial.start"));
  notice("tutorial", t("tutorial.offer"), { good: true, action, onClose: () => save("tutorial", "seen") });
}

/** @type {(main: HTMLElement) => Promise<void>} */
export async function tutorialScreen(main) {
  const board = await getBoard();
  save("tutorial", "seen");
  const [status, say] = statusLine();
  const [head, tools] = [h("section.head"), h("section.tools", status)];
  const skip = h("p.skip", h("a", { href: link("puzzle") }, t("tutorial.skip")));
  const pond = new Pond(board, { goalPoint: 0, goalPads: board.points[0] });
  /** @type {(path: number[]) => void} */
  let onMove = () => {};
  const picker = new Picker(pond, say, (/** @type {number[]} */ path) => onMove(path));
  fill(main, playLayout({ kind: "tutorial", head, board: pond.element, tools, more: skip }));

  /** @type {(number: number, title: string, text: string) => void} */
  function drawHead(number, title, text) {
    const dots = LESSONS.map((_, n) =>
      h("li", { class: n < number && "done", "aria-current": n === number && "step" }),
    );
    fill(head, h("ol.progress", dots), h("h1", title), h("p", { role: "status" }, text));
  }

  for (const [number, { name, sleepers, moves, hops, way }] of LESSONS.entries()) {
    drawHead(number, t(`lesson.${name}`), t(`lesson.${name}_text`));
    pond.setSleepers(sleepers);
    for (let tries = 0; ; tries++) {
      pond.setFrogs([[...IN_GOAL, way[0]]]);
      pond.showTraces([[way, "way lesson"]]);
      picker.offer({ frogs: [way[0]], moves, hops, stuck: [] }, tries ? t("tutorial.again") : t("tutorial.choose"));
      /** @type {number[]} */
      const path = await stillHere(new Promise((resolve) => (onMove = resolve)));
      pond.showTraces([]);
      await pond.hop(path);
      if (path.at(-1) === way.at(-1)) break;
      say(t("tutorial.other_move"));
      await pause(LOOK_AT_IT);
    }
  }

  drawHead(LESSONS.length, t("tutorial.done"), t("tutorial.done_text"));
  skip.remove();
  const next = linkButton("play", t("days.to_today"), link("puzzle"), "main large");
  fill(tools, next);
  fill(main.querySelector(".more"), h("section.card", h("h2", t("rules.tips")), tips()));
  await pond.cheer();
}
