"""The private panel: the table, the hand and the picker."""
