// @ts-nocheck
// The keyboard's shortcuts.

import { listen } from "./lifetime.js";

export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** Hear keys that are meant neither for a field, nor a dialog, nor the browser. */
export function onKey(listener) {
  listen(document, "keydown", (event) => {
    const taken = event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented;
    if (!taken && !event.target.closest("input, select, dialog")) listener(event);
  });
}

/** Each letter presses its button, if that can be pressed. */
export function shortcuts(buttons) {
  for (const [key, button] of Object.entries(buttons)) {
    button.setAttribute("aria-keyshortcuts", key);
    button.title = key;
  }
  onKey((event) => {
    const button = buttons[event.key.toUpperCase()];
    if (button?.offsetParent && !event.repeat) button.click();
  });
}
