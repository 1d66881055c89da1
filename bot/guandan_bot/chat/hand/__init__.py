"""The private panel: a player's hand and its keyboard."""
