"""Everything around the games: commands, settings, Ray, the store, ratings and the report."""
