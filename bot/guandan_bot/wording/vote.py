"""A vote in words: what is asked and by whom, the tally, and what it takes."""

from guandan_bot.locales import N_, Translator
from guandan_bot.tables.conduct import ending, votes
from guandan_bot.tables.conduct.pause import ADJOURNED_DAYS
from guandan_bot.tables.model import Motion, Table
from guandan_bot.wording.names import TEAMS, Names, player_name

_ASKS = {
    Motion.END: N_("🏳 {name} asks to end after this deal"),
    Motion.VOID: N_("🏳 {name} asks to end now"),
    Motion.ADJOURN: N_("📌 {name} asks to adjourn"),
    Motion.RESIGN: N_("🏳 {name} asks their partner to resign"),
}
_CARRIED = {
    Motion.END: N_("🏁 This deal is the last"),
    Motion.VOID: N_("🏁 This deal is the last"),
    Motion.ADJOURN: N_("📌 The match is adjourned after this deal"),
    Motion.RESIGN: N_("🏳 {team} resigns after this deal"),
}
_TALLIES = {
    Motion.END: N_("For ending: {names}"),
    Motion.VOID: N_("For ending now: {names}"),
    Motion.ADJOURN: N_("For adjourning: {names}"),
    Motion.RESIGN: N_("For resigning: {names}"),
    Motion.PLAY_ON: N_("For playing on: {names}"),
}


def lines(t: Translator, table: Table) -> list[str]:
    """Return an open vote's headline, and then its tally and what it takes."""
    names, vote, voters = Names(t, table.players, first_seats=table.first_seats), table.votes, votes.voters_of(table)
    cast = {motion: [voters[u] for u, m in vote.ballots.items() if m is motion] for motion in vote.ballots.values()}
    asked = [motion for motion in cast if motion not in (Motion.PLAY_ON, vote.carried)]
    said = [t(_CARRIED[vote.carried], team=t(TEAMS[vote.resigned_team or 0]))] if vote.carried else []
    said += [_ask(t, table, motion, names(cast[motion][0])) for motion in asked]
    if vote.admin:
        said.append(t("{name} decided this, as an admin.", name=player_name(t, vote.admin)))
    said += [t(_TALLIES[motion], names=t(", ").join(map(names.marked, seats))) for motion, seats in cast.items()]
    said += dict.fromkeys(line for motion in asked for line in explanation(t, table, motion))
    if vote.carried is Motion.END and ending.awaits_decider(table) and not (table.match and table.match.deciding):
        said.append(t("If the match is then level, a deciding deal follows."))
    if vote.carried and not asked and len(table.people_seats) > 1:
        said.append(t("It takes both teams to undo this."))
    return said


def explanation(t: Translator, table: Table, motion: Motion) -> list[str]:
    """Return what a motion does, and whose votes it takes."""
    if not table.match:
        return [t("It takes the host, an admin or a majority.")] if len(table.seated) > 1 else []
    if motion is Motion.RESIGN:
        return [t("If both partners resign, the other team wins once no deal is in play.")]
    effect = {
        Motion.END: t("The match is judged by the score as it then stands."),
        Motion.VOID: t("End now voids this deal, and the match has no winner."),
        Motion.ADJOURN: t("The match is kept for {n} days, and goes on when all are back.", n=ADJOURNED_DAYS),
    }[motion]
    if len(people := table.people_seats) == 1:
        return [effect]
    has_rivals = len({seat % 2 for seat in people}) > 1
    return [effect, t("It takes one player of each team.") if has_rivals else t("It takes both partners.")]


def _ask(t: Translator, table: Table, motion: Motion, name: str) -> str:
    if not table.match:
        return t("🏳 {name} asks to close this table", name=name)
    if motion is Motion.END and not table.in_play:
        return t("🏳 {name} asks to end the match", name=name)
    return t(_ASKS[motion], name=name)
