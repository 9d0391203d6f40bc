// Seats two players in a room and follows its events to the end: node room.mjs http://127.0.0.1:8000
const base = process.argv[2] ?? "http://127.0.0.1:8000";

async function ask(token, path, body) {
  const headers = { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) };
  const method = body ? "POST" : "GET";
  const answer = await fetch(`${base}/v1${path}`, { method, headers, body: JSON.stringify(body) });
  const keys = await answer.json();
  if (!answer.ok) throw new Error(`${keys.code}: ${keys.detail}`);
  return keys;
}

// A browser's EventSource does the same, and reconnects by itself.
async function* events(id) {
  const answer = await fetch(`${base}/v1/rooms/${id}/events`);
  let rest = "";
  for await (const text of answer.body.pipeThrough(new TextDecoderStream())) {
    const lines = (rest + text).split("\n");
    rest = lines.pop();
    yield* lines.filter((line) => line.startsWith("data: ")).map((line) => JSON.parse(line.slice(6)));
  }
}

const ann = await ask(null, "/players", { name: "Ann" });
const ben = await ask(null, "/players", { name: "Ben" });
const { id } = await ask(ann.token, "/rooms", { rules: { frogs: 6 }, thinking_time: 30 });
let room = await ask(ben.token, `/rooms/${id}/join`, {});

for await (const event of events(id)) {
  console.log(event.type, event.seat ?? "", event.move?.join("-") ?? "");
  if (room.state === "over" || !["started", "moved"].includes(event.type)) continue;
  if (room.turn === 6) {
    // Ben leaves, so a bot takes his seat. When Ann leaves too, the game ends.
    await ask(ben.token, `/rooms/${id}/leave`, {});
    room = await ask(ann.token, `/rooms/${id}/leave`, {});
    continue;
  }
  const { token } = [ann, ben][room.to_move];
  const { legal, turn } = await ask(token, `/rooms/${id}`);
  room = await ask(token, `/rooms/${id}/moves`, { move: legal[0], turn });
}
