"""Speedfrog's rules a second time, slow and obvious. It shares no code with the product."""

WIDTHS = [1, 2, 3, 4, 13, 12, 11, 10, 9, 10, 11, 12, 13, 4, 3, 2, 1]
CELLS = [(row, 13 - width + 2 * i) for row, width in enumerate(WIDTHS) for i in range(width)]
PAD = {cell: pad for pad, cell in enumerate(CELLS)}
DIRECTIONS = [(0, 2), (0, -2), (1, 1), (1, -1), (-1, 1), (-1, -1)]

POINTS = [
    set(range(10)),
    {19, 20, 21, 22, 32, 33, 34, 44, 45, 55},
    {74, 84, 85, 95, 96, 97, 107, 108, 109, 110},
    set(range(111, 121)),
    {65, 75, 76, 86, 87, 88, 98, 99, 100, 101},
    {10, 11, 12, 13, 23, 24, 25, 35, 36, 46},
]
TIPS = [
    set(range(6)),
    {20, 21, 22, 33, 34, 45},
    {85, 96, 97, 108, 109, 110},
    set(range(115, 121)),
    {75, 86, 87, 98, 99, 100},
    {10, 11, 12, 23, 24, 35},
]
SEATS = {1: [0], 2: [0, 3], 3: [0, 2, 4], 4: [0, 1, 3, 4], 6: [0, 1, 2, 3, 4, 5]}

# For each pad and direction: the neighbour and the pad behind it, None where the pond ends.
RAYS = [
    [(PAD.get((row + dr, x + dx)), PAD.get((row + 2 * dr, x + 2 * dx))) for dr, dx in DIRECTIONS]
    for row, x in CELLS
]


def moves(frogs, others, goal, goal_lock="strict", jumps="chain"):
    """{(origin, destination): fewest hops}, where a step has none."""
    found = {}
    for origin in frogs:
        occupied = (set(frogs) | set(others)) - {origin}
        hops, queue = {origin: 0}, [origin]
        for pad in queue if jumps == "chain" else [origin]:
            for over, to in RAYS[pad]:
                leaves = goal_lock == "strict" and pad in goal and to not in goal
                if (
                    over in occupied
                    and to is not None
                    and to not in occupied
                    and to not in hops
                    and not leaves
                ):
                    hops[to] = hops[pad] + 1
                    queue.append(to)
        hops |= {to: 0 for to, _ in RAYS[origin] if to is not None and to not in occupied}
        for to, count in hops.items():
            if to != origin and (origin not in goal or to in goal):
                found[origin, to] = count
    return found


def is_path(path, occupied, goal, goal_lock="strict"):
    """Whether each link of a path is a real step or hop."""
    others = set(occupied) - {path[0]}
    if len(path) == 2 and any(path[1] == near for near, _ in RAYS[path[0]]):
        return path[1] not in others
    return all(
        any(to == there and over in others for over, to in RAYS[here])
        and there not in others
        and not (goal_lock == "strict" and here in goal and there not in goal)
        for here, there in zip(path, path[1:], strict=False)  # noqa: RUF007
    )


def distance(pad, goal):
    steps, reached = 0, {pad}
    while not reached & goal:
        reached |= {near for here in reached for near, _ in RAYS[here] if near is not None}
        steps += 1
    return steps


class Game:
    """Takes any object with the rules as attributes."""

    def __init__(self, rules, starter=0, clans=None):
        self.rules, self.n = rules, rules.clans
        seats = SEATS[self.n]
        self.clans = [
            set(pads) for pads in clans or [(TIPS if rules.frogs == 6 else POINTS)[s] for s in seats]
        ]
        self.goals = [(TIPS if rules.goal == "tip" else POINTS)[(seat + 3) % 6] for seat in seats]
        if rules.pairs:
            self.sides = [
                {c for c in range(self.n) if seats[c] % 3 == seats[a] % 3} for a in range(self.n // 2)
            ]
        else:
            self.sides = [{clan} for clan in range(self.n)]
        self.order = [(starter + i) % self.n for i in range(self.n)]
        self.waiting = list(self.order)  # in this round
        self.finished, self.rounds, self.end_reason = [], 1, None
        self.filled = set()  # the clans whose goal has been full, with a frog of their own in it

    @property
    def to_move(self):
        return self.waiting[0]

    def home(self, clan):
        return self.clans[clan] <= self.goals[clan] or clan in self.filled

    def moves(self, clan=None):
        clan = self.to_move if clan is None else clan
        everyone = set().union(*self.clans)
        return moves(self.clans[clan], everyone, self.goals[clan], self.rules.goal_lock, self.rules.jumps)

    def play(self, move):
        clan = self.waiting.pop(0)
        if move:
            self.clans[clan] ^= {move[0], move[-1]}
        if getattr(self.rules, "blocking", "distance") == "filled":
            everyone = set().union(*self.clans)
            self.filled |= {
                c for c, goal in enumerate(self.goals) if goal <= everyone and goal & self.clans[c]
            }
        self.finished += [
            side for side in self.sides if side not in self.finished and all(map(self.home, side))
        ]
        racing = [clan for clan in self.order if not self.home(clan)]
        self.waiting = [clan for clan in self.waiting if clan in racing]
        if self.finished and self.rules.end == "first":
            self.end_reason = "first_winner"
        elif self.finished and len(self.finished) >= len(self.sides) - 1:
            self.end_reason = "finished"
        elif not self.waiting and self.rounds == 160:
            self.end_reason = "round_limit"
        elif not any(self.moves(clan) for clan in racing):
            self.end_reason = "no_moves"
        elif not self.waiting:
            self.waiting, self.rounds = racing, self.rounds + 1

    def remaining(self, clan):
        return sum(distance(pad, self.goals[clan]) for pad in self.clans[clan])

    def place(self, clan):
        def key(side):
            return (
                (0, self.finished.index(side))
                if side in self.finished
                else (1, sum(map(self.remaining, side)))
            )

        own = next(side for side in self.sides if clan in side)
        return 1 + sum(key(side) < key(own) for side in self.sides)

    def points(self, clan):
        bonus = {1: 50, 2: 25 * (self.n >= 3), 3: 10 * (self.n >= 4)}.get(self.place(clan), 0)
        return 100 * len(self.clans[clan] & self.goals[clan]) // len(self.clans[clan]) + bonus
