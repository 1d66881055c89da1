"""What the operator reads in the terminal, line by line as it happens."""

RUNNING = (
    "The bot is running with this token, and the check needs its taps. "
    "Stop it for a few minutes (tables are saved), or check with a second bot's token."
)
WEBHOOK = (
    "This token has a webhook, which gets every tap and is left as it is. "
    "Make a second bot with @BotFather, and run the check with its TELEGRAM_BOT_TOKEN."
)


class CannotGoOn(Exception):
    def __init__(self, subject: str, advice: str) -> None:
        super().__init__(subject, advice)
        self.subject = subject
        self.advice = advice


class CheckReport:
    def __init__(self) -> None:
        self.failures = 0

    def ok(self, subject: str, found: str) -> None:
        print(f"ok   {subject}: {found}", flush=True)

    def fail(self, subject: str, found: str) -> None:
        self.failures += 1
        print(f"FAIL {subject}: {found}", flush=True)

    def judge(self, subject: str, differences: list[str], otherwise: str = "as assumed") -> None:
        if differences:
            self.fail(subject, "; ".join(dict.fromkeys(differences)))
        else:
            self.ok(subject, otherwise)

    def tell(self, line: str) -> None:
        print(f"     {line}", flush=True)

    def sum_up(self) -> None:
        if self.failures:
            print(f"Checks that differed from what the bot assumes: {self.failures}.", flush=True)
        else:
            print("Telegram answered everything as the bot assumes.", flush=True)
