from engine.api import Position
from pipeline.ccp import protocol
from pipeline.ccp.serve import serve
from pipeline.inputs.bots import parse_bot


def test_a_served_bot_that_gets_only_positions_still_knows_what_it_has_played():
    """Its goal is blocked, so it is soon only waiting, which takes few nodes once it knows that."""
    frogs, nodes = {103, *range(111, 120)}, []

    def referee():
        for _ in range(6):
            yield protocol.position_line(Position([frogs, [120, *range(9)]]), 60)
            yield "go nodes 2500"

    for line in serve(parse_bot("strong"), referee()):
        if line.startswith("bestmove"):
            move = protocol.parse_bestmove(line)
            frogs ^= {move[0], move[-1]}
        else:
            nodes.append(protocol.parse_info([line], 0).nodes)
    assert nodes[0] > 2_000 >= nodes[-1]
