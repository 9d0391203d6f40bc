"""What HTTP asks of every route, and the limits for each address."""

import pytest
from fastapi.testclient import TestClient

from tests.helpers.serving import KEY, as_site, solution


def from_address(pond, address):
    """It shares the pond's event loop."""
    client = TestClient(pond.client.app, client=(address, 1))
    client.portal = pond.client.portal
    return client


def test_head_is_get_without_the_body(start):
    pond = start()
    for path in (
        "/health",
        "/v1/days/today",
        "/v1/players/me",
        "/",
        "/page/icon.svg",
        "/page/main.js",
        "/no",
    ):
        got, head = (pond.client.request(method, path, headers=as_site("al")) for method in ("GET", "HEAD"))
        assert (head.status_code, head.headers, head.content) == (got.status_code, got.headers, b"")
    assert pond.client.put("/v1/players/me").headers["allow"] == "DELETE, GET, HEAD, PATCH"
    assert pond.client.head("/v1/days/today/attempts").headers["allow"] == "POST"


@pytest.mark.parametrize("path", ["/v1/days/today", "/page/main.js"])
def test_if_none_match_takes_lists_weak_tags_and_a_star(start, path):
    client = start().client
    tag = client.get(path).headers["etag"]
    for known in (tag, f"W/{tag}", f'{tag}, "other"', f'"a,b",W/{tag} , "c"', "*"):
        for method in ("GET", "HEAD"):
            answer = client.request(method, path, headers={"If-None-Match": known})
            assert (answer.status_code, answer.headers["etag"], answer.content) == (304, tag, b"")
    assert client.get(path, headers=[("If-None-Match", tag), ("If-None-Match", '"x"')]).status_code == 304
    for known in ('"other"', '"*"', f'"x{tag[1:]}'):
        assert client.get(path, headers={"If-None-Match": known}).status_code == 200
    assert client.get("/v1/days/2020-01-01", headers={"If-None-Match": "*"}).status_code == 404


@pytest.mark.parametrize("written", ["https://pond.example/", "HTTPS://Pond.example:443/games/"])
def test_an_origin_works_however_it_was_copied(start, written):
    client, origin = start(origins=[written]).client, {"Origin": "https://pond.example"}
    wanted = "authorization,content-type,idempotency-key,if-none-match,last-event-id"
    asking = {"Access-Control-Request-Method": "GET", "Access-Control-Request-Headers": wanted}
    answer = client.options("/v1/days/today", headers=origin | asking)
    assert (answer.status_code, answer.headers["access-control-allow-headers"]) == (200, wanted)
    headers = client.get("/v1/days/today", headers=origin).headers
    assert headers["access-control-allow-origin"] == origin["Origin"]
    assert "ETag" in headers["access-control-expose-headers"]
    assert client.options("/v1/days/today", headers=asking | {"Origin": "https://bog.example"}).is_error


def test_no_cache_may_keep_a_private_answer(start):
    client = start().client
    answers = [client.post("/v1/players", json={"name": "Al"}), client.get("/v1/players/me")]
    answers += [
        client.get(path, headers=as_site("al"))
        for path in ("/v1/players/me", "/v1/games", "/v1/days/today/ranking")
    ]
    assert {answer.headers["cache-control"] for answer in answers} == {"no-store"}
    assert client.get("/v1/days/today").headers["cache-control"] == "no-cache"


def test_sign_ups_are_counted_by_network(start):
    pond = start(signups_per_minute=2)
    addresses = ["2001:db8::1", "2001:db8::2", "2001:db8::ffff:0:0:3", "2001:db8:0:1::1"]
    addresses += ["192.0.2.1", "::ffff:192.0.2.1", "192.0.2.1", "::ffff:192.0.2.2"]
    answers = [from_address(pond, own).post("/v1/players", json={"name": "Al"}) for own in addresses]
    assert [answer.status_code for answer in answers] == [201, 201, 429, 201] * 2


def test_wrong_tokens_are_counted_by_network_and_right_ones_still_work(start):
    pond = start(requests_per_minute=4)
    guest = pond.guest("Al")

    def guess(number, address):
        client, headers = from_address(pond, address), {"Authorization": f"Bearer {number:043}"}
        if number % 2:
            return client.get("/v1/players/me", headers=headers)
        return client.post("/v1/days/today/attempts", headers=headers, json={"moves": solution()})

    answers = [guess(number, f"2001:db8::{number}") for number in range(6)]
    assert [answer.status_code for answer in answers] == [401] * 4 + [429] * 2
    assert answers[-1].headers["retry-after"] == "60" and guess(7, "192.0.2.1").status_code == 401
    for who in (guest, as_site("bo")):
        assert from_address(pond, "2001:db8::1").get("/v1/players/me", headers=who).status_code == 200


def test_pretending_to_be_the_site_is_limited_on_every_route(start):
    pond = start(requests_per_minute=2)
    for token, last in ((KEY, 200), ("guess", 429)):
        headers = {"Authorization": f"Bearer {token}", "X-Player": "al"}
        assert [pond.client.get("/v1/board", headers=headers).status_code for _ in range(3)] == [
            200,
            200,
            last,
        ]
