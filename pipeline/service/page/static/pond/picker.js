// @ts-nocheck
// Choosing a move with mouse, finger or keys, from those that the service has offered.

import { fill, s } from "../parts/dom.js";
import { ARROWS, onKey } from "../parts/keys.js";
import { listen } from "../parts/lifetime.js";
import { t } from "../texts/texts.js";
import { middleOf, nearestTo, nextInDirection } from "./nearest.js";

const REACH = { mouse: 21, finger: 30 }; // in the pond's units; neighbours are 40 apart

export class Picker {
  #frogs = new Map(); // by pad, their buttons
  #targets = new Map(); // by button, their paths
  #targetLayer = s("g");
  #offer = null;
  #chosen = null; // a frog's pad
  #shown = null; // the target whose way a tap or a hint has shown
  #lastMoved = null;
  #device = matchMedia("(pointer: coarse)").matches ? "finger" : "mouse";

  constructor(pond, say, onMove) {
    Object.assign(this, { pond, say, onMove });
    listen(document, "pointerdown", (event) => (this.#device = event.pointerType === "mouse" ? "mouse" : "finger"));
    pond.element.addEventListener("click", (event) => this.#press(this.#at(event)));
    pond.element.addEventListener(
      "pointermove",
      (event) => event.pointerType === "mouse" && this.#preview(this.#at(event)),
    );
    pond.element.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && this.#preview(null));
    pond.element.addEventListener("focusin", (event) => this.#device === "keys" && this.#preview(event.target));
    onKey((event) => this.#key(event));
  }

  /** `moves` are paths, and `hops` has each one's count. `prompt` is said while no frog is chosen. */
  offer({ frogs, moves, hops, stuck }, prompt, mood) {
    this.withdraw();
    this.#offer = { moves, hops, stuck, prompt, mood };
    this.#frogs = new Map(frogs.map((pad) => [pad, this.#frogButton(pad, stuck.includes(pad))]));
    fill(this.pond.layers.marks, [...this.#frogs.values()], this.#targetLayer);
    this.#choose(null);
    if (document.activeElement === this.pond.element)
      this.#focus(this.#frogs.get(this.#lastMoved) ?? this.#buttons()[0]);
  }

  withdraw() {
    this.#keepFocus(this.pond.layers.marks);
    this.#offer = this.#chosen = this.#shown = null;
    this.#frogs.clear();
    this.#targets.clear();
    fill(this.pond.layers.marks);
    this.pond.showWay(null);
    this.pond.drawNear([]);
  }

  /** Choose a move's frog and show its way. One more press makes the move. */
  suggest(move) {
    this.#choose(move[0]);
    const [target] = [...this.#targets].find(([, path]) => path.at(-1) === move.at(-1));
    target.classList.add("suggested");
    this.#show(target);
    this.#focus(target);
  }

  #frogButton(pad, stuck) {
    const label = t(stuck ? "pond.stuck_frog" : "pond.frog", this.pond.spoken(pad));
    const attributes = { role: "button", "aria-label": label, class: stuck && "stuck" };
    return this.pond.on(
      pad,
      "g.own",
      attributes,
      s("circle.ring", { r: 19.5 }),
      stuck &&
        s(
          "g.cross",
          { transform: "translate(12 11)" },
          s("circle", { r: 7 }),
          s("path", { d: "M-3 -3L3 3M3 -3L-3 3" }),
        ),
    );
  }

  #targetButton(path, hops) {
    const label = t(hops ? "pond.hops" : "pond.step", { n: hops, ...this.pond.spoken(path.at(-1)) });
    return this.pond.on(
      path.at(-1),
      "g.target",
      { role: "button", tabindex: 0, "aria-label": label },
      s("circle.ring", { r: 19.5 }),
      s("circle.light", { r: 16 }),
      hops ? s("text", { y: 7 }, hops) : s("circle.dot", { r: 4.5 }),
    );
  }

  #choose(pad) {
    const { moves, hops, stuck, prompt, mood } = this.#offer;
    const own = moves.flatMap((path, n) => (path[0] === pad ? [[this.#targetButton(path, hops[n]), path]] : []));
    this.#keepFocus(this.#targetLayer);
    this.#chosen = own.length ? pad : null;
    this.#targets = new Map(own);
    fill(this.#targetLayer, [...this.#targets.keys()]);
    for (const [at, frog] of this.#frogs) {
      frog.setAttribute("aria-pressed", at === this.#chosen);
      frog.setAttribute("tabindex", (own.length ? at === pad : !stuck.includes(at)) ? 0 : -1);
    }
    this.#show(null);
    this.pond.drawNear(this.#device === "finger" ? own.flatMap(([, path]) => path) : []);
    if (own.length) this.say(t(`pond.chosen_${this.#device}`));
    else if (pad === null || !moves.length) this.say(prompt, mood);
    else this.say(t("pond.cannot_move"), "bad");
  }

  #press(button) {
    if (!this.#offer) return;
    const [path, pad] = [this.#targets.get(button), button ? Number(button.dataset.pad) : null];
    if (!path) {
      this.#choose(pad === this.#chosen ? null : pad);
      this.#focus(this.#targets.keys().next().value);
    } else if (this.#device === "finger" && button !== this.#shown) {
      this.#show(button);
      this.say(t("pond.tap_again"));
    } else {
      this.#lastMoved = pad;
      this.withdraw();
      this.onMove(path);
    }
  }

  #show(target) {
    this.#shown = target;
    this.#preview(null);
  }

  #preview(button) {
    const target = this.#targets.has(button) ? button : this.#shown;
    for (const other of this.#targets.keys()) other.classList.toggle("aimed", other === target);
    if (this.#offer) this.pond.showWay(this.#targets.get(target));
  }

  /** A finger need not hit a pad: the nearest that can be pressed will do. */
  #at(event) {
    const reach = REACH[event.pointerType === "mouse" ? "mouse" : this.#device] ?? REACH.finger;
    const { a, b } = this.pond.world.getScreenCTM();
    const buttons = [...this.#frogs.values(), ...this.#targets.keys()];
    return nearestTo([event.clientX, event.clientY], buttons, reach * Math.hypot(a, b));
  }

  #key(event) {
    this.#device = "keys";
    if (!this.#offer) return;
    const focused = document.activeElement.closest(".pond [role=button]");
    if (event.key in ARROWS) {
      const others = this.#buttons().filter((button) => button !== focused);
      this.#focus(focused ? nextInDirection(middleOf(focused), ARROWS[event.key], others) : others[0]);
    } else if (["Enter", " "].includes(event.key) && focused) {
      if (!event.repeat) this.#press(focused);
    } else if (event.key === "Escape" && this.#chosen !== null) {
      const frog = this.#frogs.get(this.#chosen);
      this.#choose(null);
      this.#focus(frog);
    } else return;
    event.preventDefault();
  }

  #buttons() {
    return [...this.pond.layers.marks.querySelectorAll("[tabindex='0']")];
  }

  #focus(button) {
    if (this.#device === "keys") button?.focus({ preventScroll: true });
  }

  /** The focus must stay in the pond when its element goes. */
  #keepFocus(layer) {
    if (layer.contains(document.activeElement)) this.pond.element.focus({ preventScroll: true });
  }
}
