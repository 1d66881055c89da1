// A tap can put something new under the finger. The second half of a double tap must not press it unseen.

const DOUBLE_TAP_MS = 350;
// What changes this soon after a tap is taken for the server's answer to it.
const ANSWER_MS = 800;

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

/** For an element that has just changed. If a tap changed it, it takes no touch for a moment. */
export function settle(/** @type {HTMLElement} */ element) {
  if (performance.now() - tappedAt > ANSWER_MS) return;
  element.classList.add("settling");
  clearTimeout(timers.get(element));
  const timer = setTimeout(() => element.classList.remove("settling"), DOUBLE_TAP_MS);
  timers.set(element, timer);
}
