// Which presses count. A button that looks disabled does nothing, and a double tap is one action.

const DOUBLE_TAP = { milliseconds: 400, pixels: 24 };

/** @type {{ event: MouseEvent, control: Element } | null} */
let last = null;

/**
 * Whether it is the second half of a double tap whose first half has taken its own button away. It would land on
 * whatever has come in that button's place.
 * @param {MouseEvent} event
 */
const isEcho = (event) =>
  last !== null &&
  event.detail > 0 && // a key's click has none
  event.timeStamp - last.event.timeStamp < DOUBLE_TAP.milliseconds &&
  Math.hypot(event.clientX - last.event.clientX, event.clientY - last.event.clientY) < DOUBLE_TAP.pixels &&
  !last.control.isConnected;

export function guardPresses() {
  addEventListener(
    "click",
    (event) => {
      const control = /** @type {Element} */ (event.target).closest("button, a");
      if (isEcho(event) || control?.matches("[aria-disabled=true]")) {
        event.stopPropagation();
        event.preventDefault();
      } else last = control && { event, control };
    },
    { capture: true },
  );
}
