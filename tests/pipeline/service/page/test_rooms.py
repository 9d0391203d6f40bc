"""Playing with friends: separate browsers at one table."""

import time

import pytest

from tests.helpers.browsing import RealSite
from tests.helpers.page_play import answers, best_move, sign_in
from tests.helpers.processes import wait_for

QUICK = {"rules": {"frogs": 6}, "tempo": "fast", "thinking_time": 600}


def board(visitor, room):
    """Each seat's pads as this browser draws them, though it gives the clans its own numbers."""
    clans, own = room["rules"]["clans"], visitor.ask(f"rooms/{room['id']}")["seat"] or 0
    return [visitor.pads(f".frog[data-clan='{(seat - own) % clans}']") for seat in range(clans)]


def shows(visitor, room):
    wait_for(lambda: board(visitor, room) == [sorted(pads) for pads in room["position"]["clans"]], 120)


def looks_offline(visitor):
    visitor.sees(".stale .veil", "Connecting")
    visitor.sees("#notice", "The server does not answer")
    visitor.page.wait_for_timeout(300)  # the board makes room for the notice


def against_ben(site, visitor, **settings):
    """A running room in which it is the visitor's turn. Ben plays past the page."""
    guest = sign_in(site, visitor)
    path = f"rooms/{site.ask('rooms', guest, **QUICK | settings)['id']}"
    site.ask("players/me", "ben", "PATCH", name="Ben")
    if site.ask(f"{path}/join", "ben", "POST")["to_move"] == 1:
        ben_moves(site, path)
    visitor.open(f"#/room?id={path.removeprefix('rooms/')}").sees("h1", "Your turn")
    return path


def ben_moves(site, path):
    room = wait_for(lambda: (room := site.ask(path, "ben"))["to_move"] == 1 and room, 120)
    move = [] if room["game"] == "sudoku" else best_move(room)
    return site.ask(f"{path}/moves", "ben", move=move, turn=room["turn"])


def test_two_taps_make_a_room_and_its_link_seats_a_friend(play):
    host = play()
    host.go("friends")
    host.button("Open a table")
    host.page.wait_for_function("() => document.querySelector('.invitation img')?.naturalWidth > 0")
    link = host.page.inner_text(".invitation .share p")
    assert (
        host.page.evaluate("new URL(document.querySelector('.invitation img').src).searchParams.get('url')")
        == link
    )
    host.give_name("<b>Ann")
    host.sees(".waiting", "<b>Ann")
    friend = play(link.removeprefix(f"{host.url}/"), "touch")
    friend.sees(".standing", "<b>Ann")
    for visitor in (host, friend):
        assert visitor.place(".frog[data-clan='0']")[1] > visitor.place(".frog[data-clan='1']")[1] + 150
    room = host.ask(f"rooms/{host.id}")
    mover, other = (host, friend) if room["to_move"] == 0 else (friend, host)
    mover.sees("h1", "Your turn")
    other.sees("h1", "s turn")
    mover.move(mover.ask(f"rooms/{room['id']}")["legal"][0])
    other.sees("h1", "Your turn")
    other.sees(".hourglass.running")
    shows(other, host.ask(f"rooms/{room['id']}"))


def test_the_lobby_lists_open_rooms_and_a_latecomer_watches(play, site):
    visitor = play("#/friends")
    visitor.sees(".open-rooms", "Nobody is waiting")
    site.ask("players/me", "ben", "PATCH", name="Ben")
    path = f"rooms/{site.ask('rooms', 'ben', public=True, **QUICK)['id']}"
    visitor.sees(".open-rooms", "Ben")
    site.ask(f"{path}/start", "ben", bot="level2")
    visitor.open(f"#/join?id={path.removeprefix('rooms/')}").sees("#notice", "so you are watching")
    room = wait_for(lambda: (room := site.ask(path, "ben"))["to_move"] == 0 and room, 120)
    site.ask(f"{path}/moves", "ben", move=room["legal"][0], turn=room["turn"])
    shows(visitor, wait_for(lambda: (room := site.ask(path))["to_move"] == 0 and room, 120))
    visitor.expect(".own").to_have_count(0)


@pytest.mark.drill
def test_a_host_chooses_the_settings_and_starts_with_the_computer(play):
    visitor = play("#/friends")
    visitor.press("summary")
    for name, value in {"clans": 4, "tempo": "fast", "public": "true"}.items():
        visitor.press(f"[name={name}][value='{value}']")
    visitor.press("details details summary")
    visitor.press("[name=pairs][value=true]")
    visitor.page.select_option("[name=thinking_time]", "86400")
    visitor.page.select_option("[name=seat1]", "level1")
    visitor.button("Open a table")
    visitor.page.select_option("[name=bot]", "level2")
    visitor.button("Start with the computer")
    visitor.sees(".standing [data-seat='2']", "partner")
    visitor.sees(".hourglass", "hr")
    room = visitor.ask(f"rooms/{visitor.id}")
    assert [seat["bot"] for seat in room["seats"]] == [None, "level1", "level2", "level2"]
    assert (room["tempo"], room["public"], room["rules"]["pairs"]) == ("fast", True, True)


def test_a_stale_board_looks_stale_and_catches_up_by_itself(play, site):
    path = against_ben(site, visitor := play(device="touch"))
    visitor.expect(".stale").to_have_count(0)
    visitor.move(best_move(visitor.ask(path)))
    visitor.has_sent_all()
    visitor.fail("**/v1/**")
    visitor.wake()
    looks_offline(visitor)
    visitor.expect(".hourglass").to_be_hidden()
    room = ben_moves(site, path)
    visitor.context.unroute_all()
    visitor.sees("h1", "Your turn")
    visitor.expect(".stale, #notice p").to_have_count(0)
    shows(visitor, room)


@pytest.mark.drill
def test_a_stream_that_has_fallen_silent_is_opened_again(visit, site):
    visitor = visit()
    visitor.page.clock.install()
    against_ben(site, visitor)
    with visitor.page.expect_request("**/events*"):
        visitor.page.clock.run_for(27_000)


@pytest.mark.drill
def test_a_move_that_comes_too_late_is_taken_back_and_the_player_told(visit, own_site):
    path = against_ben(site := own_site(), visitor := visit(site=site))
    visitor.fail("**/moves")
    visitor.move(best_move(visitor.ask(path)))
    visitor.sees("#notice", "keeps trying")
    site.skip(700)
    visitor.sees(".status", "Your time ran out")
    visitor.mend()
    visitor.sees("#notice", "Your last move was not made")
    shows(visitor, site.ask(path))


def test_it_is_plain_who_is_away_and_they_can_come_back(play, site):
    path = against_ben(site, visitor := play())
    stand_in = site.ask(f"{path}/leave", "ben", "POST")["seats"][1]["bot"]
    visitor.sees(".standing .away", f"Benaway · {stand_in.title()}")
    site.ask(f"{path}/join", "ben", "POST")
    visitor.sees("#toast", "Ben is back")
    visitor.button("Leave the table")
    visitor.agree()
    visitor.has_sent_all()
    visitor.press(".own-rooms a")
    visitor.button("Take my seat back")
    visitor.expect(".away, .suggestion:visible").to_have_count(0)
    assert not site.ask(path)["seats"][0]["away"]


@pytest.mark.drill
def test_a_sudoku_room_counts_stones_as_they_are_laid_and_ends_with_a_rematch(play, site):
    path = against_ben(site, visitor := play(device="touch"), game="sudoku", rules={"level": "easy"})
    watcher = play(f"#/room?id={visitor.id}")
    visitor.sees(".grid:not(.locked)")
    first, *rest = answers(site.ask(path)["position"]["grid"])
    visitor.lay(*first)
    watcher.sees(f".laid[data-cell='{first[0]}']")
    visitor.page.reload()
    visitor.sees(f".laid[data-cell='{first[0]}']")
    for stone in rest:
        visitor.lay(*stone)
    visitor.button("Done")
    for one in (visitor, watcher):
        one.expect(".closing td b").to_have_text([str(len(rest) + 1), "0"])
    rematch = site.ask(f"{path}/rematch", "ben", "POST")
    visitor.button("Join the rematch")
    visitor.sees(".standing", "Ben")
    assert visitor.id == rematch["id"]


@pytest.mark.drill
def test_three_browsers_finish_a_room_through_every_trouble(visit, data):
    """Against the real command, with its own clock, and with the frogs hopping."""
    with RealSite(data) as site:
        people = [visit("#/friends", device, site, reduced_motion=motion) for device, motion in
                  [("mouse", "no-preference"), ("touch", "reduce"), ("mouse", "reduce")]]  # fmt: skip
        host = people[0]
        host.press("summary")
        for name, value in {"clans": 3, "frogs": 6, "tempo": "fast"}.items():
            host.press(f"[name={name}][value='{value}']")
        host.page.select_option("[name=thinking_time]", "30")
        host.button("Open a table")
        link, path = host.page.inner_text(".invitation .share p"), f"rooms/{host.id}"
        for friend in people[1:]:
            friend.page.goto(link)
            friend.sees(".waiting, .standing")

        def turn_after(turn):
            return wait_for(lambda: (room := host.ask(path))["turn"] > turn and room, 300)

        room = host.ask(path)
        while not room["outcome"]:
            mover, turn = people[room["to_move"]], room["turn"]
            move = best_move(mover.ask(path))
            mover.sees(".own")
            if turn == 3:
                mover.sees(".status", "Your time ran out")
            elif turn == 7:
                mover.context.set_offline(True)
                looks_offline(mover)
                mover.move(move)
                time.sleep(1)
                mover.context.set_offline(False)
            elif turn == 11:
                mover.page.reload()
                mover.move(move)
            elif turn == 15:
                site.kill()
                for person in people:
                    looks_offline(person)
                mover.move(move)
                site.start()
            else:
                mover.move(move)
            room = turn_after(turn)
            assert room["moves"][turn][:: len(move) - 1] == ([] if turn == 3 else [move[0], move[-1]])
        for seat, person in enumerate(people):
            person.expect(".closing .own b").to_have_text(str(room["outcome"]["points"][seat]))
            assert sorted(map(int, person.page.locator(".closing td b").all_inner_texts())) == sorted(
                room["outcome"]["points"]
            )
            shows(person, room)
        for person in people:
            person.press(".closing .main")
        for person in people:
            person.sees(".standing li")
        assert len({person.id for person in people} - {room["id"]}) == 1
