"""The steps from each database format to the next.

A file's number is the format that it belongs to, and several files may share one. They run in name order, in one
transaction. A file is SQL, or Python with `upgrade(db)`. It must work for good on the tables as they then were, so
it calls none of today's code. To have that run afterwards, it adds a row to `rebuilds`.
"""
