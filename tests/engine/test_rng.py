import numpy as np

from engine.intrinsics import random_word
from engine.rng import Rng, derive


def test_stream_is_splitmix64():
    rng = Rng(1234567)  # the generator's published test values
    assert [rng.word() for _ in range(3)] == [6457827717110365317, 3203168211198807973, 9817491932198370423]


def test_kernels_draw_the_same_stream():
    plain, state = Rng(99), np.array([99], np.uint64)
    assert [int(random_word(state)) for _ in range(50)] == [plain.word() for _ in range(50)]


def test_seeds_fit_parquet_and_keep_their_labels_apart():
    seeds = [derive("k", "ab", "c"), derive("k", "a", "bc"), derive("ka", "b", "c"), derive("k", "abc")]
    assert len(set(seeds)) == 4
    assert all(0 <= derive("k", n) < 2**63 for n in range(200))


def test_every_order_is_about_as_likely():
    rng = Rng(5)
    orders = [tuple(rng.shuffled("abc")) for _ in range(6000)]
    assert all(880 < orders.count(order) < 1120 for order in set(orders))
    assert len(set(orders)) == 6
