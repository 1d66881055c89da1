// A tournament's standings and its round's tables.

/** @import * as P from "../protocol" */
import { withSigns } from "../cards.js";
import { button, classesOf, make, t } from "../dom.js";
import { withBack } from "../sheet.js";
import { open } from "../socket.js";

function row(/** @type {P.SheetRow} */ { cells, mine, to }, /** @type {boolean} */ watchable) {
  const watch = to !== null && button("chip", () => open(to), mine ? t("My table") : t("Watch"));
  const data = cells.map((cell) =>
    make("td", classesOf({ words: cell.length > 6 }), make("bdi", "", ...withSigns(cell))),
  );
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

export function standings(/** @type {P.Standings} */ { lines, sheets, actions }) {
  return [
    make("div", "lines", ...lines.map((line) => make("p", "", line))),
    make("div", "actions", ...withBack(actions)),
    ...sheets.map(sheet),
  ];
}
