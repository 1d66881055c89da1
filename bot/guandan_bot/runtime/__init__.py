"""Background tasks, the clock, caches and rate limits, which every layer uses."""
