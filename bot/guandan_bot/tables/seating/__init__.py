"""Who sits where: opening a table, the lobby, joining and leaving."""
