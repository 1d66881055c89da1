// What comes over the table: one sheet at a time, a toast, and the server's buttons, which may ask first.

/** @import { Action } from "./protocol" */
/** @import { Child } from "./dom.js" */
import { openLink } from "./bridge.js";
import { withSigns } from "./cards.js";
import { button, byId, fill, make, named, picture, setText, t } from "./dom.js";
import { ask } from "./requests.js";
import { backTarget, canGoBack, goBack, open } from "./socket.js";
import { changed } from "./state.js";
import { isSettling, settle } from "./taps.js";

const element = /** @type {HTMLDialogElement} */ (byId("sheet"));
/** @type {{title: () => string, draw: () => Child[], facts: () => unknown, ofTurn: boolean} | null} */
let sheet = null;
let opened = 0;
let toastTimer = 0;

export const isSheetOpen = () => sheet !== null;

/**
 * @param {string | (() => string)} title
 * @param {() => Child[]} draw called again whenever `facts` change
 * @param {{facts?: () => unknown, ofTurn?: boolean}} how a sheet that is `ofTurn` closes when the turn is over
 */
export function openSheet(title, draw, { facts = () => null, ofTurn = false } = {}) {
  sheet = { title: typeof title === "string" ? () => title : title, draw, facts, ofTurn };
  opened++;
  settle(element);
  changed();
  if (!element.open) element.showModal();
}

export function closeSheet({ onlyOfTurn = false } = {}) {
  if (!sheet || (onlyOfTurn && !sheet.ofTurn)) return;
  sheet = null;
  element.close();
  settle(byId("app"));
  changed();
}

export function drawSheet() {
  if (!sheet) return;
  const { title, draw, facts } = sheet;
  const focused = [...element.querySelectorAll("button")].findIndex((each) => each.matches(":focus"));
  const scrolled = element.querySelector(".content")?.scrollTop ?? 0;
  fill(element, [opened, facts()], () => {
    const heading = Object.assign(make("h2", "", ...withSigns(title())), { id: "sheet-title" });
    const close = named(button("round", closeSheet, picture("close")), t("Close"));
    return [make("div", "head", heading, close), make("div", "content", ...draw())];
  });
  element.querySelector(".content")?.scrollTo(0, scrolled);
  element.querySelectorAll("button")[focused]?.focus({ preventScroll: true });
}

element.addEventListener("close", () => element.open || closeSheet());
element.addEventListener("click", (event) => event.target === element && !isSettling(element) && closeSheet());

/** A button that closes the sheet that it is on. @type {typeof button} */
export const sheetButton = (classes, onClick, ...children) =>
  button(
    classes,
    () => {
      closeSheet();
      onClick();
    },
    ...children,
  );

/** @type {(question: string, yes: string, then: () => void, how?: {ofTurn: boolean}) => void} */
export const confirm = (question, yes, then, how) => {
  const answers = () => [sheetButton("key", () => {}, t("Cancel")), sheetButton("key primary", then, yes)];
  openSheet(question, () => [make("div", "actions", ...answers())], how);
};

function perform(/** @type {Action} */ { name, value, to, link, does, table }) {
  if (link) openLink(link);
  else if (to !== null) open(to);
  else ask("act", does ? { name, does, table } : { name, value });
}

export function actionButtons(/** @type {Action[]} */ actions) {
  return actions.map((action) => {
    const click = () =>
      action.confirm ? confirm(action.confirm, action.label, () => perform(action)) : perform(action);
    return sheetButton(`key ${action.style}`, click, action.label);
  });
}

/** With a way back, unless one of them already leads there. */
export function withBack(/** @type {Action[]} */ actions) {
  const needed = canGoBack() && !actions.some(({ to }) => to === backTarget());
  return [...(needed ? [sheetButton("key", goBack, t("‹ Back"))] : []), ...actionButtons(actions)];
}

export function toast(/** @type {string} */ text) {
  setText(byId("toast"), text);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => setText(byId("toast"), ""), 2200 + 40 * text.length);
}
