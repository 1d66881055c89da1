"""The private panel: the table, the hand and its keyboard."""
