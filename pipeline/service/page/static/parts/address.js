// @ts-nocheck
// Addresses, such as #/puzzle?day=2027-03-01. They follow the #, so the server knows only one page.

/** A query string of those parameters that have a value. */
export function query(parameters) {
  const given = Object.entries(parameters).filter(([, value]) => value);
  return given.length ? `?${new URLSearchParams(given)}` : "";
}

export const link = (screen, parameters = {}) => `#/${screen}${query(parameters)}`;

export function where() {
  const [screen, rest] = location.hash.slice(2).split("?");
  return { screen: screen || "puzzle", parameters: Object.fromEntries(new URLSearchParams(rest)) };
}

/** The next screen opens at once, so that a second tap finds nothing of this one. */
export function go(screen, parameters, { replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", link(screen, parameters));
  reopen();
}

/** The whole address, for someone else to open. */
export const fullLink = (screen, parameters) => new URL(link(screen, parameters), location.href).href;

/** Build the screen anew. Nothing is lost, since every screen saves what the player has done. */
export const reopen = () => dispatchEvent(new HashChangeEvent("hashchange"));
