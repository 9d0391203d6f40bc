// Following the server's day. The device's clock may be wrong, so it only suggests when to ask.

import { go } from "../parts/address.js";
import { h } from "../parts/dom.js";
import { every, onWaking } from "../parts/lifetime.js";
import { notice } from "../parts/notice.js";
import { getDay } from "../service/routes.js";
import { t } from "../texts/texts.js";

/** @import { DayKeys } from "speedfrog/api" */

const LOOK = 30_000; // milliseconds; an unchanged day is answered without a body

/**
 * Ask from time to time, when the device wakes, and at its own idea of `midnight`. It gives the function that asks.
 * @type {(ask: () => Promise<unknown>, midnight?: number) => () => Promise<void>}
 */
export function keepLooking(ask, midnight = 0) {
  let [isLooking, looked] = [false, Date.now()];

  async function look() {
    if (isLooking) return;
    [isLooking, looked] = [true, Date.now()];
    await ask().finally(() => (isLooking = false));
  }

  every(1000, () => {
    const isDue = Math.abs(Date.now() - looked) > LOOK || (looked < midnight && Date.now() >= midnight);
    if (isDue && !document.hidden) look();
  });
  onWaking(look);
  return look;
}

/**
 * Call `onChange` when the day has closed or has been given another puzzle.
 * @type {(day: DayKeys, onChange: (day: DayKeys) => void) => () => Promise<void>}
 */
export const watchDay = (day, onChange) =>
  keepLooking(async () => {
    const now = await getDay(day.date, day.track);
    if (now.open !== day.open || now.id !== day.id) onChange((day = now));
  }, Date.parse(day.next_at) + 1000);

/** @type {(text: string, screen: string, parameters: object) => void} */
export function announceNewDay(text, screen, parameters) {
  notice("day", text, { action: h("button", { onclick: () => go(screen, parameters) }, t("days.today")) });
}
