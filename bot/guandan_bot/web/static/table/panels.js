// What waits for people, and results. With cards in hand it lies on the cloth; otherwise it takes the hand's place.

import { rankName, withSigns } from "../cards.js";
import { button, byId, classesOf, fill, make, named, picture, t } from "../dom.js";
import { actionButtons } from "../sheet.js";
import { changed, state, table } from "../state.js";
import { settle } from "../taps.js";
/** @import * as P from "../protocol" */
import { teams } from "./bar.js";
import { countdown } from "./clocks.js";
import { avatar } from "./seats.js";

// Play goes on during a vote or a request to join, so each can be folded away until it has a new button.
/** By kind, the labels that a dialog had when it was folded. @type {Map<string, string[]>} */
const folded = new Map();
let buttonsInTray = "";

const paragraphs = (/** @type {string[]} */ lines) =>
  lines.filter(Boolean).map((line) => make("p", "", ...withSigns(line)));
const actions = (/** @type {P.PageButton[]} */ all) => all.length > 0 && make("div", "actions", ...actionButtons(all));

function dialog(/** @type {P.Dialog} */ { kind, lines, actions: all, ends }) {
  const text = make("div", "lines", ...paragraphs(lines));
  if (ends) text.firstElementChild?.append(countdown("long", ends));
  return make("div", `dialog ${kind}`, text, actions(all));
}

const labelsOf = (/** @type {P.Dialog} */ { actions: all }) => all.map(({ label }) => label);

function notice(/** @type {P.Dialog} */ waiting) {
  const { kind } = waiting;
  const element = dialog(waiting);
  if (kind !== "vote" && kind !== "latecomer") return element;
  const fold = (/** @type {boolean} */ away) => {
    if (away) folded.set(kind, labelsOf(waiting));
    else folded.delete(kind);
    changed();
  };
  if (folded.has(kind))
    return button("chip folded", () => fold(false), kind === "vote" ? t("Vote") : t("Request to join"));
  element.classList.add("foldable");
  const close = button("round", () => {}, picture("close"));
  element.append(named(close, t("Close")));
  for (const answer of element.querySelectorAll("button")) answer.addEventListener("click", () => fold(true));
  return element;
}

function climb(/** @type {P.BoardState} */ board, /** @type {P.ResultState} */ result) {
  const steps = teams().map(({ name, team }) => {
    const [from, to] = [rankName(result.before[team]), rankName(board.levels[team])];
    const moved = from !== to && make("span", "from", from, picture("later"));
    return make("span", `climb team-${team}`, name, moved, make("b", classesOf({ risen: moved }), to));
  });
  return make("div", "climbs", ...steps);
}

/** The reader's own comes first, with their partner's under it. */
function earnings(/** @type {P.ResultState} */ result, /** @type {P.Seat | null} */ mine) {
  const sitters = table()?.about.sitters ?? [];
  const seats = [0, 1, 2, 3].map((step) => ((mine ?? 0) + step) % 4).filter((seat) => result.earnings[seat]);
  const entry = (/** @type {P.Seat} */ seat) =>
    named(make("p", "", avatar(sitters[seat], seat), result.earnings[seat]), sitters[seat].name, "group");
  return seats.length > 0 && make("div", "earnings", ...seats.map(entry));
}

function outcome(
  /** @type {P.BoardState} */ board,
  /** @type {P.ResultState} */ result,
  /** @type {P.Seat | null} */ seat,
) {
  const own = seat === null ? "no_result" : result.outcomes[seat];
  const word = { won: t("Won"), lost: t("Lost"), left: t("Lost"), drawn: t("Draw"), no_result: "" }[own];
  const [seal, lost] = [word && make("span", "seal", word), Boolean(word) && own !== "won"];
  const ends = result.next_deal_at;
  return make(
    "div",
    classesOf({ result: true, lost }),
    make("div", "banner", make("h2", "", seal, ...withSigns(result.title)), !board.points && climb(board, result)),
    make(
      "div",
      "lines",
      earnings(result, seat),
      ...paragraphs(result.lines),
      ends !== null && make("p", "next", t("Next deal"), countdown("long", ends)),
    ),
  );
}

/** The reader has cards to look at, their own or their partner's. */
export const showsHand = (/** @type {P.State} */ view) =>
  !view.board?.result && (state.held.length > 0 || Boolean(view.partner_hand?.piles.length));

function tray(/** @type {P.State} */ { board, reader, controls }) {
  const result = board?.result && outcome(board, board.result, reader.seat);
  const idle = !result && !controls.dialogs.length;
  const everyday = controls.actions.filter(({ section }) => !section);
  const rest = idle ? [dialog({ kind: "idle", lines: [reader.status], actions: everyday, ends: null })] : [];
  return [result, ...controls.dialogs.map(dialog), ...rest];
}

export function drawPanels() {
  const view = table();
  const onCloth = view && showsHand(view) ? view.controls.dialogs : [];
  for (const [kind, known] of folded) {
    const waiting = onCloth.find((each) => each.kind === kind);
    if (!waiting || labelsOf(waiting).some((label) => !known.includes(label))) folded.delete(kind);
  }
  fill(byId("notices"), [onCloth, [...folded.keys()]], () => onCloth.map(notice));

  const inTray = view && !showsHand(view) ? view : null;
  const result = inTray?.board?.result;
  const status = !result && !inTray?.controls.dialogs.length && inTray?.reader.status;
  const facts = inTray && [result, inTray.controls, status];
  // Start comes to stand where Rematch stood.
  const buttons = JSON.stringify(inTray?.controls.dialogs.map((each) => each.actions));
  if (buttons !== buttonsInTray) settle(byId("tray"));
  buttonsInTray = buttons;
  fill(byId("tray"), facts, () => (inTray ? tray(inTray) : []));
  // It scrolls when it is long, and so must be reachable by keyboard.
  byId("tray").tabIndex = 0;
}
