// What this browser remembers. All its tabs share it, so a value is read afresh whenever it is needed.
// Where the browser stores nothing, or is full, values last until the page is closed.

const PREFIX = "speedfrog.";

/** @type {Map<string, string>} */
const unstored = new Map();

/** Whether all that was saved will outlast this page. */
export const isDurable = () => unstored.size === 0;

/** @type {(key: string, otherwise?: any) => any} */
export function load(key, otherwise = null) {
  try {
    return JSON.parse(unstored.get(key) ?? localStorage.getItem(PREFIX + key) ?? "null") ?? otherwise;
  } catch {
    return otherwise;
  }
}

/**
 * Saving null forgets.
 * @type {(key: string, value: unknown) => void}
 */
export function save(key, value) {
  unstored.delete(key);
  try {
    if (value === null) localStorage.removeItem(PREFIX + key);
    else localStorage.setItem(PREFIX + key, JSON.stringify(value));
  } catch {
    if (value !== null) unstored.set(key, JSON.stringify(value));
  }
}

export function savedKeys(beginning = "") {
  const keys = new Set(unstored.keys());
  try {
    for (const key of Object.keys(localStorage)) if (key.startsWith(PREFIX)) keys.add(key.slice(PREFIX.length));
  } catch {
    // Then nothing was stored.
  }
  return [...keys].filter((key) => key.startsWith(beginning));
}

/**
 * Hear what other tabs save or forget under keys that begin so. The listener also gets the former value.
 * @type {(beginning: string, listener: (key: string, former: any) => void, signal?: AbortSignal) => void}
 */
export function onSavedElsewhere(beginning, listener, signal) {
  addEventListener(
    "storage",
    ({ key, oldValue }) => {
      if (key?.startsWith(PREFIX + beginning)) listener(key.slice(PREFIX.length), JSON.parse(oldValue ?? "null"));
    },
    { signal },
  );
}
