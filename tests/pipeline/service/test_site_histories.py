"""Random histories of a site. Every list and figure must equal a plain recount of what happened."""

import copy
import random
import shutil
from collections import Counter
from datetime import timedelta

import pytest

from engine.game import BotSpec
from pipeline.jobs import players as owner
from pipeline.jobs import results
from pipeline.jobs.backup import make_backup
from pipeline.play.players import Login
from pipeline.settings import BackupSettings
from pipeline.store.store import Store
from tests.helpers.copying import copy_results
from tests.helpers.serving import DAY, KEY, solution

SITE = {"Authorization": f"Bearer {KEY}"}
PEOPLE = ["al", "bo", "cy", "di", "ed"]
SEEDS = [0, *(pytest.param(seed, marks=pytest.mark.drill) for seed in range(1, 12))]


class Recount:
    def __init__(self):
        self.today = DAY
        self.ids, self.names, self.hidden, self.imported = {}, {}, set(), {}
        self.attempts, self.games = [], []

    def erase(self, who):
        for by_player in (self.ids, self.names, self.imported):
            by_player.pop(who, None)
        self.hidden.discard(who)
        self.attempts = [one for one in self.attempts if one["who"] != who]
        self.games = [one for one in self.games if one["who"] != who]

    def best(self, day):
        """Each player's fewest moves while the day was open, in the order of the list."""
        best = {}
        for one in sorted(self.attempts, key=lambda one: one["moves"]):
            if one["day"] == one["on"] == day:
                best.setdefault(one["who"], one["moves"])
        return best

    def day_list(self, day):
        shown = [(who, moves) for who, moves in self.best(day).items() if who not in self.hidden]
        return [(1 + sum(other < n for _, other in shown), self.names[who], n) for who, n in shown]

    def figures(self, who, since=None, against=None):
        own = [game for game in self.games if game["who"] == who and game["on"] >= (since or DAY)]
        own = [game for game in own if against in (None, game["against"])]
        earlier = {} if since or against else self.imported.get(who, {})
        fast = [(game["fast"], game["time"]) for game in own if game["fast"]]
        return {
            "points": earlier.get("points", 0) + sum(game["points"] for game in own),
            "games": earlier.get("games", 0) + len(own),
            "wins": earlier.get("wins", 0) + sum(game["won"] for game in own),
            "fastest": min([*fast, (earlier["fastest"], 0)] if earlier else fast, default=None),
            "last": max((game["time"] for game in own), default=0),
        }

    def board(self, order, since, against):
        """Rows of rank, player and figures."""
        own = {who: self.figures(who, since, against) for who in self.ids if who not in self.hidden}
        if order == "points":
            keys = {who: (-one["points"], one["last"]) for who, one in own.items() if one["games"]}
            shown = {who: [own[who][key] for key in ("points", "games", "wins")] for who in keys}
        else:
            keys = {who: one["fastest"] for who, one in own.items() if one["fastest"]}
            shown = {who: [keys[who][0]] for who in keys}
        return [
            (1 + sum(other[0] < keys[who][0] for other in keys.values()), who, shown[who])
            for who in sorted(keys, key=lambda who: (keys[who], self.ids[who]))
        ]

    def activity(self):
        visits = {
            (one["on"], one["who"]) for one in self.attempts + self.games if one["who"] not in self.hidden
        }
        return {
            day: (players, sum(on == day == min(d for d, w in visits if w == who) for on, who in visits))
            for day, players in Counter(day for day, _ in visits).items()
        }


def play_game(pond, who, own_bot, rival, undo):
    """A whole solo game, in which a bot makes the player's moves. It is stored in one change."""
    service = pond.service

    async def play():
        player = await service.find_account(Login.of_site(who))
        room = await service.rooms.new_room("solo", "speedfrog", {}, player, bots=[rival, None])

        def play_out(room, now):
            room.join(player, None, now)
            while room.state == "playing":
                if undo and not room.undos and len(room.moves) > 4 and room.to_move == 1:
                    room.undo()
                bot = room.bot_to_move() or room.game.bot(BotSpec(own_bot))
                room.move_bot(room.board.bot_move(bot, room.settings.seed), now)

        return (await service.rooms.begin(room, play_out, None)).outcome

    return pond.client.portal.call(play)


def compare(pond, recount, chance):
    for day in (recount.today, recount.today - timedelta(1)):
        listed = recount.day_list(day)
        assert pond.listed(day=day) == listed
        histogram = Counter(moves for *_, moves in listed)
        assert pond.get(f"/v1/days/{day}/stats")["histogram"] == {str(n): k for n, k in histogram.items()}
        stored = results.stats(pond.settings, day, None)
        assert (stored["histogram"], stored["beat_computer"]) == (histogram, histogram[15])
    filters = [
        (None, None),
        (chance.choice([None, recount.today]), chance.choice([None, "greedy", "random"])),
    ]
    for order, keys in [("points", ["points", "games", "wins"]), ("fastest", ["moves"])]:
        for since, against in filters:
            rows, asker = recount.board(order, since, against), chance.choice([None, *recount.ids])
            expected = [(rank, recount.names[who], figures) for rank, who, figures in rows]

            def shown(entry, name="name", keys=keys):
                return entry and (entry["rank"], entry[name], [entry[key] for key in keys])

            path = f"/v1/leaderboards/{order}?since={'today' if since else ''}&against={against or ''}"
            assert list(map(shown, pond.get(path)["entries"])) == expected
            page = pond.get(f"{path}&offset=1&limit=2", asker)
            own = next((row for row, (_, who, _) in zip(expected, rows, strict=True) if who == asker), None)
            assert (list(map(shown, page["entries"])), shown(page["own"])) == (expected[1:3], own)
            assert page["players"] == len(rows)
        terminal = owner.leaderboard(pond.settings, order, since, against, 100)
        assert [shown(entry, "player") for entry in terminal] == expected
    for who in recount.ids:
        figures, statistics = recount.figures(who), pond.get("/v1/players/me", who)["statistics"]
        assert all(statistics[key] == figures[key] for key in ("points", "games", "wins"))
        assert statistics["fastest_win"] == (figures["fastest"] and figures["fastest"][0])
        days = {one["day"] for one in recount.attempts if one["who"] == who}
        assert statistics["puzzles_solved"] == len(days)
        assert statistics["beat_computer"] == sum(recount.best(day).get(who) == 15 for day in days)
    counted = {
        day["date"]: (day["players"], day["new"]) for day in owner.activity(pond.settings) if day["players"]
    }
    assert counted == recount.activity()


@pytest.mark.parametrize("seed", SEEDS)
def test_every_list_and_figure_equals_a_recount(start, database, seed, tmp_path):
    chance, recount, pond = random.Random(f"{seed} {database is None}"), Recount(), start(database)
    actions = {"attempt": 8, "game": 8, "rename": 2, "hide": 3, "erase": 1, "import": 2, "night": 2}
    actions |= {} if database else {"backup": 1, "restore": 1}
    snapshot, fast_results = None, set()
    for step in range(1, 61 if seed == 0 else 151):
        [action], who = chance.choices(list(actions), list(actions.values())), chance.choice(PEOPLE)
        pond.now += 1
        if who not in recount.ids:
            me = pond.get("/v1/players/me", who)
            recount.ids[who], recount.names[who] = me["player"], me["name"]
        admin = f"/v1/admin/players/{recount.ids[who]}"
        if action == "attempt":
            day, extra = recount.today - timedelta(chance.random() < 0.2), chance.randrange(3)
            pond.post(f"/v1/days/{day}/attempts", who, moves=solution(extra))
            one = {"who": who, "day": day, "moves": 15 + 2 * extra}
            if not any(one.items() <= old.items() for old in recount.attempts):
                recount.attempts.append(one | {"on": recount.today})
        elif action == "game":
            rival, undo = chance.choice(["greedy", "random"]), chance.random() < 0.2
            end = play_game(pond, who, chance.choice(["greedy", "level3"]), rival, undo)
            won = end["places"][1] == 1
            fast = end["own_moves"][1] if won and not undo and end["remaining"][1] == 0 else None
            game = {"who": who, "on": recount.today, "time": step, "against": rival}
            recount.games.append(game | {"points": end["points"][1], "won": won, "fast": fast})
        elif action == "rename":
            recount.names[who] = f"Name {step}"
            owner.change_player(pond.settings, recount.ids[who], name=recount.names[who])
        elif action == "hide":
            recount.hidden ^= {who}
            pond.ask("PATCH", admin, SITE, {"hidden": who in recount.hidden})
        elif action == "erase":
            pond.ask("DELETE", admin, SITE, status=204)
            recount.erase(who)
        elif action == "import":
            row = {
                "points": 150 * chance.randrange(3),
                "games": 2,
                "wins": 1,
                "fastest": chance.randrange(40, 50),
            }
            (file := tmp_path / "standings.csv").write_text(
                f"id,{','.join(row)}\n{who},{','.join(map(str, row.values()))}"
            )
            owner.import_players(pond.settings, file)
            recount.imported[who] = row
        elif action == "night":
            if recount.today < DAY + timedelta(3):
                pond.now, recount.today = pond.now + 86_400, recount.today + timedelta(1)
            with Store(pond.data).writing("test") as writer:
                copy_results(writer, pond.settings, recount.today)
        elif action == "backup":
            settings = pond.settings.model_copy(update={"backup": BackupSettings(to=tmp_path / "backups")})
            snapshot = make_backup(settings, recount.today).path, copy.deepcopy(recount)
        elif snapshot:
            start.stop(pond)
            shutil.rmtree(pond.data)
            shutil.copytree(snapshot[0], pond.data)
            today, recount = recount.today, copy.deepcopy(snapshot[1])
            pond, recount.today = start(now=pond.now), today
        if step % 10 == 0:
            compare(pond, recount, chance)
            fast_results.add(len({rank for rank, *_ in recount.board("fastest", None, None)}))
    assert max(fast_results) > 1 or seed, "no order of the fastest wins was checked"
