"""Playing the service's page in a browser as a person does, with a mouse or with a finger."""

import copy
import json
import socket
import threading
import time
from contextlib import ExitStack, suppress

import httpx2

from tests.helpers.known_puzzle import CHALLENGE
from tests.helpers.serving import DAY, KEY, NOON, served

DEVICES = {
    "mouse": {"viewport": {"width": 1000, "height": 640}},
    "touch": {"viewport": {"width": 390, "height": 760}, "has_touch": True, "is_mobile": True},
}
PATIENCE = 120_000  # milliseconds, for a busy machine
_CLIENT = httpx2.Client(timeout=PATIENCE / 1000, trust_env=False, headers={"Connection": "close"})
# One call to the browser, where a locator makes several.
_MIDDLE = """async ([selector, patience]) => {
  const end = Date.now() + patience;
  while (!document.querySelector(selector) && Date.now() < end) await new Promise(go => setTimeout(go, 10));
  const { x, y, width, height } = document.querySelector(selector).getBoundingClientRect();
  return [x + width / 2, y + height / 2];
}"""


class Visitor:
    """One browser profile. `errors` has the console's, and every request that left the server."""

    def __init__(self, browser, url, device="mouse", newcomer=False, **options):
        from playwright.sync_api import expect

        expect.set_options(timeout=PATIENCE)
        self.url, self.touch, self.errors, self._expect = url, device == "touch", [], expect
        self.context = browser.new_context(**{"reduced_motion": "reduce"} | DEVICES[device] | options)
        self.context.set_default_timeout(PATIENCE)
        self._size = DEVICES[device]["viewport"]
        if not newcomer:
            self.context.add_init_script("try { localStorage['speedfrog.tutorial'] = '1' } catch {}")
        self._open_page()

    def _open_page(self):
        self.page = page = self.context.new_page()
        page.on("console", lambda line: line.type == "error" and self.errors.append(line.text))
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("request", lambda sent: self.url in sent.url or self.errors.append(sent.url))

    def new_tab(self, address=""):
        tab = copy.copy(self)
        tab._open_page()
        return tab.open(address)

    def open(self, address=""):
        self.page.goto(f"{self.url}/{address}")
        return self

    def start_afresh(self, address):
        """As a new visitor, but without loading the page again."""
        self.context.unroute_all()
        self.page.set_viewport_size(self._size)
        script = "to => { localStorage.clear(); history.replaceState(null, '', to || '#'); "
        self.page.evaluate(script + "dispatchEvent(new Event('hashchange')) }", address)
        return self

    def expect(self, selector):
        return self._expect(self.page.locator(selector))

    def go(self, tab):
        self.press(f"nav [href='#/{tab}']")

    def fail(self, pattern, how="abort", times=None):
        """Make requests fail with no answer or with a status. "lose" drops the server's real answer."""
        from playwright.sync_api import Error

        def handle(route):
            # Meanwhile the server may stop, the tab may close, or `mend` may let the request through.
            with suppress(Error):
                if how == "lose":
                    route.fetch()
            with suppress(Error):
                if how in ("abort", "lose"):
                    route.abort()
                else:
                    route.fulfill(status=how, json={"code": {401: "unauthorized", 500: "internal"}[how]})

        self.context.route(pattern, handle, times=times)

    def mend(self):
        self.context.unroute_all()
        self.wake()

    def wake(self):
        """As when the player comes back from another app."""
        self.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")

    def saved(self, key):
        return json.loads(self.page.evaluate("key => localStorage['speedfrog.' + key] ?? 'null'", key))

    def store(self, values):
        script = (
            "all => { for (const key in all) localStorage['speedfrog.' + key] = JSON.stringify(all[key]) }"
        )
        self.page.evaluate(script, values)

    def reopen(self):
        self.page.evaluate("dispatchEvent(new Event('hashchange'))")

    def resume(self, moves, day=DAY):
        """Spare a test the clicks that others have tried."""
        self.store({f"attempt.{day}.": {"id": CHALLENGE.id, "moves": moves}})
        self.reopen()
        self.sees(".count", str(len(moves)))
        self.sees(".own")

    def has_sent_all(self):
        self.page.wait_for_function("() => !Object.keys(localStorage).some(key => key.includes('.outbox.'))")

    def sees(self, selector, text=""):
        self.page.locator(selector).filter(has_text=text).first.wait_for()

    def press(self, selector):
        element = self.page.locator(selector).first
        element.tap() if self.touch else element.click()

    def button(self, label):
        self.press(f":is(button, a):not([aria-disabled=true]):has-text('{label}'):visible")

    def agree(self):
        self.press("dialog .main")

    def place(self, selector):
        """Its middle on the screen."""
        return self.page.evaluate(_MIDDLE, [selector, PATIENCE])

    def point(self, selector):
        """As `press`, for what is in sight, at a fraction of the cost."""
        (self.page.touchscreen.tap if self.touch else self.page.mouse.click)(*self.place(selector))

    def move(self, *moves):
        for move in moves:
            self.point(f".own[data-pad='{move[0]}'] .ring")
            for _ in range(1 + self.touch):
                self.point(f".target[data-pad='{move[-1]}'] .ring")

    def lay(self, cell, symbol):
        self.point(f"[data-cell='{cell}']")
        self.point(f"[data-symbol='{symbol}']")

    def pads(self, selector):
        return sorted(self.page.locator(selector).evaluate_all("all => all.map(one => +one.dataset.pad)"))

    def give_name(self, name):
        self.page.fill("form.name input", name)
        self.press("form.name button")

    def ask(self, path, **body):
        """The service's own answer to this visitor's player, past the page."""
        player = self.saved("player")
        headers = {"Authorization": f"Bearer {player['token']}"} if player else {}
        options = {"method": "POST", "data": body} if body else {}
        answer = self.context.request.fetch(f"{self.url}/v1/{path}", headers=headers, **options)
        assert answer.ok, answer.text()
        return answer.json()

    @property
    def id(self):
        """Of the game, contest or room on the screen."""
        self.page.wait_for_function("() => location.hash.includes('id=')")
        return self.page.evaluate("location.hash").partition("id=")[2]


class Site:
    """The service in a thread, which is quick to stop and start again. Its clock begins at NOON."""

    def __init__(self, data, **service):
        from pipeline.settings import Settings

        generous = {"requests_per_minute": 100_000, "signups_per_minute": 100_000}
        self.settings = Settings(data=data).with_service(**generous | service)
        self._ahead, self._port, self._server = NOON - time.time(), 0, None

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    def skip(self, seconds):
        self._ahead += seconds

    def start(self):
        import uvicorn

        from pipeline.service.app import create_app
        from pipeline.service.context import Service
        from pipeline.service.interruptions import InterruptingProtocol

        self.service = Service(self.settings, KEY, lambda: time.time() + self._ahead)
        config = uvicorn.Config(
            create_app(self.service), log_config=None, loop="asyncio", http=InterruptingProtocol
        )
        self._server, listener = uvicorn.Server(config), socket.create_server(("127.0.0.1", self._port))
        self._port = listener.getsockname()[1]
        self.url = f"http://127.0.0.1:{self._port}"
        self._thread = threading.Thread(target=self._server.run, args=([listener],))
        self._thread.start()

    def stop(self):
        self._server.should_exit = True
        self._thread.join()

    def ask(self, path, player=None, method=None, **body):
        """The service's answer to one of the site's own players, or to a guest's token in a dict."""
        headers = {}
        if isinstance(player, dict):
            headers = {"Authorization": f"Bearer {player['token']}"}
        elif player:
            headers = {"Authorization": f"Bearer {KEY}", "X-Player": player}
        method = method or ("POST" if body else "GET")
        answer = _CLIENT.request(method, f"{self.url}/v1/{path}", headers=headers, json=body or None)
        assert answer.is_success, answer.text
        return answer.json() if answer.content else None


class RealSite:
    """`speedfrog serve` itself, which can be killed and started again on the same port."""

    def __init__(self, data):
        self._data, self._port, self._running = data, 0, ExitStack()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *error):
        self._running.__exit__(*error)

    def start(self):
        self._process, self.url = self._running.enter_context(served(self._data, "--port", self._port))
        self._port = self.url.rpartition(":")[2]

    def kill(self):
        self._process.kill()
        self._process.wait()
