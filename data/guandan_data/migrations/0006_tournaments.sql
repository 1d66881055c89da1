-- A finished tournament now stores its final table. The rules for it are the bot's, which writes them when it starts.
INSERT INTO rebuilds (name) SELECT 'final_tables' WHERE EXISTS (SELECT 1 FROM tournaments WHERE ended_at IS NOT NULL);
