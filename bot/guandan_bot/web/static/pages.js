// What stands in the table's place: a message, a review, or a tournament's standings.

/** @import * as P from "./protocol" */
import { close } from "./bridge.js";
import { fan } from "./cards.js";
import { button, byId, classesOf, fill, make, picture, t } from "./dom.js";
import { review } from "./review.js";
import { withBack } from "./sheet.js";
import { connect, open } from "./socket.js";
import { state } from "./state.js";

// The ace of spades down to its ten: an ornament, and nobody's cards.
const ORNAMENT = [40, 44, 48, 52, 56];

function message(/** @type {string} */ text, /** @type {HTMLElement[]} */ buttons, { ornament = true } = {}) {
  const cards = fan(ORNAMENT, 0);
  cards.setAttribute("aria-hidden", "true");
  const line = make("p", "", text);
  line.setAttribute("role", "status");
  return make("div", "message", ornament && cards, line, make("div", "actions", ...buttons));
}

const toChat = () => button("key", close, t("Back to the chat"));

function farewell(/** @type {P.Bye} */ { why, text }) {
  const again = why === "replaced" || why === "misused" ? [button("key primary", connect, t("Play here"))] : [];
  // The server cannot know the language of a visitor whom nobody has vouched for.
  const forged =
    why === "forged" && t("Telegram has not vouched for this page. Tap Open table in the chat with the bot.");
  return message(forged || text, [...again, toChat()], { ornament: false });
}

function row(/** @type {P.Row} */ { cells, mine, to }, /** @type {boolean} */ watchable) {
  const watch = to !== null && button("chip", () => open(to), mine ? t("My table") : t("Watch"));
  const data = cells.map((cell) => make("td", classesOf({ words: cell.length > 6 }), make("bdi", "", cell)));
  return make("tr", classesOf({ mine }), ...data, watchable && make("td", "", watch));
}

function sheet(/** @type {P.Sheet} */ { title, columns, rows }) {
  const watchable = rows.some(({ to }) => to !== null);
  const head = make(
    "tr",
    "",
    ...columns.map((column) => make(column ? "th" : "td", "", column)),
    watchable && make("td"),
  );
  const body = make("tbody", "", ...rows.map((each) => row(each, watchable)));
  return make(
    "section",
    "paper",
    make("h2", "", title),
    make("table", "", columns.filter(Boolean).length > 1 && make("thead", "", head), body),
  );
}

function standings(/** @type {P.Standings} */ { lines, sheets, actions }) {
  return [
    make("div", "lines", ...lines.map((line) => make("p", "", line))),
    make("div", "actions", ...withBack(actions)),
    ...sheets.map(sheet),
  ];
}

/** It leads to the reader's own table, which wants them. */
export function drawCall() {
  const { shown } = state;
  const offersSeat = shown?.type === "standings" && shown.actions.some(({ name }) => name === "sit");
  const call = offersSeat ? "" : state.call;
  document.body.classList.toggle("called", Boolean(call));
  fill(byId("call"), call, () => [call && button("key danger", () => open(""), call, picture("later"))]);
}

export function drawPage() {
  const shown = state.shown;
  const element = byId("page");
  const atTable = shown?.type === "state" || shown?.type === "replay";
  element.tabIndex = shown?.type === "standings" || shown?.type === "review" ? 0 : -1;
  fill(element, atTable || shown || state.dropped, () => {
    if (atTable) return [];
    if (!shown && state.dropped) {
      const text = t("The table cannot be reached just now. It keeps trying, and you can also play in the chat.");
      return [message(text, [toChat()], { ornament: false })];
    }
    if (!shown) return [message(t("Connecting…"), [], { ornament: false })];
    if (shown.type === "bye") return [farewell(shown)];
    if (shown.type === "standings") return standings(shown);
    if (shown.type === "review") return review(shown);
    return [message(shown.text, withBack(shown.actions))];
  });
}
