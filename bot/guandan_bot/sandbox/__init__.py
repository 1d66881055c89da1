"""A strict local Bot API server, the people who use it, and a chat page. It knows nothing of the game."""

from .chats import Change, Chat
from .core import Request, Telegram
from .errors import ApiError, Timeout, bad_gateway, too_many_requests
from .groups import LOST_RIGHTS, Group
from .in_process import InProcessRequest
from .limits import HARSH_LIMITS, NO_LIMITS, Limits
from .messages import Button, Message
from .mini_apps import Launch
from .parameters import Upload
from .server import Sandbox, serve
from .taps import Answer, Tap
from .users import User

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
