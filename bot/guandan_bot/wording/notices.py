"""Who came, went, paused or was refused, in words."""

from guandan_bot.locales import N_, Translator
from guandan_bot.tables.posts import Notice, NoticeNews, Scene
from guandan_bot.wording.markup import short_name
from guandan_bot.wording.names import Names, player_name

_NOTICES = {
    Notice.JOINED: N_("👋 {name} takes over from a computer."),
    Notice.RETURNED: N_("👋 {name} is back in their seat."),
    Notice.LEFT: N_("🚪 {name} left, and the computer plays that seat."),
    Notice.AWAY: N_("💤 The computer is playing for {name}."),
    Notice.BACK: N_("🙋 {name} is back, and playing again."),
    Notice.PAUSED: N_("⏸ {name} paused the table."),
    Notice.IDLE: N_("⏸ Everyone is away, so the table is paused."),
    Notice.RESUMED: N_("▶ {name} resumed the table."),
    Notice.PAUSE_RAN_OUT: N_("▶ The pause has run out, and play goes on."),
    Notice.PLAYS_ON: N_("▶ The vote to end is called off."),
    Notice.TIME_UP: N_("⏰ Time is up. This deal is played to its end."),
    Notice.EXPIRED: N_("⌛ Nobody came back to this table."),
    Notice.STAKE_DROPPED: N_("🪙 {name} no longer has the {n} coins that a seat needs, so play goes on with no stake."),
    Notice.ASKS_TO_JOIN: N_("🚪 {name} asks for a free seat. The host decides."),
    Notice.ADMITTED: N_("The host has admitted you to this table in {group}."),
    Notice.DECLINED: N_("The host has not admitted you to this table in {group}."),
    Notice.LATE: N_(
        "You are finishing a deal that you did not begin, so it does not count for you. The next one will."
    ),
    Notice.STAKE_AHEAD: N_(
        "🪙 This table plays for a stake of {n}, from the deal that is about to begin. /leave gets you out."
    ),
    Notice.REMOVED: N_("You have been removed from this table in {group}."),
    Notice.SUSPENDED: N_("Your game against the computers is put aside. /start brings it back."),
    Notice.SLOW: N_("⏱ You have used up your time for this deal, so until it ends each of your turns is {n} seconds."),
    Notice.LOBBY_CLOSED: N_("Your table was closed before it started."),
    Notice.LOBBY_EXPIRED: N_("⌛ Nobody started your table for half an hour, so it has closed."),
    Notice.END_ASKED: N_("🏳 {name} would like to end after this deal."),
    Notice.LAST_DEAL: N_("This deal is the last."),
    Notice.END_NOW_ASKED: N_("🏳 {name} would end now, scoring nothing."),
}


def notice_text(t: Translator, scene: Scene, news: NoticeNews) -> str:
    text = t(_NOTICES[news.notice], name=_name(t, scene, news), n=news.number, group=short_name(scene.title, 30))
    if news.notice is Notice.PAUSED and news.number:
        text += "\n" + t("It goes on by itself within {n} min, unless all the others agree to wait.", n=news.number)
    elif news.notice is Notice.LATE and news.number:
        text += "\n" + t("From then on you play for a stake of 🪙{n}.", n=news.number)
    return text


def _name(t: Translator, scene: Scene, news: NoticeNews) -> str:
    if news.player is None:
        return t("An admin")
    if news.seat is None:
        return player_name(t, news.player)
    players = list(scene.players)
    players[news.seat] = news.player
    return Names(t, players, first_seats=scene.first_seats)(news.seat)
