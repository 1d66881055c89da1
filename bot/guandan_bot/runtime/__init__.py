"""Background tasks and the clock, which every layer uses."""
