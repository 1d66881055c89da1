"""What `steady` thinks each consideration is worth, in turns. The figures come from playing it against itself."""

# On a lead.
LEAD_HARM = 0.8
LEAD_CARD = 0.06
LEAD_SINGLE = 0.0
LEAD_HOLDS = 0.0
LEAD_BOMB = -0.5
LEAD_CAN_RETAKE = 0.25
LEAD_PARTNERS_KIND = 0.1
LEAD_RIVALS_KIND = -0.1
LEAD_RIVALS_PASSED = 0.1
LEAD_FEEDS_PARTNER = 1.2
LEAD_LETS_OUT = -1.0
LEAD_FINISH = 2.5

# An ordinary play over an opponent's.
ANSWER = 0.3
ANSWER_HARM = 0.2
ANSWER_HOLDS = 0.8
ANSWER_DANGER = 1.2
ANSWER_PARTNER_TO_COME = -0.1
ANSWER_BLOCKS = 1.5
ANSWER_FINISH = 2.0

# A bomb over an opponent's play.
BOMB = 0.3
BOMB_HARM = 0.3
BOMB_DANGER = 1.4
BOMB_TOP_PLAY = 0.5
BOMB_ON_BOMB = 0.0
BOMB_PARTNER_TO_COME = -0.3
BOMB_WEAK_HAND = -0.08
BOMB_SPARE = 0.1
BOMB_FINISH = 2.0

# An ordinary play over the partner's.
RAISE = -0.5
RAISE_HARM = 1.0
RAISE_TOP_PLAY = -0.5
RAISE_PARTNER_NEAR = -0.6
RAISE_FINISH = 1.5
