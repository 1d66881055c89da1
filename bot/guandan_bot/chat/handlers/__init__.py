"""Each handler turns an update into a request to a table, or a query."""
