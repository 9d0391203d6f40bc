// @ts-nocheck
// A screen's requests, waits and listeners end when the next screen opens.

let screen = new AbortController();

export function beginScreen() {
  screen.abort();
  screen = new AbortController();
}

export const screenSignal = () => screen.signal;

/** Await a promise, but throw an AbortError if the player has left meanwhile. */
export async function stillHere(promise) {
  const { signal } = screen;
  try {
    return await promise;
  } finally {
    signal.throwIfAborted();
  }
}

export const pause = (milliseconds) => stillHere(new Promise((resolve) => setTimeout(resolve, milliseconds)));

export function listen(target, type, listener) {
  target.addEventListener(type, listener, { signal: screen.signal });
}

export function every(milliseconds, tick) {
  const timer = setInterval(tick, milliseconds);
  screen.signal.addEventListener("abort", () => clearInterval(timer));
}

/** Hear when the player comes back from another tab or app, or the device from sleep or from being offline. */
export function onWaking(listener) {
  listen(document, "visibilitychange", () => document.hidden || listener());
  listen(window, "online", listener);
}
