// Putting the page on the home screen. Some browsers hand the page their own dialog for it; the others get directions.

import { closingButton, openDialog } from "../parts/dialog.js";
import { h } from "../parts/dom.js";
import { button } from "../parts/widgets.js";
import { t } from "../texts/texts.js";

/** @type {any} */
let invitation = null;
addEventListener("beforeinstallprompt", (event) => (invitation = event));

async function install() {
  const offered = invitation;
  invitation = null; // it can be used once
  if (offered) return offered.prompt();
  await openDialog(
    t("install.title"),
    [h("p", t("install.how")), h("p", t("install.code"))],
    closingButton(t("close")),
  );
}

export const installButton = () =>
  !matchMedia("(display-mode: standalone)").matches && button("install", t("install.title"), install);
