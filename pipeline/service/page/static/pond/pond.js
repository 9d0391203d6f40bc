// @ts-nocheck
// The pond as a picture: pads, frogs, ways and hops. Its shapes are the report's, which the page's frame holds.

import { fill, s } from "../parts/dom.js";
import { listen, stillHere } from "../parts/lifetime.js";
import { isCalm } from "../parts/widgets.js";
import { t } from "../texts/texts.js";
import { frogShape } from "./frog.js";
import { Geometry, turned } from "./geometry.js";

const BOTTOM = 3; // the point of the star that is at the bottom unless the pond is turned
const [WIDTH, HEIGHT] = [552, 652];
const NEAREST = 2; // the largest magnification
const MARGIN = 46; // around the pads that the view draws near to
export const HOP = 240; // milliseconds

const sideways = matchMedia("(orientation: landscape) and (max-height: 520px)"); // as in page.css

export class Pond {
  #frogs = new Map(); // by pad
  #near = [];

  constructor(board, { home = BOTTOM, goalPoint, goalPads, sleepers = [] }) {
    this.geometry = new Geometry(board);
    this.home = home;
    this.layers = { sleepers: s("g"), traces: s("g"), frogs: s("g"), way: s("g"), marks: s("g") };
    this.world = s(
      "g.world",
      s("use", { href: "#pond" }),
      s(
        "g.goal",
        goalPads.map((pad) => s("use", { href: `#lily-${pad}` })),
      ),
      s("use.blossom", { href: "#blossom", transform: `translate(${this.geometry.beyondTip(goalPoint)})` }),
      Object.values(this.layers),
    );
    this.camera = s("g.camera", this.world);
    this.element = s("svg.pond", { role: "application", "aria-label": t("pond.label"), tabindex: -1 }, this.camera);
    this.setSleepers(sleepers);
    this.#turn();
    listen(sideways, "change", () => this.#turn());
    listen(window, "resize", () => this.drawNear(this.#near));
  }

  /** An element that sits on a pad. Its content stays upright however the pond is turned. */
  on(pad, name, attributes, ...content) {
    const transform = `translate(${this.geometry.place(pad)})`;
    return s(name, { ...attributes, transform, "data-pad": pad }, s("g.upright", content));
  }

  /** A pad's row from the player's home, and its place in that row from the left. */
  spoken(pad) {
    const seen = (other) => turned(this.geometry.place(other), (BOTTOM - this.home) * 60).map(Math.round);
    const [[x, y], all] = [seen(pad), this.geometry.board.pads.map((other) => seen(other.pad))];
    const rows = new Set(all.filter((place) => place[1] >= y).map((place) => place[1]));
    return { row: rows.size, place: all.filter((place) => place[1] === y && place[0] <= x).length };
  }

  setSleepers(pads) {
    const label = (pad) => ({ role: "img", "aria-label": t("pond.sleeper", this.spoken(pad)) });
    fill(
      this.layers.sleepers,
      pads.map((pad) => this.on(pad, "g", label(pad), s("use", { href: "#sleeper" }))),
    );
  }

  /** The pads of each clan, the player's first. */
  setFrogs(clans) {
    const frog = (pad, clan) => [pad, this.on(pad, "g.frog", { "data-clan": clan }, frogShape(clan))];
    this.#frogs = new Map(clans.flatMap((pads, clan) => pads.map((pad) => frog(pad, clan))));
    fill(this.layers.frogs, [...this.#frogs.values()]);
  }

  /** Draw the way of a move, with a ring wherever the frog touches down. */
  showWay(path) {
    fill(this.layers.way, path && this.#way(path, "way"));
  }

  /** Leave faint ways behind the frogs: pairs of a path and its class. */
  showTraces(traces) {
    fill(
      this.layers.traces,
      traces.filter(([path]) => path?.length).map(([path, kind]) => this.#way(path, kind)),
    );
  }

  /** Send a frog along a path, hop by hop. */
  async hop(path, speed = 1) {
    const frog = this.#frogs.get(path[0]);
    if (!frog) return; // a pass
    this.#frogs.delete(path[0]);
    this.#frogs.set(path.at(-1), frog);
    frog.setAttribute("transform", `translate(${this.geometry.place(path.at(-1))})`);
    frog.dataset.pad = path.at(-1);
    if (isCalm() || document.hidden) return;
    this.layers.frogs.append(frog); // above those that it jumps over
    const frames = path.slice(1).flatMap((pad, n) =>
      [0, 0.07, 0.25, 0.5, 0.75, 0.93, 1].map((share) => {
        const [x, y] = this.geometry.along(path[n], pad, share);
        return { transform: `translate(${x}px, ${y}px) scale(${1 + 1.5 * share * (1 - share)})` };
      }),
    );
    await stillHere(frog.animate(frames, (HOP * (path.length - 1)) / speed).finished);
  }

  /** The player's frogs jump for joy, one after another. */
  async cheer() {
    if (isCalm() || document.hidden) return;
    const frogs = [...this.layers.frogs.querySelectorAll(".clan-0")];
    const frames = { transform: ["none", "translateY(-14px) scale(1.2)", "none"], easing: "ease-in-out" };
    await stillHere(
      Promise.all(
        frogs.map((frog, n) => frog.animate(frames, { duration: 360, delay: 60 * n, iterations: 2 }).finished),
      ),
    );
  }

  /** Fill the view with these pads, or with the whole pond if there are none. */
  drawNear(pads) {
    this.#near = pads;
    if (!pads.length) return this.camera.style.removeProperty("transform");
    const [box, star] = [this.element.getBoundingClientRect(), this.element.viewBox.baseVal];
    const unit = Math.min(box.width / star.width, box.height / star.height);
    const places = pads.map((pad) => turned(this.geometry.place(pad), this.angle));
    const [across, down] = [0, 1].map((axis) => {
      const [low, high] = [Math.min, Math.max].map((end) => end(...places.map((place) => place[axis])));
      return { middle: (low + high) / 2, size: high - low + 2 * MARGIN };
    });
    const scale = Math.max(1, Math.min(NEAREST, box.width / unit / across.size, box.height / unit / down.size));
    const shift = (middle, side) => {
      const most = (side / 2) * (scale - 1); // any further would show what lies beside the pond
      return Math.max(-most, Math.min(most, -middle * scale));
    };
    const [x, y] = [shift(across.middle, star.width), shift(down.middle, star.height)];
    this.camera.style.transform = `translate(${x}px, ${y}px) scale(${scale})`;
  }

  #way(path, kind) {
    const ring = (pad) => s("circle", { r: 5, transform: `translate(${this.geometry.place(pad)})` });
    const end = s("circle.end", { r: 11, transform: `translate(${this.geometry.place(path.at(-1))})` });
    const d = this.geometry.outline(path);
    return s("g", { class: kind }, s("path.edge", { d }), s("path", { d }), path.slice(0, -1).map(ring), end);
  }

  /** The player's home goes to the bottom, or to the left on a phone that is held sideways. */
  #turn() {
    const [width, height] = sideways.matches ? [HEIGHT, WIDTH] : [WIDTH, HEIGHT];
    this.angle = (BOTTOM - this.home) * 60 + (sideways.matches ? 90 : 0);
    this.element.setAttribute("viewBox", `${-width / 2} ${-height / 2} ${width} ${height}`);
    this.element.style.setProperty("--turn", `${this.angle}deg`);
  }
}
