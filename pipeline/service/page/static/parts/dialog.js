// @ts-nocheck
// Dialogs, such as the question before something that cannot be taken back.

import { t } from "../texts/texts.js";
import { h } from "./dom.js";
import { screenSignal, stillHere } from "./lifetime.js";

/** Show a dialog until it is closed, and give the `value` of the button that closed it. */
export function openDialog(title, content, buttons, kind = "") {
  const dialog = h(
    "dialog.card",
    { class: kind, "aria-labelledby": "question" },
    h("h2", { id: "question" }, title),
    content,
    h("div.row", buttons),
  );
  document.body.append(dialog);
  dialog.showModal();
  screenSignal().addEventListener("abort", () => dialog.close());
  return stillHere(
    new Promise((resolve) => {
      dialog.addEventListener("close", () => {
        dialog.remove();
        resolve(dialog.returnValue);
      });
    }),
  );
}

export const closingButton = (label, attributes = {}) =>
  h(
    "button.button",
    { ...attributes, onclick: ({ currentTarget: own }) => own.closest("dialog").close(own.value) },
    label,
  );

/** Whether the player says `yes`. */
export async function agrees(question, explanation, yes, no = t("cancel")) {
  const buttons = [closingButton(no, { autofocus: true }), closingButton(yes, { class: "main", value: "yes" })];
  return (await openDialog(question, h("p", explanation), buttons)) === "yes";
}
