// A browser may still hold unsent solutions, moves and stones in the format from before the outbox. They move into it.

import { load, save, savedKeys } from "../parts/saved.js";
import { contestRoutes, gameRoutes, puzzleRoutes } from "./routes.js";

export function moveUnsentToOutbox() {
  for (const key of savedKeys("attempt.")) {
    const { unsent, ...attempt } = load(key, {});
    if (!unsent) continue;
    puzzleRoutes(attempt).handIn(unsent, true);
    save(key, attempt);
  }
  for (const key of savedKeys("move.")) {
    const unsent = load(key);
    if (unsent) gameRoutes(key.slice("move.".length)).move(unsent.move, unsent.turn);
    save(key, null);
  }
  const { laid, ...turn } = load("contest", {});
  if (!laid) return;
  const stones = Object.entries(laid).flatMap(([cell, symbol]) => (symbol ? [[Number(cell), symbol]] : []));
  contestRoutes(turn.id).lay(stones, turn.turn);
  save("contest", turn);
}
