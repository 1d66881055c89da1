"""What each consideration is worth to `steady`, in turns. The figures were tuned by playing it against itself."""

# On a lead.
LEAD_HARM = 0.61
LEAD_CARD = 0.03
LEAD_SINGLE = -0.3
LEAD_HOLDS = 0.25
LEAD_BOMB = -1.0
LEAD_CAN_RETAKE = 0.21
LEAD_PARTNERS_KIND = 0.05
LEAD_RIVALS_KIND = -0.28
LEAD_WON_KIND = 0.36
LEAD_FEEDS_PARTNER = 1.0
LEAD_LETS_OUT = -0.89
LEAD_FINISH = 4.17

# An ordinary play over an opponent's.
ANSWER = 0.9
ANSWER_HARM = 0.61
ANSWER_HOLDS = 0.4
ANSWER_DANGER = 0.79
ANSWER_PARTNER_TO_COME = 0.11
ANSWER_BLOCKS = 1.7
ANSWER_FINISH = 1.59

# A bomb over an opponent's play.
BOMB = -0.35
BOMB_HARM = 0.15
BOMB_DANGER = 2.6
BOMB_TOP_PLAY = 0.66
BOMB_ON_BOMB = 0.53
BOMB_PARTNER_TO_COME = -0.57
BOMB_WEAK_HAND = -0.17
BOMB_SPARE = 0.24
BOMB_FINISH = 1.82

# An ordinary play over the partner's.
RAISE = -0.25
RAISE_HARM = 0.76
RAISE_PARTNER_NEAR = -0.94
RAISE_FINISH = 2.13
