"""The rate limiter and the caches, in simulated time."""

import asyncio

from guandan_bot.runtime import EvictingCache, ExpiringSet, RateLimiter
from guandan_bot.sandbox import virtual_time


def test_each_key_gets_a_burst_and_then_a_steady_rate():
    async def main():
        await asyncio.sleep(1234.567)
        limiter = RateLimiter(200, 0.05)
        assert sum(limiter.allow("a") for _ in range(300)) == 200
        assert (limiter.wait("a"), limiter.wait("a", cost=20), limiter.wait("b")) == (0.05, 1, 0)
        await asyncio.sleep(1)
        assert [limiter.allow("a", cost) for cost in (21, 20, 1)] == [False, True, False]
        await asyncio.sleep(3600)
        assert sum(limiter.allow("a") for _ in range(300)) == 200

    virtual_time.run(main())


def test_a_member_expires_however_often_it_is_offered_again():
    async def main():
        seen, added = ExpiringSet(60), []
        for _ in range(4):
            added.append(seen.add_if_new("a"))
            await asyncio.sleep(25)
        return added

    assert virtual_time.run(main()) == [True, False, False, True]


def test_only_a_key_that_makes_room_is_reported():
    cache = EvictingCache(2, (evicted := []).append)
    cache.update(a=1, b=2)
    assert cache["a"] == 1
    cache["c"] = 3
    cache.pop("a")
    assert (evicted, list(cache)) == (["b"], ["c"])
