// News for the player. A notice stands between the bar and the screen, where it covers nothing.

import { t } from "../texts/texts.js";
import { fill, h } from "./dom.js";
import { icon } from "./icons.js";

const place = /** @type {HTMLElement} */ (document.getElementById("notice"));
const toastPlace = /** @type {HTMLElement} */ (document.getElementById("toast"));
const TOAST = 2500; // milliseconds

/** @type {Map<string, HTMLElement>} */
const shown = new Map();
let toastTimer = 0;

// The board gives up the height that the notices take, so that its tools stay in sight.
new ResizeObserver(() => document.body.style.setProperty("--notice", `${place.offsetHeight}px`)).observe(place);

/**
 * Show a notice in place of the last one on this topic. It stays until it is cleared or closed.
 * @param {string} topic
 * @param {string} text
 * @param {{ good?: boolean, action?: Node, onClose?: () => void }} options
 */
export function notice(topic, text, { good = false, action, onClose } = {}) {
  if (shown.get(topic)?.firstChild?.textContent === text) return; // a screen reader would speak it again
  function onclick() {
    clearNotice(topic);
    onClose?.();
  }
  const close = h("button.close", { onclick, "aria-label": t("close") }, icon("close"));
  clearNotice(topic);
  const line = h("p", { class: good && "good" }, h("span", text), action, close);
  shown.set(topic, line);
  place.append(line);
}

/** @param {string} topic */
export function clearNotice(topic) {
  shown.get(topic)?.remove();
  shown.delete(topic);
}

/**
 * Good news that goes by itself.
 * @param {string} text
 */
export function toast(text) {
  clearTimeout(toastTimer);
  fill(toastPlace, h("p", text));
  toastTimer = window.setTimeout(() => fill(toastPlace), TOAST);
}
