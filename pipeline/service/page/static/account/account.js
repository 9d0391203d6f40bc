// The player's name and data: renaming, the recovery code, the export, and erasing.

import { reopen } from "../parts/address.js";
import { agrees } from "../parts/dialog.js";
import { h } from "../parts/dom.js";
import { clearNotice, notice } from "../parts/notice.js";
import { save, savedKeys } from "../parts/saved.js";
import { button } from "../parts/widgets.js";
import { sendAll, waiting } from "../service/outbox.js";
import { become, isLockedOut, ownToken } from "../service/player.js";
import { erasePlayer, getExport } from "../service/routes.js";
import { t } from "../texts/texts.js";
import { installButton } from "./install.js";
import { nameForm } from "./name-form.js";
import { recoveryForm, recoveryOffer, showRecoveryCode } from "./recovery.js";

/** @import { Profile } from "speedfrog/api" */

const NOT_PERSONAL = ["language", "tutorial"];

/** @param {Profile | null} profile */
export function accountCard(profile) {
  if (!profile) {
    return h(
      "section.card.account",
      h("h2", t("mine.account")),
      isLockedOut() ? h("p.warning", t("account.unknown_why")) : h("p.note", t("account.stranger")),
      recoveryForm(null),
      h("div.row", installButton(), isLockedOut() && button("restart", t("account.anew"), beginAnew)),
    );
  }
  const suggestion = recoveryOffer(profile);
  const codeLabel = profile.has_recovery_code ? t("recovery.new") : t("recovery.make");
  return h(
    "section.card.account",
    h("h2", t("mine.account")),
    suggestion ?? h("p.note", profile.has_recovery_code ? t("account.has_code") : t("mine.this_browser")),
    h("div.pair", nameForm(profile, t("mine.name"), reopen), recoveryForm(profile)),
    h(
      "div.row",
      !suggestion && button("key", codeLabel, () => showRecoveryCode(profile).then(reopen)),
      installButton(),
      button("download", t("account.export"), download),
      button("erase", t("mine.erase"), erase),
    ),
  );
}

async function download() {
  const file = new Blob([JSON.stringify(await getExport(), null, 2)], { type: "application/json" });
  h("a", { href: URL.createObjectURL(file), download: "speedfrog.json" }).click();
}

async function beginAnew() {
  if (!(await agrees(t("account.anew_question"), t("account.anew_price"), t("account.anew")))) return;
  become(null);
  sendAll();
  reopen();
}

/** The browser forgets everything at once, what waits in the outbox too. Only the erasure itself keeps the token. */
async function erase() {
  if (!(await agrees(t("mine.erase_question"), t("mine.erase_price"), t("mine.erase")))) return;
  const token = ownToken();
  if (token) erasePlayer(token);
  const kept = [...NOT_PERSONAL, ...waiting("erasure").map(({ key }) => `outbox.${key}`)];
  for (const key of savedKeys()) if (!kept.includes(key)) save(key, null);
  become(null);
  reopen();
}

export function showErasure() {
  if (waiting("erasure").length) notice("erasing", t("account.erasing"));
  else clearNotice("erasing");
}
