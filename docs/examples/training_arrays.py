"""Turn a tournament's games into training arrays: python training_arrays.py DATA TOURNAMENT OUT.npz"""

import json
import sys

import numpy as np
import pandas as pd

from engine.api import Match, Position, Rules
from engine.speedfrog.arrays import action_of_move, observation, rewards

data, tournament, out = sys.argv[1:]
wanted = [("tournament", "==", tournament)]
matches = pd.read_parquet(f"{data}/matches", filters=wanted)
seats = pd.read_parquet(f"{data}/seats", filters=wanted).sort_values("seat").groupby("match_id")

rows = []
for game in matches.itertuples():
    players = seats.get_group(game.match_id)
    if players["fault"].notna().any() or players["late_moves"].any():
        continue  # a crash or a late move says nothing about good play
    rules = Rules(**json.loads(game.rules))
    match, earned = Match(Position.start(rules, game.starter)), rewards(rules, players["place"].tolist())
    for path in game.moves:
        clan, move = match.to_move, path.tolist()
        rows.append((observation(match, clan), action_of_move(rules, clan, move), earned[clan]))
        match.play(move)

if not rows:
    sys.exit(f"{data} has no faultless Speedfrog games of the tournament {tournament}")
observations, actions, results = zip(*rows, strict=True)
np.savez_compressed(out, observations=observations, actions=actions, rewards=results)
