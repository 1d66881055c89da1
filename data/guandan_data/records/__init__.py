"""What outlasts a match: results, statistics, ratings, boards and coins."""

from guandan_data.records.derived import rekey

__all__ = ["rekey"]
