"""A word after /tournament that asks for one of its buttons, and is no plan."""

import re
import unicodedata
from enum import Enum, auto


class Action(Enum):
    ENTRY = auto()
    PAUSE = auto()
    RESUME = auto()
    END = auto()
    MENU = auto()


_WORDS = {
    Action.ENTRY: "报名 報名 参加 參加 退赛 退賽 退出 enter join withdraw leave",
    Action.PAUSE: "暂停 暫停 pause",
    Action.RESUME: "继续 繼續 恢复 恢復 resume continue",
    Action.END: "取消 结束 結束 停止 解散 提前结束 提前結束 cancel end stop finish calloff",
    Action.MENU: "开始 開始 开赛 開賽 设置 設置 設定 管理 start begin menu settings",
}
_ACTIONS = {word: action for action, words in _WORDS.items() for word in words.split()}
_PADDING = re.compile(r"[\s.。!]|比[赛賽]")


def action_in(text: str) -> Action | None:
    return _ACTIONS.get(_PADDING.sub("", unicodedata.normalize("NFKC", text).lower()))
