"""A word after /tournament that asks for one of its buttons, and is no plan."""

import re
from enum import Enum, auto

from guandan_engine.text import fold


class Action(Enum):
    ENTRY = auto()
    PAUSE = auto()
    RESUME = auto()
    END = auto()
    MENU = auto()


_WORDS = {
    Action.ENTRY: "报名 参加 退赛 退出 enter join withdraw leave",
    Action.PAUSE: "暂停 pause",
    Action.RESUME: "继续 恢复 resume continue",
    Action.END: "取消 结束 停止 解散 提前结束 cancel end stop finish calloff",
    Action.MENU: "开始 开赛 设置 设定 管理 start begin menu settings",
}
_ACTIONS = {word: action for action, words in _WORDS.items() for word in words.split()}
_PADDING = re.compile(r"[\s.。!]|比赛")


def action_in(text: str) -> Action | None:
    return _ACTIONS.get(_PADDING.sub("", fold(text)))
