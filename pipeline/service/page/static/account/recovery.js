// The recovery code, which brings a guest to another device or back into a browser that has forgotten them.

import { reopen } from "../parts/address.js";
import { agrees, closingButton, openDialog } from "../parts/dialog.js";
import { fill, h } from "../parts/dom.js";
import { toast } from "../parts/notice.js";
import { shareBox } from "../parts/share.js";
import { button } from "../parts/widgets.js";
import { Refusal, isRefusal } from "../service/connection.js";
import { sendAll } from "../service/outbox.js";
import { become } from "../service/player.js";
import { getProfile, newRecoveryCode, recover } from "../service/routes.js";
import { t } from "../texts/texts.js";

/** @import { Profile } from "speedfrog/api" */

const WORTH_KEEPING = 2; // results

/** @type {(profile?: Profile | null) => number} */
const resultsOf = (profile) => (profile ? profile.statistics.puzzles_solved + profile.statistics.games : 0);

/** @param {Profile} profile */
export async function showRecoveryCode(profile) {
  if (
    profile.has_recovery_code &&
    !(await agrees(t("recovery.replace"), t("recovery.replace_price"), t("recovery.new")))
  )
    return;
  const { code } = await newRecoveryCode();
  profile.has_recovery_code = true;
  const content = [h("p", t("recovery.keep")), shareBox(code, { secret: true })];
  await openDialog(t("recovery.title"), content, closingButton(t("recovery.noted"), { class: "main" }), "code");
}

/**
 * The suggestion to make a code, for a player who has none and has something to lose.
 * @param {Profile | null} [profile]
 */
export function recoveryOffer(profile) {
  if (!profile || profile.has_recovery_code || resultsOf(profile) < WORTH_KEEPING) return null;
  const make = () => showRecoveryCode(profile).then(() => offer.remove());
  /** @type {HTMLElement} */
  const offer = h("div.suggestion", h("p", t("recovery.suggestion")), button("key", t("recovery.make"), make));
  return offer;
}

/** The same, for a screen that has not asked for the profile. */
export function laterRecoveryOffer() {
  const place = h("div.offer");
  getProfile().then((profile) => fill(place, recoveryOffer(profile)));
  return place;
}

/** @param {Profile | null} profile The player whom this browser has so far. */
export function recoveryForm(profile) {
  const input = h("input", {
    id: "code",
    required: true,
    autocomplete: "off",
    autocapitalize: "none",
    spellcheck: "false",
  });
  const send = h("button.button", t("recovery.enter"));
  const problem = h("p.bad", { role: "alert" });

  async function enter() {
    const losesResults = resultsOf(profile) > 0 && !profile?.has_recovery_code;
    const price = t("recovery.switch_price", { name: profile?.name });
    if (losesResults && !(await agrees(t("recovery.switch"), price, t("recovery.enter")))) return;
    const { token, name } = await recover(input.value.trim());
    become({ token });
    sendAll();
    reopen();
    toast(t("recovery.welcome", { name }));
  }

  /** @param {Event} event */
  async function onsubmit(event) {
    event.preventDefault();
    send.disabled = true;
    try {
      await enter();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      problem.textContent = isRefusal(error, "unauthorized", "invalid") ? t("recovery.wrong") : error.message;
    } finally {
      send.disabled = false;
    }
  }
  return h("form.recover", { onsubmit }, h("label", { for: "code" }, t("recovery.have")), input, send, problem);
}
