"""What outlasts a match: results, statistics, ratings, boards and coins."""
