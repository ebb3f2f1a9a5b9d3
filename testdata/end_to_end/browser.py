"""Drives headless browsers on local files: Chromium through its DevTools protocol, Firefox through Marionette."""

import base64
import json
import os
import select
import shutil
import signal
import socket
import subprocess
import time
from pathlib import Path

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
FIREFOX = next(filter(None, map(shutil.which, ["firefox-esr", "firefox"])), None)
FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
         "--disable-component-update", "--disable-sync", "--remote-debugging-pipe"]
KEY_CODES = {"Tab": 9, "Enter": 13, "Escape": 27, "End": 35, "Home": 36, "ArrowUp": 38, "ArrowDown": 40}
WEBDRIVER_KEYS = {"Tab": "\ue004", "Enter": "\ue006", "Escape": "\ue00c", "End": "\ue010", "Home": "\ue011",
                  "ArrowUp": "\ue013", "ArrowDown": "\ue015"}
# With port 0, Marionette picks a free one and writes it into the profile. The others keep Firefox off the network.
FIREFOX_SETTINGS = {"marionette.port": 0, "network.dns.disabled": True, "network.captive-portal-service.enabled": False,
                    "network.connectivity-service.enabled": False, "network.trr.mode": 5}


class Browser:
    def close(self):
        os.killpg(self.process.pid, signal.SIGKILL)
        self.process.communicate()

    def evaluate(self, expression):
        """Gives the expression's value after the next frame, when the page has reacted to all that came before."""
        return self.await_value(
            f"new Promise(done => requestAnimationFrame(() => setTimeout(done))).then(() => ({expression}))")

    def each(self, selector, expression):
        return self.evaluate(f"[...document.querySelectorAll({json.dumps(selector)})].map(node => {expression})")

    def texts(self, selector):
        return self.each(selector, "node.textContent")

    def click(self, selector, index=0):
        node = f"document.querySelectorAll({json.dumps(selector)})[{index}]"
        self.evaluate(f"{node}.scrollIntoView({{block: 'nearest'}})")
        box = self.evaluate(f"{node}.getClientRects()[0].toJSON()")
        self.click_at(round(box["x"] + box["width"] / 2), round(box["y"] + box["height"] / 2))

    def go(self, steps):
        """Goes back or forward within the page."""
        self.evaluate("new Promise(done => { addEventListener('hashchange', () => done(), {once: true});"
                      f"setTimeout(done, 10000); history.go({steps}); }})")


class Chromium(Browser):
    def __init__(self, profile):
        # Chromium reads commands from descriptor 3 and answers on 4.
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null', "sh", CHROMIUM, *FLAGS,
             f"--user-data-dir={profile}", *(["--no-sandbox"] if os.geteuid() == 0 else []), "about:blank"],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, bufsize=0, start_new_session=True)
        self.unread, self.events, self.last_id, self.session = b"", [], 0, {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")

    def resize(self, width, height):
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=False)

    def receive(self):
        while b"\0" not in self.unread:
            is_ready = select.select([self.process.stdout], [], [], 120)[0]
            chunk = self.process.stdout.read(1 << 16) if is_ready else b""
            if not chunk:
                raise RuntimeError("Chromium does not answer")
            self.unread += chunk
        message, _, self.unread = self.unread.partition(b"\0")
        self.events.append(json.loads(message))
        return self.events[-1]

    def call(self, method, **parameters):
        self.last_id += 1
        request = {"id": self.last_id, "method": method, "params": parameters, **self.session}
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        while (message := self.receive()).get("id") != self.last_id:
            pass
        if "error" in message:
            raise RuntimeError(message["error"])
        return message["result"]

    def events_named(self, name):
        return [event["params"] for event in self.events if event.get("method") == name]

    def open(self, path, fragment="", scheme="light"):
        self.call("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": scheme}])
        for url in ("about:blank", f"{path.as_uri()}#{fragment}"):
            self.evaluate("0")
            self.events.clear()
            self.call("Page.navigate", url=url)
            while not self.events_named("Page.loadEventFired"):
                self.receive()

    def await_value(self, promise):
        answer = self.call("Runtime.evaluate", expression=promise, awaitPromise=True, returnByValue=True)
        if "exceptionDetails" in answer:
            raise RuntimeError(answer["exceptionDetails"])
        return answer["result"].get("value")

    def click_at(self, x, y):
        for kind in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)

    def press(self, *keys):
        for key in keys:
            text = key if len(key) == 1 else "\r" if key == "Enter" else ""
            for kind in ("keyDown", "keyUp"):
                self.call("Input.dispatchKeyEvent", type=kind, key=key, text=text,
                          windowsVirtualKeyCode=KEY_CODES.get(key, 0))

    def problems(self):
        """Exceptions, console errors, dialogs and requests for anything but the page, since it was opened."""
        requests = [event["request"]["url"] for event in self.events_named("Network.requestWillBeSent")]
        return [*self.events_named("Runtime.exceptionThrown"), *self.events_named("Page.javascriptDialogOpening"),
                *[event for event in self.events_named("Log.entryAdded") if event["entry"]["level"] == "error"],
                *[url for url in requests[1:] if not url.startswith("data:")]]

    def screenshot(self):
        self.evaluate("0")
        return base64.b64decode(self.call("Page.captureScreenshot")["data"])


class Firefox(Browser):
    def __init__(self, profile):
        Path(profile, "user.js").write_text(
            "".join(f'user_pref("{name}", {json.dumps(value)});\n' for name, value in FIREFOX_SETTINGS.items()))
        self.process = subprocess.Popen(
            [FIREFOX, "--headless", "--no-remote", "--marionette", "--profile", profile],
            env={**os.environ, "HOME": profile, "MOZ_REMOTE_ALLOW_SYSTEM_ACCESS": "1"}, stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, start_new_session=True)
        try:
            self.connect(Path(profile, "MarionetteActivePort"))
        except BaseException:
            super().close()
            raise

    def connect(self, port_file):
        deadline = time.monotonic() + 180
        while not (port_file.exists() and port_file.read_text()):
            if time.monotonic() > deadline or self.process.poll() is not None:
                raise RuntimeError("Firefox does not answer")
            time.sleep(0.05)
        with socket.create_connection(("127.0.0.1", int(port_file.read_text())), timeout=180) as connection:
            self.stream = connection.makefile("rwb")
        self.receive()
        self.call("WebDriver:NewSession")
        self.call("WebDriver:SetWindowRect", width=1400, height=1500)

    def close(self):
        self.stream.close()
        super().close()

    def receive(self):
        length = b""
        while (digit := self.stream.read(1)).isdigit():
            length += digit
        return json.loads(self.stream.read(int(length)))

    def call(self, command, **parameters):
        request = json.dumps([0, 0, command, parameters]).encode()
        self.stream.write(b"%d:%s" % (len(request), request))
        self.stream.flush()
        *_, error, result = self.receive()
        if error:
            raise RuntimeError(error)
        return result and result.get("value")

    def in_browser_window(self, script):
        self.call("Marionette:SetContext", value="chrome")
        try:
            return self.call("WebDriver:ExecuteScript", script=script, args=[])
        finally:
            self.call("Marionette:SetContext", value="content")

    def resize(self, width, height):
        """Sizes the page's own frame, since a window cannot be as narrow as a phone."""
        self.in_browser_window(f"gBrowser.selectedBrowser.style.cssText = 'width: {width}px; height: {height}px'")

    def open(self, path, fragment="", scheme="light"):
        self.in_browser_window("Services.console.reset(); Services.prefs.setIntPref("
                               f"'layout.css.prefers-color-scheme.content-override', {int(scheme == 'light')})")
        for url in ("about:blank", f"{path.as_uri()}#{fragment}"):
            self.call("WebDriver:Navigate", url=url)

    def await_value(self, promise):
        return self.call("WebDriver:ExecuteScript", script=f"return {promise}", args=[])

    def act(self, kind, actions):
        self.call("WebDriver:PerformActions", actions=[{"type": kind, "id": kind, "actions": actions}])

    def click_at(self, x, y):
        self.act("pointer", [{"type": "pointerMove", "x": x, "y": y}, {"type": "pointerDown", "button": 0},
                             {"type": "pointerUp", "button": 0}])

    def press(self, *keys):
        self.act("key", [{"type": kind, "value": WEBDRIVER_KEYS.get(key, key)}
                         for key in keys for kind in ("keyDown", "keyUp")])

    def problems(self):
        """The page's exceptions and the requests that its policy refused, since it was opened."""
        return self.in_browser_window(
            "return Services.console.getMessageArray().filter(each => each instanceof Ci.nsIScriptError &&"
            " each.sourceName.startsWith('file:') && !(each.flags & each.warningFlag)).map(each => each.message)")

    def screenshot(self):
        self.evaluate("0")
        return base64.b64decode(self.call("WebDriver:TakeScreenshot", full=False))
