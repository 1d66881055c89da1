"""An organiser's action or a claim that waits for a yes, in words."""

from guandan_bot.locales import Translator
from guandan_bot.tournaments import answers, claims, draws, organiser, reserves
from guandan_bot.tournaments.model import Claim, Member, Tournament
from guandan_bot.tournaments.problems import TournamentRefusal
from guandan_bot.wording.names import player_name
from guandan_bot.wording.tournaments import entry_name, member_name, problem_text, seated_name


def held_text(t: Translator, tournament: Tournament) -> str:
    """Say who asks for what, or return nothing if no action waits."""
    name = player_name(t, tournament.held.by) if tournament.held else ""
    match answers.held_action(tournament):
        case organiser.WithdrawEntry(number):
            entry = entry_name(t, tournament, number)
            return t("⚖️ {name} is playing, and asks to withdraw {entry}.", name=name, entry=entry)
        case reserves.Substitute(number, place, user):
            old = seated_name(t, tournament.member_at((number, place)))
            new = member_name(t, Member(tournament.find(user)))
            return t("⚖️ {name} is playing, and asks to replace {old} with {new}.", name=name, old=old, new=new)
        case draws.Swap(_, first, second):
            entry, other = (entry_name(t, tournament, number) for number in (first, second))
            return t("⚖️ {name} is playing, and asks to swap {entry} with {other}.", name=name, entry=entry, other=other)
        case organiser.FinishEarly():
            return t("⚖️ {name} is playing, and asks to finish now. A round in play would not count.", name=name)
    return ""


def claim_waits_text(t: Translator, claim: Claim) -> str:
    """Tell a claimant whose yes they wait for."""
    return problem_text(t, TournamentRefusal(claims.waiting_cause(claim), claim.guest.name))


def held_lines(t: Translator, tournament: Tournament) -> list[str]:
    return ["", text] if (text := held_text(t, tournament)) else []
