/** What this browser remembers. Without storage, as in some private windows, it lasts until a reload. */

/** @type {Map<string, unknown>} */
const unsaved = new Map();

/** @template T @param {string} key @param {T} otherwise @returns {T} */
export function recall(key, otherwise) {
  try {
    return /** @type {T} */ (unsaved.get(key)) ?? JSON.parse(localStorage[`parlor.${key}`]) ?? otherwise;
  } catch {
    return otherwise;
  }
}

/** @param {string} key @param {unknown} value */
export function remember(key, value) {
  try {
    localStorage.setItem(`parlor.${key}`, JSON.stringify(value));
  } catch {
    unsaved.set(key, value);
  }
}
