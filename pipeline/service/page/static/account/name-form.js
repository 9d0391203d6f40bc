// Asking for the name that lists and tables show.

import { fill, h } from "../parts/dom.js";
import { toast } from "../parts/notice.js";
import { onDelivery } from "../service/outbox.js";
import { getProfile, rename } from "../service/routes.js";
import { t } from "../texts/texts.js";

/** @import { Profile } from "speedfrog/api" */

export const LONGEST_NAME = 40;

/** @type {(profile: Profile, label: string, then: () => unknown) => HTMLElement} */
export function nameForm({ name, named }, label, then) {
  const input = h("input", {
    id: "name",
    required: true,
    maxlength: LONGEST_NAME,
    autocomplete: "nickname",
    value: named && name,
    placeholder: name,
  });
  const send = h("button.button", t("name.save"));
  const problem = h("p.bad", { role: "alert" });

  /** @param {Event} event */
  function onsubmit(event) {
    event.preventDefault();
    send.disabled = true;
    rename(input.value.trim());
  }
  const form = h("form.name", { onsubmit }, h("label", { for: "name" }, label), input, send, problem);

  onDelivery("name", ({ refusal }) => {
    if (!form.isConnected) return false;
    send.disabled = false;
    problem.textContent = refusal ? t("name.refused") : "";
    if (refusal) return true;
    toast(t("name.saved"));
    then();
  });
  return form;
}

/**
 * A place that asks for a name if the player still goes by a generated one, and is empty otherwise.
 * @type {(label: string, then?: () => unknown) => HTMLElement}
 */
export function nameOffer(label, then) {
  const place = h("div.offer");
  getProfile().then((profile) => {
    if (!profile || profile.named) return;
    const named = () => {
      fill(place);
      then?.();
    };
    fill(place, nameForm(profile, label, named));
  });
  return place;
}
