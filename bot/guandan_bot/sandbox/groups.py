"""Groups, supergroups and forums, and what their admins can do to the bot."""

from collections.abc import Sequence
from typing import Literal

import msgspec

from guandan_bot.sandbox.chats import Chat, Network, Person
from guandan_bot.sandbox.errors import Json, bad_request, forbidden
from guandan_bot.sandbox.messages import Message

Kind = Literal["group", "supergroup", "forum"]
SUPERGROUP_BASE = -1_000_000_000_000
LOST_RIGHTS = (
    "CHAT_RESTRICTED",
    "CHAT_SEND_PLAIN_FORBIDDEN",
    "CHAT_SEND_PHOTOS_FORBIDDEN",
    "CHANNEL_PRIVATE",
    "have no write access to the chat",
)

_FORBIDDEN_KINDS = {"CHAT_SEND_PLAIN_FORBIDDEN": "text message", "CHAT_SEND_PHOTOS_FORBIDDEN": "photo"}
_ADMIN_RIGHTS = {
    f"can_{right}": True
    for rights in (
        ("manage_chat", "delete_messages", "manage_video_chats", "restrict_members", "promote_members"),
        ("change_info", "invite_users", "post_stories", "edit_stories", "delete_stories", "send_welcome_messages"),
    )
    for right in rights
}
_ADMIN = {"status": "administrator", "can_be_edited": False, "is_anonymous": False} | _ADMIN_RIGHTS
_NO_RIGHTS = {
    f"can_{right}": False
    for rights in (
        ("send_messages", "send_audios", "send_documents", "send_photos", "send_videos", "send_video_notes"),
        ("send_voice_notes", "send_polls", "send_other_messages", "add_web_page_previews", "react_to_messages"),
        ("edit_tag", "change_info", "invite_users", "pin_messages", "manage_topics"),
    )
    for right in rights
}


class Group(Chat):
    """A group chat. Its first member is its owner, and acts wherever no one else is named."""

    def __init__(self, telegram: Network, chat_id: int, title: str, members: Sequence[Person], kind: Kind) -> None:
        identity = {"id": chat_id, "title": title, "type": "group" if kind == "group" else "supergroup"}
        super().__init__(telegram, identity | {"is_forum": True} if kind == "forum" else identity)
        self.title = title
        self.owner = telegram.users[members[0].id]
        self.members: dict[int, Person] = {user.id: user for user in members}
        self.admins = {self.owner.id}
        self.hides_members = False  # getChatMember on others then needs an admin bot
        self.bot_status: Json = {"status": "left"}
        self.deleted = False
        self._lost_rights = ""
        self._topics: dict[int, Message] = {}
        self._closed: set[int] = set()

    @property
    def has_bot(self) -> bool:
        return self.bot_status["status"] not in ("left", "kicked") and not self.deleted

    @property
    def bot_is_admin(self) -> bool:
        return bool(self.bot_status["status"] == "administrator")

    def join(self, user: Person) -> None:
        self.members[user.id] = user
        self._service(user, {"new_chat_members": [user.identity]})

    def leave(self, user: Person) -> None:
        del self.members[user.id]
        self.admins.discard(user.id)
        self._service(user, {"left_chat_member": user.identity})

    def promote(self, user: Person) -> None:
        self.admins.add(user.id)

    def demote(self, user: Person) -> None:
        self.admins.discard(user.id)

    def add_bot(self, by: Person | None = None) -> None:
        self._set_bot({"status": "member"}, by)
        self._service(by or self.owner, {"new_chat_members": [self.telegram.bot]})

    def promote_bot(self) -> None:
        """Make the bot an admin, who hears every message."""
        self._set_bot(_ADMIN)

    def kick_bot(self) -> None:
        self._set_bot({"status": "kicked", "until_date": 0})

    def let_bot_leave(self) -> None:
        old, self.bot_status = self.bot_status, {"status": "left"}
        self.report_bot_status(self.telegram.bot, old, self.bot_status)
        self.add(sender=self.telegram.bot, service={"left_chat_member": self.telegram.bot}, silent=True)

    def mute_bot(self, *, photos_only: bool = False) -> None:
        allowed = {"can_send_messages": photos_only, "can_send_documents": photos_only}
        self._set_bot({"status": "restricted", "is_member": True, "until_date": 0} | _NO_RIGHTS | allowed)

    def unmute_bot(self) -> None:
        self._set_bot({"status": "member"})

    def take_rights(self, error: str) -> None:
        """Refuse the bot with one of `LOST_RIGHTS`. No update tells it of the loss, or of `restore_rights`."""
        if error not in LOST_RIGHTS:
            raise ValueError(f"the error must be one of {LOST_RIGHTS}")
        self._lost_rights = error

    def restore_rights(self) -> None:
        self._lost_rights = ""

    def delete(self) -> None:
        self.deleted = True

    def open_topic(self, name: str) -> int:
        if not self.identity.get("is_forum"):
            raise ValueError("only a forum has topics")
        topic = self._last_id + 1
        created = {"forum_topic_created": {"name": name, "icon_color": 0x6FB9F0}}
        self._topics[topic] = self._service(self.owner, created, topic)
        return topic

    def close_topic(self, topic: int) -> None:
        self._closed.add(topic)
        self._service(self.owner, {"forum_topic_closed": {}}, topic)

    def reopen_topic(self, topic: int) -> None:
        self._closed.discard(topic)
        self._service(self.owner, {"forum_topic_reopened": {}}, topic)

    def delete_topic(self, topic: int) -> None:
        del self._topics[topic]
        for message in self.messages:
            if message.topic == topic:
                self.remove(message.id)

    def migrate(self, *, announce: bool = True, join_first: bool = True) -> None:
        """Become a supergroup, with a new id and no messages. Unannounced, the bot learns it from an error.

        The bot is also told that it joined the new id, before or after the announcement: no order is promised.
        """
        if self.identity["type"] != "group":
            raise ValueError("it is a supergroup already")
        old, new = self.id, SUPERGROUP_BASE + self.id
        supergroup = self.identity | {"id": new, "type": "supergroup"}
        if join_first:
            self._report_join(supergroup)
        if announce:
            self._service(self.owner, {"migrate_to_chat_id": new})
        self.id, self.identity = new, supergroup
        self.by_id.clear()
        self.telegram.chats[new] = self.telegram.chats.pop(old)
        self.telegram.migrated[old] = new
        if announce:
            self._service(self.owner, {"migrate_from_chat_id": old})
        if not join_first:
            self._report_join(supergroup)

    def topic_root(self, topic: int) -> Message:
        """Return the message that opened a topic, to which all of its messages reply."""
        return msgspec.structs.replace(self._topics[topic], reply_to=None)

    def hears(self, text: str, reply_to: Message | None) -> bool:
        """Say whether, in privacy mode, a message about to be posted will reach the bot."""
        if not self.has_bot:
            return False
        if self.bot_is_admin or (reply_to and reply_to.from_bot):
            return True
        if not text.startswith("/"):
            return False
        _, addressed, name = text.split()[0].partition("@")
        if addressed:
            return name.lower() == self.telegram.username.lower()
        latest = next(reversed(self.by_id.values()), None)
        return latest is not None and latest.from_bot

    def member(self, user_id: int) -> Json:
        if user_id == self.telegram.bot["id"]:
            return self.bot_status | {"user": self.telegram.bot}
        if self.hides_members and not self.bot_is_admin:
            raise bad_request("CHAT_ADMIN_REQUIRED")
        if user_id not in self.telegram.users:
            raise bad_request("member not found")
        return self._status(user_id)

    def administrators(self) -> list[Json]:
        return [self._status(user_id) for user_id in self.members if user_id in self.admins]

    def _status(self, user_id: int) -> Json:
        user: Json = {"user": self.telegram.users[user_id].identity}
        if user_id not in self.members:
            return user | {"status": "left"}
        if user_id == self.owner.id:
            return user | {"status": "creator", "is_anonymous": False}
        return user | (_ADMIN if user_id in self.admins else {"status": "member"})

    def check_access(self) -> None:
        if self.deleted:
            raise forbidden("the group chat was deleted")
        if self.bot_status["status"] == "kicked":
            raise forbidden(f"bot was kicked from the {self.identity['type']} chat")
        if self.bot_status["status"] == "left":
            raise bad_request("chat not found")
        if self._lost_rights == "CHANNEL_PRIVATE":
            raise bad_request(self._lost_rights)

    def check_writing(self) -> None:
        if self._lost_rights and self._lost_rights not in _FORBIDDEN_KINDS:
            raise bad_request(self._lost_rights)

    def check_posting(self, kind: str, topic: int | None) -> None:
        self.check_writing()
        if _FORBIDDEN_KINDS.get(self._lost_rights) == kind:
            raise bad_request(self._lost_rights)
        if not self.bot_status.get("can_send_messages" if kind == "text message" else f"can_send_{kind}s", True):
            raise bad_request(f"not enough rights to send {kind}s to the chat")
        if topic is not None and topic not in self._topics:
            raise bad_request("message thread not found")
        if topic in self._closed and not self.bot_is_admin:
            raise bad_request("TOPIC_CLOSED")

    def _set_bot(self, status: Json, by: Person | None = None) -> None:
        old, self.bot_status = self.bot_status, status
        self.report_bot_status((by or self.owner).identity, old, status)

    def _report_join(self, supergroup: Json) -> None:
        if self.has_bot:
            self.report_bot_status(self.owner.identity, {"status": "left"}, self.bot_status, supergroup)

    def _service(self, by: Person, service: Json, topic: int | None = None) -> Message:
        message = self.add(sender=by.identity, service=service, topic=topic, silent=True)
        if self.has_bot:
            self.telegram.updates.push("message", message.to_json())
        return message
