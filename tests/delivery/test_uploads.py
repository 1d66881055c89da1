"""A result's picture goes to five chats, and is uploaded once."""

import pytest

from guandan_bot.sandbox.errors import bad_request, too_many_requests
from tests.harness import simulated


async def pictures_of_a_result(club):
    await club.start("/new 1")
    await club.play_out()
    await club.settle(10)
    chats = [club.group, *(user.chat for user in club.users[:4])]
    return [next(message.file for message in reversed(chat.messages) if message.file) for chat in chats]


@simulated
async def test_a_result_is_uploaded_once(club):
    assert len({file.id for file in await pictures_of_a_result(club)}) == 1


@pytest.mark.parametrize(
    "refused", ["the first upload", "wrong file identifier/HTTP URL specified", "invalid remote file identifier"]
)
@simulated
async def test_everyone_has_the_picture_although_telegram_refuses(club, refused):
    failures = []

    def fault(request):
        if request.method != "sendPhoto":
            return None
        if refused != "the first upload" and isinstance(request.parameters["photo"], str):
            failures.append(bad_request(refused))
        elif refused == "the first upload" and not failures:
            failures.append(too_many_requests(3))
        else:
            return None
        return failures[-1]

    club.telegram.fault = fault
    assert len({file.content for file in await pictures_of_a_result(club)}) == 1
    assert failures
