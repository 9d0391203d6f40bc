"""One model player at one puzzle, compiled: it looks a few moves ahead, misses hops, and tries again.

All arithmetic is on whole numbers, so a seed gives the same moves on every machine.
"""

from typing import Any, NamedTuple

import numpy as np

from engine.intrinsics import Array, Word, lowest, random_below, random_word, scramble
from engine.jit import inlined, kernel
from engine.speedfrog.bitboard import (
    SPOT,
    Pads,
    all_if,
    count,
    first_of_lanes,
    is_empty,
    lane,
    lane_of,
    load,
    lowest_spot,
    only,
    pack,
    save,
    used_lanes,
    vacant,
    whole_lanes,
)
from engine.speedfrog.board import NEIGHBOURS
from engine.speedfrog.movegen import (
    MOVE_BITS,
    MOVE_MASK,
    destination_of,
    landings,
    moved,
    origin_of,
    pack_move,
    ways,
)
from engine.speedfrog.puzzle.generate.beams import KEYS
from engine.speedfrog.puzzle.puzzle import MAX_FROGS

TRIES = 10
MAX_LINE = 120  # a player who is not home by then gives the try up
MAX_WIDTH = 256
CERTAIN = 256  # chances count in these parts

# Rows of `sets`: the puzzle, the hops that the player sees in each direction, the chains that those allow,
# and two plies of positions.
FROGS, SLEEPERS, GOAL, _SEEN = range(4)
_CHAINS = _SEEN + 6
_PLIES = _CHAINS + MAX_FROGS
SETS = _PLIES + 2 * MAX_WIDTH

# Columns of `notes`, which has a row beside each of those positions.
NOTES = 3
_COST, _KEY, _FIRST = range(NOTES)

_SCORE_SHIFT = 28  # a child is one number: its score, then its parent's row, then its move
_SORTED = 2 * MAX_WIDTH  # where the sorted half of `best` begins
CHILDREN = 2 * _SORTED
_ANY_COST = 1 << 30
_AROUND = np.zeros((256, 4), np.uint64)
_AROUND[SPOT] = [pack(pads) for pads in NEIGHBOURS]


class Habits(NamedTuple):
    """How one player thinks."""

    depth: int  # moves that it looks ahead, in parts of `CERTAIN`: a fraction is the chance of one more
    width: int  # positions that it keeps in mind after the first of those moves; half as many after each more
    noise: int  # by how much it may misjudge a position, in the units of its costs
    miss_forward: int  # its chance to overlook a hop towards the goal
    miss_sideways: int
    miss_backward: int
    fixed_sight: int  # 1 if it overlooks the same hops through a whole try, 0 if it looks afresh at each move


@kernel
def best_try(
    sets: Array,
    strict: bool,
    costs: Array,
    cheaper: Array,
    habits: Habits,
    rng: Array,
    notes: Array,
    best: Array,
    keys: Array,
    lines: Array,
) -> int:
    """Write the best of the player's tries to `lines[0]`, and return its length, or `MAX_LINE` + 1.

    `costs` says, by spot, how far from done a frog there looks, and `cheaper[n]` holds the spots that cost
    less than `n`. `notes`, `best`, `keys` and `lines[1]` are scratch.
    """
    goal, fewest = load(sets, GOAL), MAX_LINE + 1
    for _ in range(TRIES):
        # Undo: a later try takes the best one back to some move, and plays another in its place.
        kept = random_below(rng, max(1, fewest - 3)) if fewest <= MAX_LINE else 0
        frogs, length, salt = load(sets, FROGS), 0, random_word(rng)
        keys[0] = 0
        # It gives up once it has more frogs outside than moves to spare.
        while 0 < count(frogs & ~goal) <= min(fewest, MAX_LINE) - length:
            move = np.int64(lines[0, length])
            if length >= kept:
                if length == kept or not habits.fixed_sight:
                    _glance(sets, habits, rng)
                depth = (habits.depth + random_below(rng, CERTAIN)) // CERTAIN
                undone = move if length == kept and fewest <= MAX_LINE else 0
                move = _choose(
                    sets,
                    strict,
                    costs,
                    cheaper,
                    habits,
                    frogs,
                    depth,
                    salt,
                    notes,
                    best,
                    keys,
                    length,
                    undone,
                )
                if not move:
                    break
            frogs, lines[1, length] = moved(frogs, move), move
            keys[length + 1] = keys[length] ^ KEYS[origin_of(move)] ^ KEYS[destination_of(move)]
            length += 1
        if is_empty(frogs & ~goal):
            fewest = length
            for n in range(length):
                lines[0, n] = lines[1, n]
    return fewest


@inlined
def _glance(sets: Array, habits: Habits, rng: Array) -> None:
    """Draw which hops the player sees."""
    for direction in range(6):
        miss = habits.miss_forward if direction > 3 else habits.miss_backward
        miss = miss if direction % 3 else habits.miss_sideways
        for index in range(4):
            missed = np.uint64(0)
            for digit in range(8):  # 64 draws at once, by the chance's binary digits
                word = random_word(rng)
                missed = missed | word if miss >> digit & 1 else missed & word
            sets[_SEEN + direction, index] = ~missed


@inlined
def _choose(
    sets: Array,
    strict: bool,
    costs: Array,
    cheaper: Array,
    habits: Habits,
    frogs: Pads,
    depth: int,
    salt: Word,
    notes: Array,
    best: Array,
    keys: Array,
    played: int,
    undone: Any,
) -> Any:
    """The first move towards the best position that a beam finds `depth` moves on, or 0 if there is none.

    It is not the move `undone`, nor one back to a position of this try, which has `played` moves in `keys`.
    """
    goal, near, far, held, choice = load(sets, GOAL), _PLIES, _PLIES + MAX_WIDTH, 1, np.int64(0)
    save(sets, near, frogs)
    notes[near, _COST], notes[near, _KEY] = 0, keys[played]
    for ply in range(depth):
        found, width = 0, max(1, habits.width >> ply) if ply < depth - 1 else 1
        bar = _ANY_COST  # a position must cost less than this to be among the best
        for parent in range(near, near + held):
            frogs, base = load(sets, parent), notes[parent, _COST]
            occupied = frogs | load(sets, SLEEPERS)
            _find_chains(sets, frogs, occupied, goal, strict)
            free, outside = vacant(occupied), frogs & ~goal
            waiting, turn, last_lane, one_left = frogs, 0, -1, count(outside) == 1
            while not is_empty(waiting):
                origin = _first(waiting)
                frog = only(origin)
                waiting ^= frog
                turn, last_lane = (turn + 1) * (lane_of(origin) == last_lane), lane_of(origin)
                steps = load(_AROUND, origin) & free & (goal | all_if(is_empty(frog & goal)))
                ends = steps | load(sets, _CHAINS + turn) & whole_lanes(frog)
                if one_left and is_empty(outside ^ frog) and not is_empty(ends & goal):
                    return notes[parent, _FIRST] if ply else pack_move(origin, _first(ends & goal))
                others = base - costs[np.uint64(origin)]
                ends &= load(cheaper, min(max(bar - others, 0), len(cheaper) - 1))
                while not is_empty(ends):
                    end = _first(ends)
                    ends ^= only(end)
                    move = pack_move(origin, end)
                    key = notes[parent, _KEY] ^ KEYS[np.uint64(origin)] ^ KEYS[np.uint64(end)]
                    if not ply and (move == undone or _among(keys, played, key)):
                        continue
                    # A position is misjudged alike through a try, so equal scores mean equal positions.
                    error = np.int64(scramble(np.uint64(key) ^ salt) >> np.uint64(48)) * habits.noise
                    score = (others + costs[np.uint64(end)] << 16) + error
                    best[np.uint64(found)] = score << _SCORE_SHIFT | parent << MOVE_BITS | move
                    found += 1
                    if found == 2 * width:
                        found = _keep_best(best, found, width, notes)
                        if found == width:
                            bar = (best[np.uint64(found - 1)] >> _SCORE_SHIFT) + 0xFFFF >> 16
        found = _keep_best(best, found, width, notes)
        if not found:
            break
        for place in range(found):
            parent, move = _parent_of(best[place]), best[place] & MOVE_MASK
            save(sets, far + place, moved(load(sets, parent), move))
            gain = costs[origin_of(move)] - costs[destination_of(move)]
            notes[far + place, _COST] = notes[parent, _COST] - gain
            notes[far + place, _KEY] = _key_of(best[place], notes)
            notes[far + place, _FIRST] = notes[parent, _FIRST] if ply else move
        near, far, held, choice = far, near, found, notes[far, _FIRST]
    return choice


@inlined
def _find_chains(sets: Array, frogs: Pads, occupied: Pads, goal: Pads, strict: bool) -> None:
    """Leave in the row `_CHAINS + n` where the player sees that frog number `n` of each lane can jump."""
    a, b, c, d, e, f = ways(occupied, goal, strict)
    seen = (
        a & load(sets, _SEEN), b & load(sets, _SEEN + 1), c & load(sets, _SEEN + 2),
        d & load(sets, _SEEN + 3), e & load(sets, _SEEN + 4), f & load(sets, _SEEN + 5),
    )  # fmt: skip
    row = _CHAINS
    while not is_empty(frogs):
        some = first_of_lanes(frogs)
        save(sets, row, landings(some, seen, goal, True))
        frogs, row = frogs ^ some, row + 1


@inlined
def _keep_best(children: Array, listed: int, width: int, notes: Array) -> int:
    """Leave the best `width` different positions in order, and return their number."""
    for n in range(listed):  # a sort by counting those that come before, which never branches
        child, place = children[np.uint64(n)], 0
        for other in range(listed):
            place += children[np.uint64(other)] < child
        children[np.uint64(_SORTED + place)] = child
    kept = last = 0
    for n in range(listed):
        child = children[np.uint64(_SORTED + n)]
        if (
            kept
            and child >> _SCORE_SHIFT == last >> _SCORE_SHIFT
            and _key_of(child, notes) == _key_of(last, notes)
        ):
            continue
        children[np.uint64(kept)], last, kept = child, child, kept + 1
        if kept == width:
            break
    return kept


@inlined
def _parent_of(child: int) -> Any:
    return (child & (1 << _SCORE_SHIFT) - 1) >> MOVE_BITS


@inlined
def _key_of(child: int, notes: Array) -> Any:
    move = child & MOVE_MASK
    return notes[_parent_of(child), _KEY] ^ KEYS[origin_of(move)] ^ KEYS[destination_of(move)]


@inlined
def _first(pads: Pads) -> Any:
    """The lowest spot of a set that is not empty."""
    index = lowest(used_lanes(pads))
    return lowest_spot(index, lane(pads, index))


@inlined
def _among(keys: Array, played: int, key: int) -> bool:
    for n in range(played):  # noqa: SIM110
        if keys[n] == key:
            return True
    return False
