// Plays back what is stored: frogs follow paths, and other things show for some of the steps. It knows no rules.
"use strict";

const PACE = 420; // milliseconds a step
const stage = document.getElementById("stage");
let player = null;

class Player {
  constructor(root) {
    this.root = root;
    this.turns = JSON.parse(root.dataset.turns);
    this.frogs = [...root.querySelectorAll(".frog")].map((frog) => [Number(frog.dataset.pad), frog]);
    // A step is part of a turn, such as a hop or a stone. A pass takes a step too.
    this.steps = this.turns.flatMap((turn, index) =>
      Array.from({ length: Math.max(size(turn), 1) }, (_, done) => [index, Math.min(done + 1, size(turn))]));
    this.slider = root.querySelector("input");
    this.slider.max = this.steps.length;
    this.slider.oninput = () => this.go(Number(this.slider.value));
    for (const button of root.querySelectorAll("[data-go]")) button.onclick = () => this.obey(button.dataset.go);
    this.list = root.querySelector(".turns");
    this.list.replaceChildren(...this.turns.map((turn, index) => this.item(turn, index)));
    const graph = root.querySelector(".chances rect");
    graph?.addEventListener("click", (event) => {
      const { left, width } = graph.getBoundingClientRect();
      this.goAfter(Math.round(((event.clientX - left) / width) * this.turns.length) - 1);
    });
    this.go(0);
  }

  item(turn, index) {
    const item = document.createElement("li");
    const button = item.appendChild(document.createElement("button"));
    button.textContent = turn.path ? turn.path.join("-") || "pass" : turn.label;
    button.dataset.number = index + 1;
    button.tabIndex = -1;
    button.style.setProperty("--tint", `var(--c${turn.seat})`);
    if (turn.verdict) Object.assign(button.dataset, { verdict: turn.verdict, sign: turn.sign });
    button.onclick = () => this.goAfter(index);
    return item;
  }

  goAfter(index) {
    this.go(this.steps.findLastIndex(([other]) => other === index) + 1);
  }

  obey(order) {
    if (order !== "play") this.go({ start: 0, back: this.at - 1, next: this.at + 1, end: Infinity }[order]);
    else if (this.timer) this.pause();
    else this.play(this.at === this.steps.length ? 0 : this.at + 1);
  }

  play(at) {
    this.go(at);
    if (this.at === this.steps.length) return;
    this.timer = setTimeout(() => this.play(this.at + 1), PACE);
    this.root.querySelector("[data-go=play]").textContent = "Pause";
  }

  pause() {
    this.timer = clearTimeout(this.timer);
    this.root.querySelector("[data-go=play]").textContent = "Play";
  }

  go(at) {
    this.pause();
    this.slider.value = this.at = Math.max(0, Math.min(at, this.steps.length));
    const [index, done] = this.steps[this.at - 1] ?? [-1, 0];
    if (this.frogs.length) this.drawFrogs(index, done);
    for (const thing of this.root.querySelectorAll("[data-from]")) {
      const { from, until = Infinity } = thing.dataset;
      thing.classList.toggle("laid", from <= this.at && this.at <= until);
    }
    this.tell(index, done);
  }

  drawFrogs(index, done) {
    const frogs = new Map(this.frogs);
    const paths = this.turns.slice(0, index + 1).map(({ path }, n) => (n < index ? path : path.slice(0, done + 1)));
    for (const path of paths.filter((path) => path.length)) {
      const frog = frogs.get(path[0]);
      frogs.delete(path[0]);
      frogs.set(path.at(-1), frog);
    }
    for (const [pad, frog] of frogs) {
      frog.dataset.pad = pad;
      frog.style.transform = `translate(${XY[pad][0]}px, ${XY[pad][1]}px)`;
    }
    const trail = (paths.at(-1) ?? []).map((pad, n) => (n ? "L" : "M") + XY[pad].join(" "));
    this.root.querySelector(".trail").setAttribute("d", trail.join(""));
  }

  tell(index, done) {
    const turn = this.turns[index];
    const { step, turn: word, names } = this.root.dataset;
    let text = "The start";
    if (turn) {
      text = `${word} ${index + 1} of ${this.turns.length}`;
      if (names) text += `, ${JSON.parse(names)[turn.seat]}`;
      if (size(turn) > 1) text += `, ${step} ${done} of ${size(turn)}`;
      text += `: ${done ? turn.steps?.[done - 1] ?? `${turn.path[done - 1]} to ${turn.path[done]}` : "pass"}`;
    }
    this.root.querySelector(".caption").textContent = text;
    const graph = this.root.querySelector(".chances");
    if (graph) {
      const across = (graph.querySelector("rect").width.baseVal.value * (index + 1)) / Math.max(this.turns.length, 1);
      graph.querySelector(".cursor").setAttribute("transform", `translate(${across})`);
      this.root.querySelector(".judged").textContent = turn?.note ?? "";
    }
    [...this.list.children].forEach((item, n) => (item.className = n < index ? "done" : n === index ? "now" : ""));
    this.list.scrollTop = (this.list.children[index]?.offsetTop ?? 0) - this.list.clientHeight / 2;
  }
}

function size(turn) {
  return turn.path ? Math.max(turn.path.length - 1, 0) : turn.steps.length;
}

// The address names the scene on the stage: a day or a game.
function showScene(event) {
  const scenes = [...document.querySelectorAll("template")];
  const named = (name) => scenes.find((scene) => scene.dataset.scene === name);
  const scene = named(location.hash.slice(1)) ?? named(stage.dataset.first);
  player?.pause();
  if (scene) stage.replaceChildren(scene.content.cloneNode(true));
  for (const link of document.querySelectorAll("main a[href^='#']"))
    link.classList.toggle("chosen", link.hash === `#${scene?.dataset.scene}`);
  const root = stage.querySelector(".player");
  player = root && new Player(root);
  if (event && root) stage.scrollIntoView({ behavior: "smooth" });
}

if (stage) {
  showScene();
  addEventListener("hashchange", showScene);
  addEventListener("keydown", (event) => {
    const order = { ArrowLeft: "back", ArrowRight: "next", Home: "start", End: "end", p: "play", P: "play" }[event.key];
    if (!player || !order || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    player.obey(order);
  });
}
