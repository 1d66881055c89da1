"""The graphical table: a Mini App, and the server behind it."""
