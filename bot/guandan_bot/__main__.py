"""`python -m guandan_bot` is `guandan`."""

import sys

from guandan_bot.cli import main

sys.exit(main())
