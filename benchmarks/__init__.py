"""Measurements of speed and strength; each prints one JSON object on its last line."""
