// Who is playing. A guest is signed up when a route first needs one, and goes by a generated name until they choose one.

import { link } from "../parts/address.js";
import { h } from "../parts/dom.js";
import { screenSignal } from "../parts/lifetime.js";
import { clearNotice, notice } from "../parts/notice.js";
import { load, save } from "../parts/saved.js";
import { t } from "../texts/texts.js";
import { Refusal, isRefusal, keepTrying, request } from "./connection.js";

/** @import { NewGuest } from "speedfrog/api" */
/** @import { Call } from "./connection.js" */

/** @type {() => string | undefined} */
export const ownToken = () => load("player")?.token;
export const isKnown = () => Boolean(ownToken());

/** @type {Promise<void> | null} */
let signingUp = null; // so that requests that run side by side share one guest
/** @type {string | undefined} */
let refusedToken;

/** Whether the server has refused this browser's token. */
export const isLockedOut = () => isKnown() && refusedToken === ownToken();

async function signUp() {
  /** @type {NewGuest} */
  const { token } = await request({ method: "POST", path: "players", body: {} });
  if (!isKnown()) save("player", { token }); // else another tab was quicker
}

/**
 * One try, with the token that the call asks for. As "player", a stranger is signed up first. As "known", a stranger
 * has nothing to find. As "anyone", the call goes without a token if there is no good one.
 * @type {(call: Call, signal?: AbortSignal) => Promise<any>}
 */
export async function requestAs(call, signal) {
  if (call.as === "player" && !isKnown()) await (signingUp ??= signUp().finally(() => (signingUp = null)));
  if (call.as === "known" && !isKnown()) throw new Refusal("not_found");
  const token = call.as && ownToken();
  try {
    const answer = await request(call, token, signal);
    if (token) noteToken(undefined);
    return answer;
  } catch (error) {
    if (!token || !isRefusal(error, "unauthorized")) throw error;
    noteToken(token);
    if (call.as === "anyone") return request(call, undefined, signal);
    throw error;
  }
}

/**
 * A refused token is kept, since it is the guest's only one and the fault may be the server's.
 * @param {string | undefined} refused
 */
function noteToken(refused) {
  refusedToken = refused;
  if (!isLockedOut()) return clearNotice("token");
  notice("token", t("account.unknown"), { action: h("a", { href: link("mine") }, t("account.choices")) });
}

/**
 * Ask for something that only this screen needs. What must reach the server goes through the outbox instead.
 * @type {(call: Call) => Promise<any>}
 */
export function ask(call) {
  const signal = screenSignal();
  return keepTrying(() => requestAs(call, signal), signal);
}

/**
 * Play as somebody else from now on, or with null as a stranger.
 * @param {{ token: string } | null} player
 */
export function become(player) {
  save("player", player);
  noteToken(undefined);
}
