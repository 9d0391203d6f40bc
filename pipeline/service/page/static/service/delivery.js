// Sending one entry of the outbox, and what the answer means for the player, whichever screen is open by then.

import { clearNotice } from "../parts/notice.js";
import { load, save } from "../parts/saved.js";
import { Refusal, isRefusal, request } from "./connection.js";
import { requestAs } from "./player.js";

/** @import { ContestTurn } from "speedfrog/api" */
/** @import { News } from "../parts/news.js" */
/** @import { Delivery, Entry } from "./outbox.js" */

/**
 * It throws if the entry has to be sent again.
 * @param {Entry} entry
 * @returns {Promise<Delivery>}
 */
export async function deliver(entry) {
  if (entry.kind === "erasure") return erase(entry);
  /** @type {Delivery} */
  const delivery = { entry };
  try {
    delivery.answer = await requestAs(entry);
  } catch (error) {
    if (!(error instanceof Refusal) || error.isTemporary || error.code === "unauthorized") throw error;
    delivery.refusal = error;
  }
  return { ...delivery, news: await CONSEQUENCES[entry.kind](delivery) };
}

/**
 * The entry has the token, since the browser has forgotten its player already.
 * @type {(entry: Entry) => Promise<Delivery>}
 */
async function erase(entry) {
  try {
    await request(entry, entry.about.token);
  } catch (error) {
    // An unknown token means that an earlier try has arrived. After any other refusal, the data is still there.
    if (!isRefusal(error, "unauthorized")) throw error;
  }
  clearNotice("erasing");
  return { entry, news: { text: "erased", good: true } };
}

/** @param {Refusal} [refusal] */
const isStale = (refusal) => isRefusal(refusal, "stale_turn", "game_over", "out_of_turn");

/** @type {(delivery: Delivery) => News | undefined} */
const otherRefusal = ({ refusal }) =>
  refusal && !isStale(refusal) ? { text: "move_refused", code: refusal.code } : undefined;

/**
 * A turn is also stale when an earlier try did arrive. Only the game as it stands shows whether it did.
 * @param {Entry} entry
 */
const gameOf = ({ queue, as }) =>
  requestAs({ method: "GET", path: queue, as }).catch((error) =>
    isRefusal(error, "not_found") ? null : Promise.reject(error),
  );

/** @type {Record<string, (delivery: Delivery) => News | undefined | Promise<News | undefined>>} */
const CONSEQUENCES = {
  solution({ entry: { about, queue }, answer, refusal }) {
    const code = refusal?.code ?? (answer.solved ? null : "illegal_move");
    const attempt = load(queue);
    if (code && attempt?.id === about.id) save(queue, { ...attempt, refused: { code } });
    if (code) return { text: about.date ? "solution_refused" : "practice_refused", date: about.date, code };
    if (about.open && answer.late) return { text: "solution_late", date: about.date };
  },

  async move(delivery) {
    if (!isStale(delivery.refusal)) return otherRefusal(delivery);
    const { move, turn } = delivery.entry.body;
    const made = (await gameOf(delivery.entry))?.moves[turn];
    if (!made || made[0] !== move[0] || made.at(-1) !== move.at(-1)) return { text: "move_late" };
  },

  async stones(delivery) {
    const { entry, answer, refusal } = delivery;
    const endedLate = entry.path.endsWith("/turns") && answer?.time_up;
    if (!isStale(refusal) && !endedLate) return otherRefusal(delivery);
    const game = answer ?? (await gameOf(entry));
    /** @type {ContestTurn[]} */
    const log = (game?.position ?? game)?.log ?? [];
    const counted = log.flatMap((turn) => turn.stones.map(({ cell, symbol }) => String([cell, symbol])));
    /** @type {number[][]} */
    const sent = entry.body.stones ?? entry.body.move;
    if (sent.some((stone) => !counted.includes(String(stone)))) return { text: "stones_late" };
  },

  change: otherRefusal,
  name: ({ refusal }) => refusal && { text: "name_refused" },
};
