"""What a table says of a request: who came, went or paused, or why something was not done."""

from collections.abc import Iterable

from guandan_bot.locales import N_, Translator
from guandan_bot.tables.model import Table
from guandan_bot.tables.posts import LeftNews, Notice, NoticeNews, Scene
from guandan_bot.tables.refusal import Refusal
from guandan_bot.tables.seating import latecomers
from guandan_bot.wording.markup import short_name
from guandan_bot.wording.names import TEAMS, Names, place_name, player_name
from guandan_engine import typed
from guandan_engine.cards import SEATS, Seat, team_of
from guandan_engine.moves import Fault, IllegalMove

_NOTICES = {
    Notice.JOINS_NEXT: N_("👋 {name} plays from the next deal."),
    Notice.ASKS_TO_JOIN: N_("🚪 {name} asks to play for {team} from the next deal. It takes a yes from an opponent."),
    Notice.RETURNED: N_("👋 {name} is back in their seat."),
    Notice.LEFT: N_("🚪 {name} left, and the computer plays that seat."),
    Notice.AWAY: N_("💤 The computer is playing for {name}."),
    Notice.BACK: N_("🙋 {name} is back, and playing again."),
    Notice.PAUSED: N_("⏸ {name} paused the table."),
    Notice.IDLE: N_("⏸ Everyone is away, so the table is paused."),
    Notice.RESUMED: N_("▶ {name} resumed the table."),
    Notice.PAUSE_RAN_OUT: N_("▶ The pause has run out, and play goes on."),
    Notice.PLAYS_ON: N_("▶ The vote is called off."),
    Notice.ADJOURNED: N_(
        "📌 The match is adjourned, and is kept for {n} days. Its players are free, and it goes on when all are back."
    ),
    Notice.CALLS_BACK: N_("📌 {name} is back for the adjourned match. Still to come: {n}."),
    Notice.ALL_BACK: N_("▶ Everyone is back, and the match goes on."),
    Notice.TIME_UP: N_("⏰ Time is up. This deal is played to its end."),
    Notice.TIME_ADDED: N_("⏱ The organiser has added {n} minutes to this round."),
    Notice.EXPIRED: N_("⌛ Nobody came back to this table."),
    Notice.STAKE_DROPPED: N_("🪙 {name} no longer has the {n} coins that a seat needs, so play goes on with no stake."),
    Notice.RESTORED: N_("♻️ The bot has gone back to a backup, and this match to where it stood then."),
    Notice.REDEALT: N_(
        "♻️ The bot has gone back to a backup, and this match to where it stood then. "
        "The deal in play has been dealt again, as its cards may have been seen."
    ),
    Notice.ADMITTED: N_("✅ You play from the next deal, and your cards will arrive then."),
    Notice.DECLINED: N_("The other team has not admitted you to this table in {group}."),
    Notice.SEAT_RETAKEN: N_("The player whose seat you asked for is back, so you are no longer waiting for it."),
    Notice.STOPPED_WAITING: N_("You are no longer waiting for a seat at this table."),
    Notice.WAIT_LAPSED: N_("📌 Not everyone came back within ten minutes, so the match stays adjourned."),
    Notice.REMOVED: N_("You have been removed from this table in {group}."),
    Notice.SUSPENDED: N_("Your game against the computers is put aside. /start brings it back."),
    Notice.SLOW: N_("⏱ You have used up your time for this deal, so until it ends each of your turns is {n} seconds."),
    Notice.LOBBY_CLOSED: N_("Your table was closed before it started."),
    Notice.LOBBY_EXPIRED: N_("⌛ Nobody started your table for half an hour, so it has closed."),
    Notice.INVITED: N_("🀄 {name} invites you to a game of Guandan."),
    Notice.CHALLENGED: N_("⚔️ {name} saw you on the leaderboard, and challenges you to a game."),
    Notice.CANNOT_COME: N_("{name} cannot come this time."),
    Notice.NEW_KEYS: N_("Your room has a new link and code, to keep out someone who was removed. /friends shows them."),
    Notice.SEATED: N_("You have seat {seat}. Your cards come in our private chat."),
    Notice.MOVED: N_("You have seat {seat}."),
    Notice.GOT_UP: N_("You have left."),
    Notice.GAVE_UP_WAITING: N_("This table no longer expects you."),
    Notice.ACCEPTED: N_("You have accepted the stake."),
    Notice.KEPT_OUT: N_("{name} stays out of this table."),
    Notice.WAITS: N_("Everyone agrees, so the pause lasts until someone resumes."),
    Notice.VOTED: N_("Your vote is counted."),
}
_IN_A_ROOM = {
    Notice.DECLINED: N_("The room's players have not admitted you."),
    Notice.REMOVED: N_("The host has removed you from the friends' room."),
}


def notice_text(t: Translator, scene: Scene, news: NoticeNews) -> str:
    notice, seat, n = news.notice, news.seat or SEATS[0], news.number
    if notice is Notice.WAITS and n:
        return t.plural("Noted. {n} more player must agree.", "Noted. {n} more players must agree.", n)
    if scene.friends and notice in _IN_A_ROOM:
        return t(_IN_A_ROOM[notice])
    group, team = place_name(t, scene), t(TEAMS[team_of(seat)])
    text = t(_NOTICES[notice], name=_name(t, scene, news), n=n, group=group, seat=seat + 1, team=team)
    if notice is Notice.PAUSED and n:
        text += "\n" + t("It goes on by itself within {n} min, unless all the others agree to wait.", n=n)
    elif notice in (Notice.RESTORED, Notice.REDEALT):
        text += "\n" + t("This table's earlier buttons and links no longer work.")
        if n:
            text += "\n" + t("The table is paused until one of its players resumes it.")
    elif notice in (Notice.ASKS_TO_JOIN, Notice.ADMITTED, Notice.INVITED, Notice.CHALLENGED) and n:
        text += "\n" + t("This table plays for a stake of 🪙{n}.", n=n)
    return text


def set_aside_text(t: Translator) -> str:
    return t("⚠️ A fault in the bot stopped this table. It is saved, and you are free to open another.")


def waiting_text(t: Translator, table: Table, user_id: int) -> str:
    """Tell a latecomer where they stand. It is empty for anyone else."""
    if (seat := table.latecomers.get(user_id)) is None:
        return ""
    if latecomers.has_yes(table, seat):
        return t(_NOTICES[Notice.ADMITTED])
    return t("⏳ You have asked for a seat. It takes a yes from an opponent.")


def adjourned_text(t: Translator, names: Names, absent: Iterable[Seat]) -> str:
    return t("📌 The match is adjourned. Still to come back: {names}", names=names.listed(absent))


def left_lines(t: Translator, news: LeftNews) -> list[str]:
    """Tell a leaver what it costs, and how to undo it."""
    lines = [t("🚪 You have left, and the computer plays your seat."), *cost_lines(t, news)]
    return [*lines, t("To undo this, come back before that deal ends.")]


def cost_lines(t: Translator, cost: LeftNews) -> list[str]:
    lines = [t("The next deal still counts for you.") if cost.next_deal else t("This deal still counts for you.")]
    if cost.coins:
        lines.append(t("You still pay or win its coins."))
    if cost.rating:
        lines.append(t("Your rating can fall by it, and rises only if you made most of your moves."))
    if cost.forfeits:
        lines.append(t("⚠️ If you are not back when it ends, you take a lost match."))
    if cost.after_another:
        lines.append(t("If whoever left first stays away, it is theirs to lose instead."))
    elif cost.ends_match:
        lines.append(t("The match then ends, and your opponents win it."))
    elif cost.in_tournament:
        lines.append(t("In the tournament that is a forfeit, unless you entered with a partner who plays on."))
    return lines


def _name(t: Translator, scene: Scene, news: NoticeNews) -> str:
    if news.player is None:
        return t("An admin")
    if news.seat is None:
        return player_name(t, news.player)
    players = list(scene.players)
    players[news.seat] = news.player
    return Names(t, players, first_seats=scene.first_seats)(news.seat)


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


class Declined(Exception):
    """Raised by a front end, with HTML that tells the person why nothing was done."""


def refusal_text(t: Translator, error: Refusal | IllegalMove | typed.Unreadable, at_bot: str = "") -> str:
    """Say why something was not done. `at_bot` follows each command, as a group needs."""
    if isinstance(error, IllegalMove):
        return t(_FAULTS[error.fault])
    if isinstance(error, typed.Unreadable):
        return t(_UNREADABLE[error.why], n=typed.LONGEST_TEXT)
    commands = {name: f"/{name}{at_bot}" for name in ("new", "leave", "checkin", "defaults", "end")}
    return t(error.why.value, name=short_name(error.name), n=error.number, **commands)
