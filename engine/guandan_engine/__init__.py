"""The game of Guandan: no I/O, clock, global randomness or Telegram.

Start with `deal.decide`, whose example plays a move. Here and in the bot, a citation such as `N31` names an article
of China's 2022 national competition rules, which the `standard` preset follows.
"""
