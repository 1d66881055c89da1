"""The posts that tell of tricks, results and who came or went."""
