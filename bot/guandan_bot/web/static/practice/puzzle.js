// What a puzzle adds to the table: its goal, and the open hands beside their seats.

import { cardName, face, fan, wildOf } from "../cards.js";
import { byId, fill, make, named, t } from "../dom.js";
import { table } from "../state.js";
import { sideOf } from "../table/seats.js";

export function drawPuzzle() {
  const view = table();
  const open = view?.open_hands ?? null;
  const level = view?.board?.level ?? 0;
  document.body.classList.toggle("puzzle", Boolean(open));
  fill(byId("goal"), [open?.goal, level], () => {
    if (!open) return [];
    const wild = named(make("span", "fan", face(wildOf(level), level)), cardName(wildOf(level), level), "img");
    return [make("p", "", open.goal), make("span", "", make("b", "", open.level), t("wild")), wild];
  });
  view?.about.sitters.forEach((sitter, seat) => {
    const element = /** @type {HTMLElement} */ (document.querySelector(`.open-hand.${sideOf(seat)}`));
    // The reader's own cards are in their hand until the end.
    const cards = (open && (seat !== view.reader.seat || view.board?.result) && open.hands[seat]) || [];
    fill(element, [cards, level], () => [
      cards.length > 0 && named(make("div", "", fan(cards, level)), sitter.name, "group"),
    ]);
  });
}
