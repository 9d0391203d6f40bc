// Following a room. Its event stream says when something has happened, and the room is then fetched as it stands.
//
// The stream is read with `fetch`, since `EventSource` can neither send the player's token nor see the heartbeats.

import { every, onWaking, pause, screenSignal } from "../parts/lifetime.js";
import { keepTrying, noAnswer, refusalOf, tryNow } from "../service/connection.js";
import { isLockedOut, ownToken, requestAs } from "../service/player.js";

/** @import { RoomEvent, RoomView } from "speedfrog/api" */

// All in milliseconds.
const SILENCE = 25_000; // two heartbeats are missed
const SLEEP = 5000; // a timer that is so late shows that the device has slept
const LONGEST_HIDDEN = 300_000; // without HTTP/2 a browser has six connections, so a forgotten tab gives its own back
const REOPENING = 250;
const REMATCH_LOOK = 3000;

export class RoomFeed {
  /** Whether `room` is known to be the room as it stands. */
  isLive = false;
  #stream = new AbortController();
  #heard = Date.now();
  #after;
  #received = performance.now();
  /** @type {Set<(events: RoomEvent[]) => void>} */
  #listeners = new Set();

  /** @param {RoomView} room */
  constructor(room) {
    this.room = room;
    this.#after = room.version;
    this.isLive = room.state === "over";
    this.path = `rooms/${room.id}`;
    this.signal = screenSignal();
  }

  /**
   * Hear of each change of `room` or `isLive`, with the events that led to it.
   * @param {(events: RoomEvent[]) => void} listener
   */
  listen(listener) {
    this.#listeners.add(listener);
  }

  /** Seconds until the frogs have landed, and of the thinking time that follows. Only the server's clock counts. */
  get clock() {
    const { starts_in, seconds_left } = this.room;
    const passed = (performance.now() - this.#received) / 1000 - (starts_in ?? 0);
    return {
      startsIn: Math.max(0, -passed),
      secondsLeft: seconds_left === null ? null : Math.max(0, seconds_left - Math.max(0, passed)),
    };
  }

  /**
   * Take the room from any answer, unless a later one is known.
   * @type {(room: RoomView, events?: RoomEvent[]) => void}
   */
  take(room, events = []) {
    if (room.version >= this.room.version) [this.room, this.#received] = [room, performance.now()];
    this.#tell(events);
  }

  /** Follow the room until the player leaves the screen. */
  async follow() {
    this.#watchStream();
    while (this.room.state !== "over") {
      await this.#read(await keepTrying(() => this.#open(), this.signal));
      await pause(REOPENING);
      while (document.hidden && Date.now() - this.#seen > LONGEST_HIDDEN) await pause(REOPENING);
    }
    while (this.room.outcome && this.room.seat !== null && !this.room.rematch) {
      await pause(REMATCH_LOOK);
      if (!document.hidden)
        await this.#fetch().then(
          (room) => room.rematch && this.take(room),
          () => {},
        );
    }
  }

  #seen = Date.now(); // when the page was last in sight

  #watchStream() {
    let ticked = Date.now();
    every(1000, () => {
      const [now, hasSlept] = [Date.now(), !document.hidden && Date.now() - ticked > SLEEP];
      ticked = now;
      if (!document.hidden) this.#seen = now;
      if (hasSlept || now - this.#heard > SILENCE || now - this.#seen > LONGEST_HIDDEN) this.#stream.abort();
    });
    onWaking(() => {
      this.#stream.abort();
      tryNow();
    });
    addEventListener("offline", () => this.#stream.abort(), { signal: this.signal });
  }

  /** @returns {Promise<RoomView>} */
  #fetch(signal = this.signal) {
    return requestAs({ method: "GET", path: this.path, as: "anyone" }, signal);
  }

  /** The room is fetched after the stream has opened, so that nothing can fall between the two. */
  async #open() {
    this.#stream.abort();
    [this.#stream, this.#heard] = [new AbortController(), Date.now()];
    const signal = AbortSignal.any([this.signal, this.#stream.signal]);
    /** @type {Record<string, string>} */
    const headers = ownToken() && !isLockedOut() ? { Authorization: `Bearer ${ownToken()}` } : {};
    const answer = await fetch(`v1/${this.path}/events?after=${this.#after}`, { headers, signal }).catch(noAnswer);
    if (!answer.ok) throw await refusalOf(answer);
    const room = await this.#fetch(signal);
    this.isLive = true;
    this.take(room);
    return { reader: answer.body?.pipeThrough(new TextDecoderStream()).getReader(), signal };
  }

  /** @param {{ reader?: ReadableStreamDefaultReader<string>, signal: AbortSignal }} stream */
  async #read({ reader, signal }) {
    let unread = "";
    while (reader && this.room.state !== "over") {
      const chunk = await reader.read().catch(() => null);
      if (!chunk || chunk.done) break;
      this.#heard = Date.now();
      const messages = (unread + chunk.value).split("\n\n");
      unread = messages.pop() ?? "";
      const events = messages.flatMap((message) => this.#parse(message));
      // A heartbeat is also the time to learn what has no event: new names, or time that an outage has given back.
      if (!events.length && this.room.state !== "waiting" && this.clock.secondsLeft !== 0) continue;
      const room = await this.#fetch(signal).catch(() => null);
      if (!room) break;
      this.take(room, events);
    }
    this.signal.throwIfAborted();
    this.#stream.abort();
    this.isLive = this.room.state === "over";
    this.#tell([]);
  }

  /** @type {(message: string) => RoomEvent[]} */
  #parse(message) {
    const [id, data] = [/^id: ?(\d+)/m.exec(message), /^data: ?(.*)/m.exec(message)];
    if (!id || !data) return [];
    this.#after = Number(id[1]);
    return [JSON.parse(data[1])];
  }

  /** @param {RoomEvent[]} events */
  #tell(events) {
    for (const listener of this.#listeners) if (!this.signal.aborted) listener(events);
  }
}
