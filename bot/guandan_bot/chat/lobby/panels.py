"""A lobby's panel in its group, and when one that still waits for players is sent again below other tables' story."""

from dataclasses import dataclass

# So many posts fill a phone's screen.
BURIED_UNDER = 4
# A lobby that changed less than so many seconds ago may be under someone's finger.
FIRST_WAIT = 20
LOBBY = "lobby"


def lobby_panel(table_id: int) -> str:
    return f"{LOBBY}:{table_id}"


@dataclass
class _Lobby:
    since: float
    wait: float = FIRST_WAIT
    posts_below: int = 0


class BuriedLobbies:
    def __init__(self) -> None:
        self._lobbies: dict[int, _Lobby] = {}

    def changed(self, table_id: int, now: float) -> None:
        lobby = self._lobbies.setdefault(table_id, _Lobby(now))
        lobby.since = now
        lobby.wait = FIRST_WAIT

    def forget(self, table_id: int) -> None:
        self._lobbies.pop(table_id, None)

    def bury(self, table_id: int, posts: int, now: float) -> bool:
        """Count posts below a lobby, and say whether to send it again. Each wait is twice the last."""
        lobby = self._lobbies.setdefault(table_id, _Lobby(now))
        lobby.posts_below += posts
        if lobby.posts_below < BURIED_UNDER or now < lobby.since + lobby.wait:
            return False
        self._lobbies[table_id] = _Lobby(now, lobby.wait * 2)
        return True
