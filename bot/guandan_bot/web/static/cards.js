// A card's face and its spoken name.

/** @import { Card } from "./protocol" */
import { classesOf, fill, language, make, named, picture, setVariables, t } from "./dom.js";

const HEARTS = 1;
const JACK = 11;
const ACE = 14;
const BIG = 16;

export const rankOf = (/** @type {Card} */ card) => card >> 2;
export const wildOf = (/** @type {number} */ level) => level * 4 + HEARTS;

export function rankName(/** @type {number} */ rank) {
  if (rank > ACE) return rank === BIG ? t("big joker") : t("small joker");
  return rank < JACK ? String(rank) : "JQKA"[rank - JACK];
}

export function cardName(/** @type {Card} */ card, /** @type {number} */ level) {
  const rank = rankName(rankOf(card));
  if (rankOf(card) > ACE) return rank;
  const name = [
    t("{rank} of spades", { rank }),
    t("{rank} of hearts", { rank }),
    t("{rank} of clubs", { rank }),
    t("{rank} of diamonds", { rank }),
  ][card & 3];
  if (card === wildOf(level)) return t("{card}, wild", { card: name });
  return rankOf(card) === level ? t("{card}, level card", { card: name }) : name;
}

/** Chinese reads a joker as 大王 or 小王, where English gets a crown or a jester's cap. */
export function rankSign(/** @type {number} */ rank) {
  return picture(rank > ACE && language !== "en" ? `han-${rank}` : `rank-${rank}`, "rank");
}

/** A card that is `covered` shows only its index. */
export function face(/** @type {Card} */ card, /** @type {number} */ level, { covered = false } = {}) {
  const rank = rankOf(card);
  const wild = card === wildOf(level);
  const joker = rank > ACE;
  const suit = joker ? (language === "en" ? "star" : "han-king") : wild ? "suit-wild" : `suit-${card & 3}`;
  const colour = joker ? Number(rank === BIG) : card & 3;
  const court = wild ? "court-wild" : rank >= JACK && rank !== ACE && `court-${rank}`;
  return make(
    "span",
    `face suit-${colour} ${classesOf({ wild, level: rank === level })}`,
    rankSign(rank),
    picture(suit, "suit"),
    !covered && (court ? picture(court, "court") : picture(suit, "pip")),
  );
}

/** Cards side by side, which close up to fit. */
export function fan(/** @type {Card[]} */ cards, /** @type {number} */ level) {
  const faces = cards.map((card, at) => face(card, level, { covered: at < cards.length - 1 }));
  const element = make("span", "fan", ...faces);
  setVariables(element, { count: String(cards.length) });
  return named(element, cards.map((card) => cardName(card, level)).join(t(", ")), "img");
}

const SUIT_SIGNS = "♠♥♣♦";

/** Returns the text with its suits and teams' marks drawn. As emoji, the black suits vanish on a dark cloth. */
export function withSigns(/** @type {string} */ text) {
  return text.split(/([♠♥♣♦](?=\ufe0f)|🔴|🔵)\ufe0f?/).map((part, at) => {
    if (at % 2 === 0) return part;
    const suit = SUIT_SIGNS.indexOf(part);
    if (suit < 0)
      return make(
        "span",
        classesOf({ sign: true, "team-mark": true, blue: part === "🔵" }),
        make("span", "unseen", part),
      );
    return make("span", `sign suit-${suit}`, picture(`suit-${suit}`, ""), make("span", "unseen", part));
  });
}

export function setCardText(/** @type {Element} */ element, /** @type {string} */ text) {
  fill(element, text, () => withSigns(text));
}
