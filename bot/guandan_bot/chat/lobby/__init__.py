"""Opening a table, taking a seat and choosing options."""
