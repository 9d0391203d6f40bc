// @ts-nocheck
// Stepping through moves on the pond: a past day's solution, or the review of an attempt or a game.

import { fill, h } from "../parts/dom.js";
import { icon } from "../parts/icons.js";
import { ARROWS, onKey } from "../parts/keys.js";
import { pause } from "../parts/lifetime.js";
import { button, enable, statusLine } from "../parts/widgets.js";
import { after } from "./geometry.js";
import { t } from "../texts/texts.js";

/**
 * Fills `place`, and gives the function that goes to a step. `clans` has each clan's pads at the start. A step has its
 * `move`, and in a review a `note`, and perhaps a `better` move and a `badge`. A screen that has its own overview of
 * the steps gives `onStep` and the `first` one to show.
 */
export function replay(place, pond, clans, { title, steps, playing, close, ...overview }) {
  const {
    onStep,
    first = Math.max(
      0,
      steps.findIndex((one) => one.badge),
    ),
  } = overview;
  const [status, say] = statusLine();
  const moves = steps.map((step) => step.move);
  let [current, run] = [0, 0]; // `run` counts the player's commands, each of which ends the playing

  function show(number) {
    const { move, better, note, badge } = steps[(current = number)];
    pond.setFrogs(clans.map((frogs) => after(frogs, moves.slice(0, number))));
    pond.showTraces([
      [move, badge ? "way worse" : "way"],
      [better, "way better"],
    ]);
    say(`${t("replay.move", { n: number + 1, all: steps.length })} ${note ?? ""}`, badge ? "bad" : "");
    chips.forEach((chip, n) => chip.setAttribute("aria-current", n === number));
    onStep?.(number);
    enable(previous, number > 0);
    enable(next, number < steps.length - 1);
    return better || pond.hop(move); // where there was a better move, both start from the same position
  }

  function setPlaying(on) {
    playing = on;
    fill(toggle, icon(on ? "stop" : "play"), h("span", on ? t("replay.stop") : t("replay.play")));
    return ++run;
  }

  function step(number) {
    setPlaying(false);
    if (steps[number]) show(number);
  }

  async function play(from) {
    const mine = setPlaying(true);
    for (let number = from; number < steps.length; number++) {
      await show(number);
      await pause(steps[number].badge ? 2000 : 650);
      if (mine !== run || !card.isConnected) return;
    }
    setPlaying(false);
  }

  const chips = steps.map(({ badge }, n) =>
    h("button", { class: badge && "bad", onclick: () => step(n) }, n + 1, badge && h("b", badge)),
  );
  const previous = button("previous", t("replay.previous"), () => step(current - 1));
  const next = button("next", t("replay.next"), () => step(current + 1));
  const toggle = button("play", "", () => void (playing ? setPlaying(false) : play((current + 1) % steps.length)));
  const card = h(
    "section.replay",
    { "aria-label": title },
    status,
    h("div.toolbar", previous, toggle, next, button("close", t("close"), close)),
    !onStep && [h("h2", title), h("div.steps", chips)],
  );
  fill(place, card);
  onKey((event) => {
    if (card.isConnected && event.key === "Escape") close();
    else if (card.isConnected && ARROWS[event.key]?.[0]) step(current + ARROWS[event.key][0]);
  });
  next.focus({ preventScroll: true });
  if (playing) play(0);
  else step(first);
  return step;
}
