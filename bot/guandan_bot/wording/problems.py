"""Why a tournament refused something, in words."""

from guandan_bot.locales import N_, Translator
from guandan_bot.tournaments.problems import Problem, TournamentRefusal
from guandan_bot.wording.markup import short_name

_PROBLEMS = {
    Problem.OVER: N_("That tournament has ended. {tournament} opens another."),
    Problem.STALE: N_("That button is out of date, so nothing changed."),
    Problem.ALREADY_OPEN: N_("This group already has a tournament. {tournament} shows it."),
    Problem.ORGANISER_ONLY: N_("Only the organiser or a group admin can do that."),
    Problem.MEMBERS_ONLY: N_(
        "That tournament is for its group's members. If you are one, tap Enter or send /standings in the group."
    ),
    Problem.STARTED: N_("The tournament has already started."),
    Problem.NOT_STARTED: N_("The tournament has not started yet."),
    Problem.FULL: N_("The tournament is full, with {n} people."),
    Problem.NOT_ENTERED: N_("You are not entered in this tournament."),
    Problem.REMOVED: N_("The organiser has taken you out of this tournament."),
    Problem.NO_PARTNERS: N_("In an individual event everyone enters alone, and has a new partner each round."),
    Problem.HAS_PARTNER: N_("You are already {name}'s partner."),
    Problem.PARTNER_TAKEN: N_("That person has found a partner, asked someone else or withdrawn."),
    Problem.OWN_LINK: N_("That is your own link. Send it to the person you want as your partner."),
    Problem.ASKED_TOO_OFTEN: N_("You can ask {n} times in a tournament. Others can still ask you, or use your link."),
    Problem.TOO_FEW: N_(
        "A tournament needs four people, or at least one with computers filling the field. The organiser can add them."
    ),
    Problem.TOO_FEW_FOR_DUPLICATE: N_("Duplicate needs two tables, so eight players."),
    Problem.TOO_MANY_FOR_ROUND_ROBIN: N_("A round robin of so many would take over {n} rounds. Choose Swiss."),
    Problem.NO_ROOM: N_("The bot has no room for this many tables right now. Try again in a few minutes."),
    Problem.TIME_MISSED: N_("The bot was not running at the set time."),
    Problem.ROUNDS_FOLLOW_FIELD: N_("In a round robin or a knockout, the number of entries sets the rounds."),
    Problem.DUPLICATE_KNOCKOUT: N_("A knockout cannot be duplicate, as its final has only one table."),
    Problem.COMPUTERS_BARRED: N_("Computers cannot fill a tournament that is for people only."),
    Problem.UNFIT_RULES: N_(
        "A tournament scores the climb from 2 to A, so it takes no goal level, fixed level, changing partners "
        "or “no draws”. A knockout has no draws, and an individual event changes partners."
    ),
    Problem.TABLE_CLOSED: N_("That table has closed. {tournament} shows where you stand."),
    Problem.NOT_TIMED: N_("This tournament's rounds are not timed."),
    Problem.ENOUGH_TIME: N_("A round can gain {n} minutes at most."),
    Problem.NO_ROUND: N_("No round is in play."),
    Problem.ROUND_PASSED: N_("Another round has begun since that button, so nothing changed."),
    Problem.NEEDS_WINNER: N_("A knockout match needs a winner."),
    Problem.PLAYED_THIS_ROUND: N_("{name} may have seen another hand of this round, and can stand in once it is over."),
}


def problem_text(t: Translator, refusal: TournamentRefusal, at_bot: str = "") -> str:
    """`at_bot` follows each command, as a group needs."""
    name = short_name(refusal.name)
    return t(_PROBLEMS[refusal.problem], name=name, n=refusal.number, tournament=f"/tournament{at_bot}")
