"""Why a tournament says no."""

from enum import Enum, unique

from guandan_bot.locales import N_


@unique
class Cause(Enum):
    """Each cause, with its message. `wording.tournaments` translates it and fills it in."""

    OVER = N_("That tournament has ended. {tournament} opens another.")
    STALE = N_("That button is out of date, so nothing changed.")
    ALREADY_OPEN = N_("This group already has a tournament. {tournament} shows it.")
    ORGANISER_ONLY = N_("Only the organiser or a group admin can do that.")
    SEASON_OVER = N_("That season has ended, so its table stays as it is.")
    SEASON_UNDER_WAY = N_("This group already has a season.")
    SEASON_MEMBERS_ONLY = N_("That season is for its group's members. If you are one, send /season in the group.")
    SEASON_NAME_MISSING = N_("A season needs a name.")
    WEEKLY_IS_THE_SEASONS = N_("During a season, only its organiser or an admin can set up the weekly tournament.")
    SEASON_NAME_TOO_LONG = N_("A season's name has up to {n} characters.")
    NO_SUCH_BEST = N_("A season counts each person's best 1 to {n} events, or all of them.")
    MEMBERS_ONLY = N_(
        "That tournament is for its group's members. If you are one, tap Enter or send /standings in the group."
    )
    STARTED = N_("The tournament has already started.")
    NOT_STARTED = N_("The tournament has not started yet.")
    FULL = N_("The tournament is full, with {n} people.")
    NOT_ENTERED = N_("You are not entered in this tournament.")
    ALREADY_ENTERED = N_("You are already entered.")
    ALREADY_RESERVE = N_("You are a reserve. If the organiser gives you a place, your table will come here.")
    REMOVED = N_("The organiser has taken you out of this tournament.")
    NO_PARTNERS = N_("In an individual event everyone enters alone, and has a new partner each round.")
    HAS_PARTNER = N_("You are already {name}'s partner.")
    PARTNER_TAKEN = N_("That person has found a partner, asked someone else or withdrawn.")
    OWN_LINK = N_("That is your own link. Send it to the person you want as your partner.")
    ASKED_TOO_OFTEN = N_("You can ask {n} times in a tournament. Others can still ask you, or use your link.")
    TOO_FEW = N_(
        "A tournament needs four people, or at least one with computers filling the field. The organiser can add them."
    )
    TOO_FEW_FOR_DUPLICATE = N_("Duplicate needs two tables, so eight players.")
    TOO_MANY_FOR_ROUND_ROBIN = N_("A round robin of so many would take over {n} rounds. Choose Swiss.")
    NO_ROOM = N_("The bot has no room for this many tables right now. Try again in a few minutes.")
    TIME_MISSED = N_("The bot was not running at the set time.")
    ROUNDS_FOLLOW_FIELD = N_("In a round robin or a knockout, the number of entries sets the rounds.")
    DUPLICATE_KNOCKOUT = N_("A knockout cannot be duplicate, as its final has only one table.")
    COMPUTERS_BARRED = N_("Computers cannot fill a tournament that is for people only.")
    DUPLICATE_NEEDS_LENGTH = N_("A duplicate round needs a number of deals or minutes, as each deal's level is drawn.")
    NO_SUCH_SIZE = N_("A tournament is for 4 to {n} people, and for an even number unless it is individual.")
    SIZE_UNDER_ENTRIES = N_("{n} people have already entered. Choose a larger size, or remove some first.")
    FILL_OVER_SIZE = N_("Computers cannot fill the field past its size, which is {n} players.")
    NAME_TOO_LONG = N_("A name has {n} characters at most.")
    START_OUT_OF_REACH = N_("That time has passed, or is over {n} days ahead. Choose another.")
    ZONE_CHOSEN = N_("This group's time zone has already been chosen. An admin can change it with /timezone.")
    NO_COMPUTERS_IN_PERSON = N_("Computers cannot play with real cards.")
    NO_DUPLICATE_IN_PERSON = N_("An event with real cards cannot be duplicate, as the bot does not deal.")
    HAS_NO_TURN_CLOCK = N_("With real cards, the bot times only the round.")
    IN_PERSON_ONLY = N_("That is for an event with real cards, and this one is online.")
    HAS_GUESTS = N_("Guests such as {name} cannot play online. Remove them first.")
    ALREADY_WAITING = N_("You are on the waiting list.")
    ENTERED_TWICE = N_("{name} is already entered.")
    NO_LAST_PARTNER = N_("You have no partner from last time who is still free. Tap Enter to enter alone.")
    NOBODY_TO_BRING_BACK = N_("Nobody from last time is left to bring back.")
    LIST_REPLACED = N_("That list has been added already, or a newer one has taken its place.")
    CHECK_IN_CLOSED = N_("Check-in opens an hour before the start.")
    ALREADY_CHECKED_IN = N_("You have checked in.")
    SOME_ABSENT = N_("Not everyone has checked in. Choose whether they play.")
    TOO_FEW_PRESENT = N_("An event with real cards needs four people.")
    NOT_YOUR_TABLE = N_("Only a player of that table can report its result.")
    HAS_RESULT = N_("Table {n} has its result. The organiser can correct it.")
    REPORTED_TOO_OFTEN = N_("Your side has changed its report {n} times. Please speak to the organiser.")
    NO_SUCH_TABLE = N_("There is no such table. This round has {n}.")
    NO_REPORTS = N_("No report is waiting for a yes.")
    DRAW_CHANGED = N_("The tables have changed since that button, so nothing was swapped.")
    SCHEDULE_IS_FIXED = N_("In a round robin or a knockout, entries can be swapped only in the first round.")
    NO_SUCH_GUEST = N_("That guest has been linked to an account, or removed.")
    CLAIM_WAITS = N_("You have said that you are {name}. That waits for the organiser's yes.")
    OWN_CLAIM_WAITS = N_(
        "{name} has results, so another player or admin must agree that it is you. The group is asked."
    )
    CLAIMED_TOO_OFTEN = N_("You can ask {n} times in a tournament. Please speak to the organiser.")
    BOTH_PLAYED = N_("{name} and that account each had a place in the same event, so they cannot be one person.")
    NOT_THEIR_ORGANISER = N_("{name} has played in other organisers' events, so that is for them or a group admin.")
    TABLE_CLOSED = N_("That table has closed. {tournament} shows where you stand.")
    PAUSED = N_("⏸ The organiser has paused the tournament.")
    NOT_PAUSED = N_("The tournament is not paused.")
    NOT_TIMED = N_("This tournament's rounds are not timed.")
    ENOUGH_TIME = N_("A round can gain {n} minutes at most.")
    NO_ROUND = N_("No round is in play.")
    ROUND_PASSED = N_("Another round has begun since that button, so nothing changed.")
    NEEDS_WINNER = N_("A knockout match needs a winner.")
    PLAYED_THIS_ROUND = N_("{name} may have seen another hand of this round, and can stand in once it is over.")
    HAS_OWN_PLACE = N_("{name} has an entry of their own, and can stand in only at a match that is under way.")
    KNOCKED_OUT = N_("That entry is out of the knockout.")
    FIELD_IS_FIXED = N_("No entry can join a round robin or a knockout once it has begun.")
    NO_ROUND_LEFT = N_("No round is left for a new entry to play.")
    NEVER_CAME = N_("One side of that table never came, so it forfeits unless you excuse it.")
    OTHERS_ANSWER = N_("That is for a player in this event, or an admin, who is not on the asker's side.")

    # A list or its file cannot be read at all.
    LIST_TOO_MANY_PEOPLE = N_("That list has over {n} people. Send only those who play in this event.")
    LIST_TOO_MANY_ROWS = N_("That list has over {n} lines. Send only the entries.")
    LIST_TOO_MANY_COLUMNS = N_("That list has over {n} columns. Copy the names to a new sheet, and send that.")
    LIST_TOO_MANY_CELLS = N_("That list has over {n} filled cells. Send only the names, teams and clubs.")
    LIST_FILE_TOO_LARGE = N_("That file is over {n} MB. Copy the names to a new workbook, or paste them here.")
    LIST_WORKBOOK_TOO_LARGE = N_(
        "That workbook holds too much, or has a cell far from the rest. Copy the names to a new one, or paste them."
    )
    LIST_IS_PICTURE = N_("I cannot read names from a picture. Paste them as text, or send a workbook or CSV file.")
    LIST_IS_PDF = N_("I cannot read a PDF. Paste the names as text, or send a workbook or CSV file.")
    LIST_IS_DOCUMENT = N_("I cannot read a Word document. Paste the names as text, or send a workbook or CSV file.")
    LIST_HAS_PASSWORD = N_("That workbook has a password. Save a copy without one, or paste the names as text.")
    LIST_FILE_UNREADABLE = N_(
        "That file is damaged, or is not a workbook or CSV file. Save it again as .xlsx, or paste the names as text."
    )


class TournamentRefusal(Exception):
    """A request was refused, and nothing changed. `name` and `number` fill in the message."""

    def __init__(self, cause: Cause, name: str = "", number: int = 0) -> None:
        super().__init__(cause)
        self.cause, self.name, self.number = cause, name, number


def require(condition: object, cause: Cause, name: str = "", number: int = 0) -> None:
    """Refuse for this cause unless the condition holds."""
    if not condition:
        raise TournamentRefusal(cause, name, number)
