"""Who plays whom, the games themselves, and bots that are other programs."""
