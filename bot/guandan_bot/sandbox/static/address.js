// The address holds each choice, so that a reload keeps it.
export const address = new URLSearchParams(location.search);

/**
 * @param {string} name
 * @param {string | number} value
 */
export function keep(name, value) {
  address.set(name, String(value));
  history.replaceState(null, "", `?${address}`);
}
