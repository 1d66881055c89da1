"""Pure functions from a view and a language to text, a keyboard and a picture."""
