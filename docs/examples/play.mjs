// Solves a practice puzzle and plays a solo game, by following the hints: node play.mjs http://127.0.0.1:8000
const base = process.argv[2] ?? "http://127.0.0.1:8000";
const headers = { "Content-Type": "application/json" };

async function ask(path, body) {
  const method = body ? "POST" : "GET";
  const answer = await fetch(`${base}/v1${path}`, { method, headers, body: JSON.stringify(body) });
  const keys = await answer.json();
  if (!answer.ok) throw new Error(`${keys.code}: ${keys.detail}`);
  return keys;
}

const { token } = await ask("/players", { name: "Node" });
headers.Authorization = `Bearer ${token}`;

// Guests get no hints on the open day. Its routes, under /days/DATE, work like these.
const puzzle = await ask("/practice?difficulty=0");
const moves = [];
while (!(await ask(`/practice/${puzzle.id}/moves`, { moves })).solved) {
  moves.push((await ask(`/practice/${puzzle.id}/hint`, { moves })).move);
}
const result = await ask(`/practice/${puzzle.id}/attempts`, { moves });
console.log(`Solved in ${result.moves} moves; par is ${puzzle.par}. Assisted: ${result.assisted}.`);

let game = await ask("/games", { rules: { frogs: 6 }, bots: ["greedy"] });
while (!game.outcome) {
  const { move } = await ask(`/games/${game.id}/hint`, {});
  game = await ask(`/games/${game.id}/moves`, { move, turn: game.turn });
}
console.log(`Place ${game.outcome.places[game.seat]}, with ${game.outcome.points[game.seat]} points.`);
