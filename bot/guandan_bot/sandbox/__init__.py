"""A strict local Bot API server, the people who use it, and a chat page. It knows nothing of the game."""

from guandan_bot.sandbox.chats import Change, Chat
from guandan_bot.sandbox.core import Request, Telegram
from guandan_bot.sandbox.errors import (
    HARSH_LIMITS,
    NO_LIMITS,
    ApiError,
    Limits,
    Timeout,
    bad_gateway,
    too_many_requests,
)
from guandan_bot.sandbox.groups import LOST_RIGHTS, Group
from guandan_bot.sandbox.messages import Answer, Button, Message, Tap
from guandan_bot.sandbox.mini_apps import Launch
from guandan_bot.sandbox.parameters import Upload
from guandan_bot.sandbox.server import InProcessRequest, Sandbox, serve
from guandan_bot.sandbox.users import User

__all__ = [
    "HARSH_LIMITS",
    "LOST_RIGHTS",
    "NO_LIMITS",
    "Answer",
    "ApiError",
    "Button",
    "Change",
    "Chat",
    "Group",
    "InProcessRequest",
    "Launch",
    "Limits",
    "Message",
    "Request",
    "Sandbox",
    "Tap",
    "Telegram",
    "Timeout",
    "Upload",
    "User",
    "bad_gateway",
    "serve",
    "too_many_requests",
]
