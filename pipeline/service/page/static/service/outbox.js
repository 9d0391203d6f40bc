// The outbox. Whatever must reach the server is saved here first, and sent until the server has answered it.
//
// Each entry has a storage key of its own, so tabs never overwrite each other's. The tab that made an entry sends it
// at once, and any other tab that finds it still there later sends it too. That does no harm: the server stores a
// solution once, and a move or a stone names its turn. The entries of one queue go in order.

import { screenSignal } from "../parts/lifetime.js";
import { addNews } from "../parts/news.js";
import { load, onSavedElsewhere, save, savedKeys } from "../parts/saved.js";
import { isRefusal, keepTrying, newKey } from "./connection.js";
import { deliver } from "./delivery.js";

/** @import { News } from "../parts/news.js" */
/** @import { Call, Refusal } from "./connection.js" */

/**
 * @typedef {object} Filing
 * @property {"solution" | "move" | "stones" | "change" | "name" | "erasure"} kind
 * @property {string} queue The puzzle, game or room that it belongs to.
 * @property {any} [about] What its kind needs to know when the answer comes.
 *
 * @typedef {Call & Filing & { key: string, made: number }} Entry
 * @typedef {{ entry: Entry, answer?: any, refusal?: Refusal, news?: News }} Delivery
 */

const ROUND = 3000; // milliseconds between looks for entries that no tab is sending
const LOCKED_OUT_WAIT = 20_000;

/** @type {Map<string, number>} */
const resting = new Map(); // by queue, when it may be sent again; never, while it is being sent
/** @type {Set<{ queue: string, listener: (delivery: Delivery) => unknown }>} */
const watchers = new Set();

/** @type {(queue?: string) => Entry[]} */
export const waiting = (queue) =>
  savedKeys("outbox.")
    .map((key) => load(key))
    .filter((entry) => entry && (!queue || entry.queue === queue))
    .sort((a, b) => a.made - b.made);

/** @param {Call & Filing} call */
export function enqueue(call) {
  const made = Math.max(Date.now(), ...waiting(call.queue).map((entry) => entry.made + 1)); // a clock may step back
  const entry = { ...call, key: newKey(), made };
  save(`outbox.${entry.key}`, entry);
  send(entry.queue);
}

/** @param {Entry} entry */
export const withdraw = (entry) => save(`outbox.${entry.key}`, null);

/**
 * While this screen is open, hear of each entry that leaves the queue. If another tab has sent it, there is neither
 * an answer nor a refusal. A listener that returns true has told the player, who then gets no news of it.
 * @type {(queue: string, listener: (delivery: Delivery) => unknown) => void}
 */
export function onDelivery(queue, listener) {
  const watcher = { queue, listener };
  watchers.add(watcher);
  screenSignal().addEventListener("abort", () => watchers.delete(watcher));
}

/** @param {Delivery} delivery */
function announce(delivery) {
  const own = [...watchers].filter(({ queue }) => queue === delivery.entry.queue);
  return own.map(({ listener }) => listener(delivery)).includes(true) && !document.hidden;
}

/** @param {string} queue */
async function send(queue) {
  if ((resting.get(queue) ?? 0) > performance.now()) return;
  resting.set(queue, Infinity);
  let rest = 0;
  try {
    while (waiting(queue).length) await keepTrying(() => sendFirst(queue));
  } catch (error) {
    rest = LOCKED_OUT_WAIT;
    if (!isRefusal(error, "unauthorized")) throw error;
  } finally {
    resting.set(queue, performance.now() + rest);
  }
}

/**
 * Each try reads the queue afresh, since another tab may have sent or withdrawn the entry.
 * @param {string} queue
 */
async function sendFirst(queue) {
  const [entry] = waiting(queue);
  if (!entry) return;
  const delivery = await deliver(entry);
  if (!load(`outbox.${entry.key}`)) return;
  withdraw(entry);
  if (!announce(delivery) && delivery.news) addNews(`${queue}.${delivery.news.text}`, delivery.news);
}

/** Send all that waits, also what the server has refused for its token. */
export function sendAll() {
  for (const [queue, until] of resting) if (until < Infinity) resting.delete(queue);
  for (const { queue } of waiting()) send(queue);
}

export function startOutbox() {
  let seen = new Set();
  setInterval(() => {
    const entries = waiting();
    for (const { key, queue } of entries) if (seen.has(key)) send(queue);
    seen = new Set(entries.map(({ key }) => key));
  }, ROUND);
  onSavedElsewhere("outbox.", (key, entry) => entry && !load(key) && announce({ entry }));
  sendAll();
}
