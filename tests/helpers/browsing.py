"""Playing the service's page in a browser as a person does, with a mouse or with a finger."""

import json
import socket
import threading
from contextlib import contextmanager

DEVICES = {
    "mouse": {"viewport": {"width": 1000, "height": 640}},
    "touch": {"viewport": {"width": 390, "height": 760}, "has_touch": True, "is_mobile": True},
}
PATIENCE = 120_000  # milliseconds, for a busy machine
# One call to the browser, where a locator makes several.
_MIDDLE = """async ([selector, patience]) => {
  const end = Date.now() + patience;
  while (!document.querySelector(selector) && Date.now() < end) await new Promise(go => setTimeout(go, 10));
  const { x, y, width, height } = document.querySelector(selector).getBoundingClientRect();
  return [x + width / 2, y + height / 2];
}"""


class Visitor:
    """One browser profile. `errors` has the console's, and every request that left the server."""

    def __init__(self, browser, url, device="mouse", **options):
        from playwright.sync_api import expect

        expect.set_options(timeout=PATIENCE)
        self.url, self.touch, self.errors, self._expect = url, device == "touch", [], expect
        self.context = browser.new_context(**{"reduced_motion": "reduce"} | DEVICES[device] | options)
        self.context.set_default_timeout(PATIENCE)
        self._size = DEVICES[device]["viewport"]
        self.page = page = self.context.new_page()
        page.on("console", lambda line: line.type == "error" and self.errors.append(line.text))
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("request", lambda request: request.url.startswith(url) or self.errors.append(request.url))

    def open(self, address=""):
        self.page.goto(f"{self.url}/{address}")
        return self

    def start_afresh(self, address):
        """As a new visitor, but without loading the page again."""
        self.page.unroute_all()
        self.page.set_viewport_size(self._size)
        script = "to => { localStorage.clear(); history.replaceState(null, '', to || '#'); "
        self.page.evaluate(script + "dispatchEvent(new Event('hashchange')) }", address)
        return self

    def expect(self, selector):
        return self._expect(self.page.locator(selector))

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
        player = json.loads(self.page.evaluate("localStorage['speedfrog.player'] ?? 'null'"))
        headers = {"Authorization": f"Bearer {player['token']}"} if player else {}
        options = {"method": "POST", "data": body} if body else {}
        answer = self.context.request.fetch(f"{self.url}/v1/{path}", headers=headers, **options)
        assert answer.ok, answer.text()
        return answer.json()

    @property
    def id(self):
        """Of the game or contest on the screen."""
        return self.page.url.partition("id=")[2]


@contextmanager
def listening(data, now, port=0, **service):
    """The service on loopback, in a thread: quick to stop and start again, and `now()` is its clock."""
    import uvicorn

    from pipeline.service.app import create_app
    from pipeline.service.context import Service
    from pipeline.settings import Settings

    app = create_app(Service(Settings(data=data).with_service(**service), None, now))
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, loop="asyncio"))
    with socket.create_server(("127.0.0.1", port)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread.start()
        try:
            yield url
        finally:
            server.should_exit = True
            thread.join()
