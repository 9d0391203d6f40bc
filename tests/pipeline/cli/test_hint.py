import json

import pytest


def test_hints_come_in_order_with_their_paths(speedfrog):
    ladder = {"clans": [[81], [92, 112]]}
    home = {"clans": [[120], [60]]}
    text = json.dumps([ladder, home])
    assert speedfrog("hint", "-", "--json", input=text).rows == [{"move": [81, 104, 115]}, {"move": []}]
    assert speedfrog("hint", "-", input=json.dumps(ladder)).stdout == "Position 1, clan 0: 81-104-115\n"


@pytest.mark.parametrize("args", [["--bot", "x=ccp:true"], ["--bot", "stronk"], ["--nodes", "0"]])
def test_bad_advisers_are_refused(speedfrog, args):
    assert speedfrog("hint", "-", *args, input='{"clans": [[0], [120]]}', code=2).stdout == ""
