"""Longer steps that several of the page's tests take, and the right moves for them."""

from engine.api import Position, Rules
from engine.game import BotSpec
from engine.speedfrog.bots.levels import make_bot
from engine.speedfrog.bots.play import choose
from engine.sudoku.grid import Grid
from engine.sudoku.solver import solve
from tests.helpers.known_puzzle import SOLUTION, THERE_AND_BACK
from tests.helpers.serving import DAY


def all_but_the_last_move(visitor, detours=0, day=DAY):
    visitor.resume(THERE_AND_BACK * detours + SOLUTION[:-1], day)


def solve_day(visitor, detours=0, day=DAY):
    all_but_the_last_move(visitor, detours, day)
    visitor.move(SOLUTION[-1])


def attempts_of(visitor):
    """The number of moves of each solution that the server has stored."""
    return [attempt["moves"] for attempt in visitor.ask("players/me/export")["attempts"]]


def begin_solo(visitor, clans=2):
    visitor.press(f"[name=clans][value='{clans}']")
    visitor.press("[name=frogs][value='6']")
    visitor.page.select_option("[name=rival0]", "greedy")
    visitor.button("Start the game")
    visitor.sees(".status", "Your turn")
    return visitor.ask(f"games/{visitor.id}")


def best_move(game, bot="medium"):
    """In a solo game or a room, as its player sees it."""
    position = Position(game["position"]["clans"], game["seat"], Rules(**game["rules"]))
    return list(choose(make_bot(BotSpec(bot)), position))


def play_out(site, player, game, chooser=best_move):
    """Finish a solo game past the page."""
    while not game["outcome"]:
        game = site.ask(f"games/{game['id']}/moves", player, move=chooser(game), turn=game["turn"])
    return game


def sign_in(site, visitor, name="Mia"):
    """Give the browser a guest, who is also returned for `site.ask`."""
    guest = site.ask("players", name=name)
    visitor.store({"player": {"token": guest["token"]}})
    return guest


def answers(grid):
    cells, right = Grid.parse(grid).cells, solve(Grid.parse(grid)).solution.cells
    return [(cell, symbol) for cell, symbol in enumerate(right) if not cells[cell]]


def easy_sudoku(visitor):
    """The right stones of the day's easiest grid."""
    [sudoku] = [
        one for one in visitor.ask("days/today")["sudokus"] if (one["size"], one["level"]) == (4, "easy")
    ]
    return answers(sudoku["givens"])
