"""Why something was not done, in words."""

from guandan_bot.locales import N_, Translator
from guandan_bot.tables.refusal import Refusal, Why
from guandan_bot.wording.markup import short_name
from guandan_engine import typed
from guandan_engine.moves import Fault, IllegalMove

_REFUSALS = {
    Why.GONE: N_("That table has closed. Open another with {new}."),
    Why.STALE: N_("That button is out of date, so nothing changed."),
    Why.BUSY: N_(
        "The bot is full right now, and more tables would slow the games in play. Try again in a few minutes."
    ),
    Why.TOO_MANY_TABLES: N_("A group can have {n} tables at once. End one first."),
    Why.OPENED_TOO_OFTEN: N_("You have opened several tables in a row. You can open another in {n} s."),
    Why.HAS_A_TABLE: N_("You already have a table here. Send {leave} first."),
    Why.NOT_SEATED: N_("You are not at this table."),
    Why.ALREADY_SEATED: N_("You already have a seat at this table."),
    Why.SEATED_ELSEWHERE: N_("You are at another table. Send {leave} first."),
    Why.FULL: N_("All four seats are taken. Open another table with {new}."),
    Why.NOT_INVITED: N_("That link is not yours. Tap Join in the group to get a seat."),
    Why.SEAT_TAKEN: N_("That seat is {name}'s. Only the host can move other people."),
    Why.SEAT_RESERVED: N_("For its first two minutes, a rematch keeps the last match's seats for its players."),
    Why.NOT_YOUR_REMATCH: N_(
        "Only those who played that match to its end can open its rematch. Open your own table with {new}."
    ),
    Why.NOT_IN_GROUP: N_("You are no longer in that table's group."),
    Why.REMOVED: N_("You have been kept out of this table. You can open another with {new}."),
    Why.ALREADY_WAITING: N_("You have already asked for a seat at this table. {leave} takes that back."),
    Why.ALREADY_ANSWERED: N_("That request has been answered or taken back."),
    Why.RIVALS_ANSWER: N_("Only someone who would play against them can answer."),
    Why.SEAT_AWAITED: N_("A seat is still kept for {name}. Wait for them, or tap Start without them."),
    Why.LAST_DEAL: N_("This is the match's last deal, so there is no next one to wait for."),
    Why.LEAVING_COSTS: N_("Leaving now costs the match, so you are asked first. Send {leave}."),
    Why.HOST_ONLY: N_("Only the host or a group admin can do that."),
    Why.ADMIN_ONLY: N_("Only a group admin can do that."),
    Why.OPTIONS_LOCKED: N_("This group's admins have locked its table options. {defaults} shows them."),
    Why.STARTED: N_("This table has already started."),
    Why.NOT_STARTED: N_("This table has not started yet."),
    Why.NEEDS_FOUR: N_("This table is for people only, so it needs four."),
    Why.UNREACHABLE: N_("{name} must first tap Join to open the private chat, or the cards cannot arrive."),
    Why.TOO_POOR: N_("{name} needs {n} coins for this stake. {checkin} gives more."),
    Why.STAKE_NOT_ACCEPTED: N_("The stake or its multipliers rose, and {name} has not accepted it yet."),
    Why.STAKE_ROSE_AGAIN: N_(
        "The stake or its multipliers rose again since that button. Read it, then accept or leave."
    ),
    Why.COINS_AT_STAKE: N_("Your coins are at stake in a match. Confirm again once it is over."),
    Why.PAUSED: N_("The table is paused. Tap Resume to go on."),
    Why.NOT_PAUSED: N_("The table is not paused."),
    Why.PAUSED_TOO_OFTEN: N_("Each player can pause {n} times in a deal."),
    Why.PAUSED_TOO_LONG: N_("You have used your {n} minutes of pause in this deal."),
    Why.NOTHING_TO_AGREE: N_("This pause does not need your agreement."),
    Why.ALREADY_AWAY: N_("The computer is already playing for you."),
    Why.NOT_AWAY: N_("You are already playing your own cards."),
    Why.ALREADY_ACCEPTED: N_("You have already accepted the stake."),
    Why.ADJOURNED: N_("This match is adjourned. It goes on when all its players are back."),
    Why.CANNOT_ADJOURN: N_("Only a group's table can be adjourned."),
    Why.CANNOT_RESIGN: N_("Only a fixed pair that plays against people can resign. {end} ends the match."),
    Why.CANNOT_AGREE: N_("{name} has left and cannot agree, so the deal is played out first."),
    Why.NO_DEAL_TO_VOID: N_("No deal is in play. {end} ends the match as it stands."),
    Why.PLAYERS_ONLY: N_("Only the players can void a deal or resign. {end} ends the match after this deal."),
    Why.ANONYMOUS: N_("An anonymous admin could be one of the players. Send that under your own name."),
    Why.ADMIN_PLAYED: N_("You have played in this match, so being an admin gives you no say in it."),
    Why.PLAYER_UNKNOWN: N_(
        "Someone who played in this match is no longer known, and could be any admin. Only its players can decide."
    ),
    Why.ALREADY_VOTED: N_("You have already voted for that."),
    Why.ALREADY_CARRIED: N_("That has already been decided."),
    Why.VOTE_OVER: N_("That vote is over. {end} begins another."),
    Why.VOTED_TOO_OFTEN: N_("Each player can vote {n} times in a deal."),
    Why.NO_HINTS: N_("Hints are off at this table."),
    Why.NO_DEAL_TO_REVIEW: N_("A review needs a finished deal that you played from its start."),
    Why.NO_CHOICES: N_("You made no choice of your own in that deal, so there is nothing to review."),
    Why.REVIEWS_WAIT: N_("Other tables play the same cards, so replays and reviews wait until the round is over."),
    Why.REVIEW_FAILED: N_("Something went wrong on my side, so nothing changed."),
    Why.COACH_AWAY: N_("The coach is still warming up. Try again in a minute."),
    Why.MEMBERS_WATCH: N_("Only members of that table's group can watch it. Tap Watch in the group."),
    Why.SAME_CARDS: N_("Every table of a duplicate round gets the same cards, so none can be watched."),
    Why.PLAYING: N_("You are playing at another table. You can watch once that match is over."),
    Why.TOO_MANY_WATCH: N_("A table can have {n} spectators, and this one is full. Try again later."),
    Why.SOMETHING_AT_STAKE: N_(
        "Your partner's hand stays hidden in a tournament or a quick match, and when coins or ratings are at stake."
    ),
    Why.NOT_OUT: N_("You can see your partner's hand only after you have played your last card, until the deal ends."),
    Why.SEARCHED_TOO_OFTEN: N_("You have begun several searches in a row. You can search again in {n} s."),
    Why.INVITE_OVER: N_("That invitation has been used or withdrawn. Ask for a new link, or send /find."),
    Why.NOBODY_TO_HEAR: N_("There is no other person at this table to hear it."),
    Why.TALKED_TOO_OFTEN: N_("You have said several things in a row. You can speak again in {n} s."),
    Why.ORGANISER_ONLY: N_("In a tournament, only the organiser pauses or ends a table."),
    Why.SEATS_KEPT: N_("This table's seats are kept for the players who were drawn to it."),
    Why.ORGANISER_PAUSED: N_("The organiser has paused the tournament."),
    Why.TABLE_FIRST: N_("Your table comes first. Puzzles and Try again can wait until the match is over."),
    Why.NOT_YOUR_POSITION: N_(
        "You can try again only in a finished deal that you began, and in a duplicate round only once it is over."
    ),
    Why.NOT_YOUR_REPLAY: N_(
        "A replay is for the deal's players and its group. Tap Replay under its result in that group."
    ),
    Why.DEAL_UNFINISHED: N_("Only a finished deal can be replayed."),
    Why.COINS_HELD: N_("Your coins are at stake at a table. Buy the theme when that game is over."),
    Why.COINS_SHORT: N_("You need {n:,} more coins. Win them at a coin table, or use /checkin each day."),
}
_FAULTS = {
    Fault.NOT_DUE: N_("It is not your turn."),
    Fault.WRONG_PHASE: N_("That cannot be done at this point of the deal."),
    Fault.NOT_HELD: N_("You do not hold those cards."),
    Fault.LEADER_MUST_PLAY: N_("You lead this trick, so you cannot pass."),
    Fault.NO_COMBINATION: N_("Those cards are not a combination."),
    Fault.WRONG_KIND: N_("Follow with the same kind of play, or with a bomb."),
    Fault.TOO_LOW: N_("That is not high enough to beat the play."),
    Fault.NOT_HIGHEST: N_("Tribute must be your highest card, wilds apart."),
    Fault.NOT_RETURNABLE: N_("That card may not go back. Choose one of the green ones."),
}
_UNREADABLE = {
    typed.Why.TOO_LONG: N_("That is too long for a play: the limit is {n} characters. Nothing was played."),
    typed.Why.NOT_CARDS: N_(
        "I did not read that as cards, so nothing was played. You can type <code>33344</code>, "
        "<code>10 J Q K A</code>, <code>♠5 ♦5</code> or <code>pass</code>."
    ),
    typed.Why.NOT_HELD: _FAULTS[Fault.NOT_HELD],
}


def refusal_text(t: Translator, error: Refusal | IllegalMove | typed.Unreadable, at_bot: str = "") -> str:
    """Say why something was not done. `at_bot` follows each command, as a group needs."""
    if isinstance(error, IllegalMove):
        return t(_FAULTS[error.fault])
    if isinstance(error, typed.Unreadable):
        return t(_UNREADABLE[error.why], n=typed.LONGEST_TEXT)
    commands = {name: f"/{name}{at_bot}" for name in ("new", "leave", "checkin", "defaults", "end")}
    return t(_REFUSALS[error.why], name=short_name(error.name), n=error.number, **commands)
