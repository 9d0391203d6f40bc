// Sending a request, and sending it again while the server is away, busy or at fault.

import { h } from "../parts/dom.js";
import { icon } from "../parts/icons.js";
import { clearNotice, notice, toast } from "../parts/notice.js";
import { isDurable } from "../parts/saved.js";
import { refusalText, t } from "../texts/texts.js";

/**
 * @typedef {object} Call
 * @property {string} method
 * @property {string} path Below `v1/`.
 * @property {any} [body]
 * @property {"player" | "known" | "anyone"} [as] Whose token it takes: see `requestAs`. By default, none.
 * @property {string} [key] The idempotency key, by which the server knows the same request again.
 * @property {boolean} [slow] Whether the server has to search before it answers.
 */

const PATIENCE = { usual: 15_000, slow: 90_000 }; // milliseconds
const LONGEST_WAIT = 4; // seconds between tries, unless the server names its own

/** The service said no, or nothing. `code` is its stable word for why, and `message` is for the player. */
export class Refusal extends Error {
  /** @param {string} code */
  constructor(code, status = 0, retryAfter = 0) {
    super(refusalText(code));
    this.code = code;
    this.retryAfter = retryAfter;
    this.isTemporary = code === "away" || code === "rate_limited" || status >= 500;
  }
}

/** @type {(error: unknown, ...codes: string[]) => boolean} */
export const isRefusal = (error, ...codes) => error instanceof Refusal && codes.includes(error.code);

/** `crypto.randomUUID` is missing on a page that came without TLS, as in a home network. */
export const newKey = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");

/**
 * One try. It gives the answer's JSON, or throws a Refusal.
 * @type {(call: Call, token?: string, signal?: AbortSignal) => Promise<any>}
 */
export async function request({ method, path, body, key, slow }, token, signal) {
  const headers = {
    ...(body && { "Content-Type": "application/json" }),
    ...(token && { Authorization: `Bearer ${token}` }),
    ...(key && { "Idempotency-Key": key }),
  };
  const timeout = AbortSignal.timeout(slow ? PATIENCE.slow : PATIENCE.usual);
  const options = {
    method,
    headers,
    body: JSON.stringify(body),
    signal: AbortSignal.any([timeout, signal ?? timeout]),
  };
  const answer = await fetch(`v1/${path}`, options).catch(noAnswer);
  if (!answer.ok) throw await refusalOf(answer);
  return answer.status === 204 ? null : answer.json().catch(noAnswer);
}

/** @returns {never} */
export function noAnswer() {
  throw new Refusal("away");
}

/**
 * An error page without a `code` comes from a proxy, so the service has not seen the request.
 * @param {Response} answer
 */
export async function refusalOf(answer) {
  const problem = await answer.json().catch(() => null);
  return new Refusal(problem?.code ?? "away", answer.status, Number(answer.headers.get("Retry-After")));
}

/** @type {Map<object, Refusal>} */
const failing = new Map(); // the last refusal of each piece of work that is being tried again
/** @type {Set<() => void>} */
const sleepers = new Set();

export const tryNow = () => sleepers.forEach((wake) => wake());
addEventListener("online", tryNow);
document.addEventListener("visibilitychange", () => document.hidden || tryNow());

/**
 * Do the work until the server has answered it. Meanwhile a notice says what is wrong.
 * @template T
 * @param {() => Promise<T>} work
 * @param {AbortSignal} [signal] Ends the trying.
 * @returns {Promise<T>}
 */
export async function keepTrying(work, signal) {
  try {
    for (let tries = 0; ; tries++) {
      try {
        const answer = await work();
        signal?.throwIfAborted();
        if (tries) serverIsBack(work);
        return answer;
      } catch (error) {
        signal?.throwIfAborted();
        if (!(error instanceof Refusal && error.isTemporary)) throw error;
        failing.set(work, error);
        showTrouble();
        await sleep(error.retryAfter || Math.min(2 ** (tries - 1), LONGEST_WAIT), signal);
      }
    }
  } finally {
    if (failing.delete(work)) showTrouble();
  }
}

/** @param {object} work */
function serverIsBack(work) {
  if (failing.size === 1) toast(t("server.back"));
  else if (failing.get(work)?.code === "away") tryNow();
}

function showTrouble() {
  const [refusal] = failing.values();
  if (!refusal) return clearNotice("server");
  const promise = isDurable() ? t("server.waiting") : t("server.keep_open");
  notice("server", `${refusal.message} ${promise}`, {
    action: h("button", { onclick: tryNow, "aria-label": t("server.now"), title: t("server.now") }, icon("restart")),
  });
}

/** @type {(seconds: number, signal?: AbortSignal) => Promise<void>} */
const sleep = (seconds, signal) =>
  new Promise((resolve) => {
    const timer = setTimeout(wake, seconds * 1000);
    function wake() {
      clearTimeout(timer);
      sleepers.delete(wake);
      signal?.removeEventListener("abort", wake);
      resolve();
    }
    sleepers.add(wake);
    signal?.addEventListener("abort", wake);
  });
