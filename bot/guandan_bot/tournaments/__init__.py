"""A club's event: entries, pairing, rounds and standings. It opens ordinary tables, and knows no chat."""
