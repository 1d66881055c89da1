"""The five promises, put to the test: the real bot in simulated time, among unruly people and every kind of fault."""
