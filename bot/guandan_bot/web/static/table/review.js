// The review of a deal: a sheet for each position.

/** @import * as P from "../protocol" */
import { fan, withSigns } from "../cards.js";
import { make } from "../dom.js";
import { actionButtons, withBack } from "../sheet.js";

const paragraphs = (/** @type {string[]} */ lines) => lines.map((line) => make("p", "", ...withSigns(line)));

function moment(/** @type {P.ReviewMoment} */ { title, situation, level, piles, verdict, actions }) {
  return make(
    "section",
    "moment",
    make("h2", "", title),
    make("div", "situation", ...paragraphs(situation)),
    make("div", "piles", ...piles.map((cards) => fan(cards, level))),
    make("div", "verdict", ...paragraphs(verdict)),
    make("div", "actions", ...actionButtons(actions)),
  );
}

export function review(/** @type {P.ReviewReply} */ { lines, moments, note, actions }) {
  const summary = make("div", "lines summary", ...paragraphs(lines));
  summary.setAttribute("role", "status");
  return [
    summary,
    make("div", "actions", ...withBack(actions)),
    ...moments.map(moment),
    make("div", "lines", ...paragraphs([note])),
  ];
}
