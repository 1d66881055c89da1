// A tap can put something new under the finger. The second half of a double tap must not press it unseen.

const DOUBLE_TAP_MS = 350;

let tappedAt = Number.NEGATIVE_INFINITY;
/** @type {Map<HTMLElement, number>} */
const timers = new Map();

// A key's click has no `detail`.
addEventListener(
  "click",
  ({ detail }) => {
    if (detail) tappedAt = performance.now();
  },
  { capture: true },
);

export const isSettling = (/** @type {HTMLElement} */ element) => element.classList.contains("settling");

/** For an element that has just changed. It takes no touch until a second tap would be a new one. */
export function settle(/** @type {HTMLElement} */ element) {
  const left = tappedAt + DOUBLE_TAP_MS - performance.now();
  if (left <= 0) return;
  element.classList.add("settling");
  clearTimeout(timers.get(element));
  const timer = setTimeout(() => element.classList.remove("settling"), left);
  timers.set(element, timer);
}
