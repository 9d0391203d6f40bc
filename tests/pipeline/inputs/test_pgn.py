"""PGN as tournament tools write it, with python-chess as the oracle."""

import io
import random
import re

import chess
import chess.pgn
import pytest

from engine.errors import BadInput
from engine.game import Opening
from pipeline.games.book import read_book
from pipeline.games.registry import make_game
from pipeline.inputs.pgn import games_of
from pipeline.rating.pools import rate_results
from tests.helpers.command import ROOT
from tests.helpers.results import read_results

FILES = ROOT / "tests/cases/files"
CLEAN = (FILES / "clean.pgn").read_text()
PAIRS = (FILES / "pairs.pgn").read_text()


def rated(file):
    pool = rate_results("", read_results(file), "")
    return [
        (row.bot, row.games, round(row.elo), round(row.elo_low), round(row.elo_high))
        for row in pool.standings
    ]


def game(white="Heron", black="Otter", result="1-0", moves="", **more):
    tags = {"White": white, "Black": black, "Result": result} | more
    return "".join(f'[{name} "{value}"]\n' for name, value in tags.items()) + f"\n{moves} {result}\n\n"


def test_the_clean_file(caplog):
    assert [row[:3] for row in rated(FILES / "clean.pgn")] == [("Heron", 4, 0), ("Otter", 4, -78)]
    assert len(set(read_results(FILES / "clean.pgn").samples)) == 4 and not caplog.text


@pytest.mark.parametrize(
    ("text", "notice"),
    [
        (
            (FILES / "twice.pgn").read_text(),
            "twice: 4. The first is on line 41, and repeats the game on line 1",
        ),
        (CLEAN + CLEAN.replace("{book}", "$1").replace("[Site", '[ECO "C20"]\n[Site'), "twice: 4"),
        ((FILES / "tags-in-comment.pgn").read_text(), ""),
        ((FILES / "placeholder.pgn").read_text(), "a player is not named: 1. The first is on line 21"),
        ((FILES / "unplayed.pgn").read_text(), "not played: 1. The first is on line 41"),
        *[(CLEAN + game(black=nobody), "a bye") for nobody in ("BYE", "bye", "(Bye)", "", "-", "?")],
        *[(CLEAN + game(result=result), "not played") for result in ("+/-", "--+", "+:-", "1F-0F", "0-0")],
        (CLEAN + game(Termination="unplayed"), "not played"),
        (CLEAN + game(result="*", moves="1. e4 {cut off"), "no result yet"),
        ('% [White "x"]\n; [White "y"] {\nAutumn cup\n' + CLEAN.replace("Nf3", 'Nf3 ; { [White "z"]\n'), ""),
        (CLEAN.replace("\n", " "), ""),
        (CLEAN.replace("]\n", "]\n\n"), ""),
        (re.sub(r"\[Result .*\n", "", CLEAN), ""),
        (CLEAN.replace('[Site "?"]', r'[Site "C:\"]'), ""),
        (CLEAN.replace("[Site", f'[FEN "{chess.STARTING_FEN}"]\n[Site'), ""),
    ],
    ids=lambda text: ascii(text[-25:]),
)
def test_what_tools_add_changes_no_rating(saved, caplog, text, notice):
    assert rated(saved(text)) == rated(FILES / "clean.pgn")
    assert notice in caplog.text and bool(notice) == bool(caplog.text)


def test_quotes_within_a_name_are_read_escaped_or_not(saved):
    escaped = saved(CLEAN.replace("Heron", r"Heron \"fast\""))
    assert rated(FILES / "inner-quotes.pgn") == rated(escaped) and rated(escaped)[0][0] == 'Heron "fast"'


def test_both_games_of_an_opening_are_one_sample(saved):
    right = rated(FILES / "pairs.pgn")
    assert right[1][3:] == pytest.approx((-41, -8), abs=2)
    openings = {fen: number for number, fen in enumerate(re.findall('FEN "(.*)"', PAIRS))}
    in_book = re.sub(r'\[FEN "(.*)"\]\n.*\n\n', lambda tag: f"\n1. m{openings[tag[1]]} {{book}} ", PAIRS)
    assert "FEN" not in in_book and rated(saved(in_book)) == right


def test_games_that_only_look_alike_all_count(saved, caplog):
    assert rated(saved(game() * 5 + game(result="0-1")))[0][1] == 6 and not caplog.text
    times = "".join(game(moves="1. e4", Round=1, GameStartTime=second) for second in range(3))
    assert rated(saved(times))[0][1] == 3 and not caplog.text
    assert rated(saved(game(Round=1) * 2))[0][1] == 2
    assert "line 8, and repeats the game on line 1" in caplog.text


def test_a_table_of_games_that_was_joined_to_itself_is_pointed_out(saved, caplog):
    read_results(FILES / "results-wide.csv")
    assert not caplog.text
    text = (FILES / "results-wide.csv").read_text()
    read_results(saved(text * 2))
    assert f"From line {len(text.splitlines()) + 2} on, the results repeat" in caplog.text


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CLEAN.replace("Nf3", "Nf3 {cut off"), "line 9: a comment is opened"),
        (game(moves="{cut off") + game(), "line 5: a comment is opened"),
        (CLEAN.replace('"Otter"]', '"Otter]', 1), "line 6: cannot read the tag"),
        (game(black="?"), "holds no results"),
    ],
    ids=range(4),
)
def test_what_would_lose_games_is_refused(saved, text, cause):
    with pytest.raises(BadInput, match=f"file: {cause}"):
        read_results(saved(text))


@pytest.mark.parametrize("padding", [0, 600_000])
@pytest.mark.parametrize("encodings", [("utf-8", "cp1252"), ("cp1252", "utf-8")])
def test_mixed_encodings_are_refused_by_line(tmp_path, padding, encodings):
    first, second = (game("Héron").encode(encoding) for encoding in encodings)
    (file := tmp_path / "file").write_bytes(
        first + b"%" + b"x" * padding + b"\n%" + b"x" * padding + b"\n" + second
    )
    odd, utf_8 = (9, 1) if encodings[0] == "utf-8" else (1, 9)
    with pytest.raises(BadInput, match=f"line {odd}: .*Windows-1252.*line {utf_8} is in UTF-8"):
        read_results(file)
    with pytest.raises(BadInput, match=r"line 25: .*Latin-1, but line 5 is in UTF-8"):
        read_results(FILES / "mixed-encodings.pgn")


def test_random_annotated_games_split_as_python_chess_splits_them():
    rng, texts = random.Random(5), []
    comments = ["book", "+0.3/12 (forced; so)", '[White "x"] 1-0', "[%clk 0:01:00]", "a " * 60, "%"]
    for number in range(40):
        node = written = chess.pgn.Game(
            {"Event": f"e [{number}] {{;", "Result": rng.choice(["1-0", "0-1", "*"])}
        )
        for _ in range(rng.randrange(12)):
            for move in rng.sample(
                moves := list(node.board().legal_moves), min(len(moves), rng.choice([1, 2]))
            ):
                node.add_variation(move, comment=rng.choice([*comments, "", ""]), nags=[1] * rng.randrange(2))
            node = node.variations[0]
        texts.append(written.accept(chess.pgn.StringExporter(columns=rng.choice([30, 80, None]))))
    text = "\n\n".join(texts)
    stream, ours = io.StringIO(text), list(games_of(text.splitlines()))
    theirs = list(iter(lambda: chess.pgn.read_game(stream), None))
    assert len(ours) == len(theirs) == 40
    for own, other in zip(ours, theirs, strict=True):
        assert own.moves == [node.san() for node in other.mainline()]
        assert (own.tags["event"], own.result) == (other.headers["Event"], other.headers["Result"])


def test_a_book_may_be_pgn(saved):
    speedfrog = make_game("speedfrog", {})
    book = (Opening(0, "6-14 111-102 7-15"), Opening(0, "9-18 114-105"))
    assert read_book(FILES / "book.pgn", speedfrog) == book
    annotated = game(moves="1. 6-14 {a\n[b]} 1... 111-102! (1... 112-103) 2.7-15 $1") + game(
        moves="9-18\n114-105"
    )
    assert read_book(saved(annotated), speedfrog) == book
    assert read_book(saved("6-14 111-102 7-15\n7-15 111-102 6-14\n1. 9-18 114-105 *"), speedfrog) == book
    with pytest.raises(BadInput, match=r"line 1: .*no FEN"):
        read_book(FILES / "pairs.pgn", speedfrog)


def test_each_variant_is_rated_on_its_own(speedfrog):
    def rated(*games):
        text = "".join(f'[White "{a}"]\n[Black "{b}"]\n[Result "1-0"]\n{tag}\n1-0\n\n' for a, b, tag in games)
        rows = speedfrog("ratings", "--results", "-", "--json", input=text).rows
        return [(row["pool"], row["bot"], row["games"]) for row in rows]

    six, standard = '[Variant "six frogs"]\n', '[Variant "Standard"]\n'
    assert rated(("a", "b", six)) == [("results", "a", 1), ("results", "b", 1)]
    assert rated(("a", "b", ""), ("c", "a", six), ("a", "b", standard)) == [
        *[("results", "a", 2), ("results", "b", 2)],
        *[("six frogs", "c", 1), ("six frogs", "a", 1)],
    ]
