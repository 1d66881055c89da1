"""托管, pauses, leaving, and the votes to end or adjourn a match."""
