"""What people do: rooms, the day's list, leaderboards and players. Nothing here knows of HTTP."""
