"""The graphical table under load, and on a slow phone."""
