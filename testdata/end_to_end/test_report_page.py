"""The web page of `report`, in headless Chromium."""

import json
import os
import re
import tempfile
import time
import unittest

from browser import CHROMIUM, Browser
from database_support import LOCAL, DatabaseTest

MARKUP = "</script><!--<img src=x onerror=alert(1)><b id=injected>{{data}}"


class ReportTest(DatabaseTest):
    def test_the_page_goes_beside_the_database_and_to_the_opener(self):
        self.use_fixture()
        opened = self.scratch / "opened"
        opener = self.write("bin/xdg-open", f'#!/bin/sh\necho "$1" > "$0.part" && mv "$0.part" "{opened}"\n')
        opener.chmod(0o755)
        self.environment["PATH"] = f"{self.root / 'bin'}:{os.environ['PATH']}"
        self.run_checker("report", "--open", status=0)
        deadline = time.monotonic() + 30
        while not opened.exists() and time.monotonic() < deadline:
            time.sleep(0.01)
        page = self.database.with_name("report.html")
        self.assertEqual(opened.read_text(), f"{page}\n")
        self.assertIn(self.findings()[0]["id"], page.read_text())
        self.assertNotIn(str(self.scratch), page.read_text())


@unittest.skipUnless(CHROMIUM, "needs Chromium on PATH")
class PageTest(DatabaseTest):
    @classmethod
    def setUpClass(cls):
        profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        cls.addClassCleanup(profile.cleanup)
        cls.browser = Browser(profile.name)
        cls.addClassCleanup(cls.browser.close)

    def setUp(self):
        super().setUp()
        self.page = self.scratch / "page.html"
        self.use_fixture()

    def tearDown(self):
        self.assertEqual(self.browser.problems(), [])

    def open(self, fragment="", scheme="light"):
        self.run_checker("report", "-o", self.page, status=0)
        self.browser.open(self.page, fragment, scheme)

    def selected_id(self):
        return "".join(self.browser.texts(".permalink"))

    def test_a_link_leads_to_the_source_the_threads_and_the_rule(self):
        finding = next(each for each in self.findings() if len({step["actor"] for step in each["steps"]}) == 2)
        self.open(finding["id"])
        self.assertEqual(self.selected_id(), finding["id"])
        self.assertEqual(self.browser.texts(".line.primary > .number"), [str(finding["line"])])
        self.assertTrue(self.browser.texts(".line.primary .marked"))
        self.assertEqual(set(self.browser.texts(".actor")), {step["actor"] for step in finding["steps"]})
        lefts = self.browser.evaluate("[...document.querySelectorAll('.card')].map(card => card.offsetLeft)")
        self.assertEqual(len(set(zip(lefts, (step["actor"] for step in finding["steps"]), strict=True))), 2)
        self.assertEqual(len(set(lefts)), 2)
        self.assertTrue("".join(self.browser.texts(".prose pre")))

    def test_a_link_reaches_what_the_filters_hide(self):
        hidden = [each for each in self.findings("--all") if each["verdict"] == "intended"]
        for finding in hidden + self.findings("--status", "fixed"):
            self.open(finding["id"])
            self.assertEqual(self.selected_id(), finding["id"])
        self.open("0123")
        self.assertIn("no finding 0123", self.browser.texts("#detail")[0])

    def test_filters_agree_with_the_findings_command(self):
        for fragment, arguments in [("", []), ("status=fixed", ["--status", "fixed"]), ("verdict=all", ["--all"]),
                                    ("rule=stale-poll", ["--rule", "stale-poll"])]:
            self.open(fragment)
            self.assertEqual(len(self.browser.texts(".row")), len(self.findings(*arguments)), fragment)

    def test_the_keyboard_is_enough(self):
        self.open()
        first = self.selected_id()
        self.browser.press("j")
        second = self.selected_id()
        self.assertNotEqual(second, first)
        self.assertEqual(self.browser.evaluate("location.hash"), f"#{second}")
        self.browser.press("ArrowUp")
        self.assertEqual(self.selected_id(), first)
        self.browser.press("/", *second, "Enter")
        self.assertEqual((len(self.browser.texts(".row")), self.selected_id()), (1, second))
        self.browser.press("2")
        self.assertEqual(self.browser.texts("main:not([hidden]) h2"), ["Findings over runs"])
        self.browser.press("1")
        self.assertEqual((len(self.browser.texts(".row")), self.selected_id()), (1, second))

    def test_history_coverage_and_rules(self):
        self.open("view=history")
        bars = self.browser.texts(".bar title")
        self.assertEqual(len(bars), len(self.ask("runs")["runs"]))
        self.assertEqual(sum(map(int, re.findall(r"\d+", bars[-1])[1:])), len(self.findings()))
        self.open("view=coverage")
        incomplete = [kernel["name"] for kernel in self.ask("findings")["kernels"] if kernel["coverage"] != "full"]
        self.assertTrue(incomplete)
        self.assertEqual(self.browser.texts("#view-coverage td:first-child"), incomplete)
        self.open("view=rules")
        for rule in self.browser.texts("#view-rules td:first-child"):
            self.browser.evaluate(f"location.hash = 'view=rules&page={rule}'")
            self.assertEqual(self.browser.texts("#view-rules h2"), [rule])

    def test_the_theme_follows_the_system_and_the_switch(self):
        def is_dark():
            background = self.browser.evaluate("getComputedStyle(document.body).backgroundColor")
            return int(re.findall(r"\d+", background)[0]) < 128

        for scheme in ("light", "dark"):
            self.open(scheme=scheme)
            self.assertEqual(is_dark(), scheme == "dark")
            self.browser.press("t")
            self.assertEqual(is_dark(), scheme == "light")

    def test_hostile_text_stays_text(self):
        self.database.unlink()
        name = MARKUP + "\udcff.cu"
        self.write(name, LOCAL.replace("    atomicAdd(&n, 1);", f"/* é😀 */ atomicAdd(&n, 1); // {MARKUP}\u202e"))
        self.run_checker(name, status=1)
        self.run_checker("triage", self.findings()[0]["id"], "confirmed", "--note", MARKUP, status=0)
        self.open()
        self.assertEqual(self.browser.texts("img, #injected"), [])
        self.assertEqual(self.browser.texts("blockquote"), [MARKUP])
        self.assertIn("onerror=alert(1)>", self.browser.texts("figcaption")[0])
        self.assertIn(MARKUP + "\\u{202e}", self.browser.texts(".line.primary")[0])
        self.assertRegex("".join(self.browser.texts(".line.primary .marked")), r"^atomicAdd")

    def test_an_empty_database_says_so(self):
        self.database.write_bytes(b"")
        self.open()
        self.assertEqual(self.browser.texts("#detail"), ["No run is stored yet."])
        self.browser.press("j", "2", "3", "4")

    def test_ten_thousand_findings_cost_only_the_rows_in_sight(self):
        self.open()
        before, data, after = re.split(r'(?<=id="data">)(.*?)(?=</script>)', self.page.read_text(), maxsplit=1)
        database = json.loads(data)
        strings, (keys, _, *rest) = database["strings"], database["findings"][0]
        self.assertRegex(strings[keys], "^id ")
        database["findings"] = [[keys, len(strings) + number, *rest] for number in range(10_000)]
        strings += [f"{number:016}" for number in range(10_000)]
        self.page.write_text(before + json.dumps(database).replace("<", "\\u003c") + after)
        self.browser.open(self.page, "status=all&verdict=all")
        self.browser.press("End")
        self.assertEqual(self.selected_id(), f"{9999:016}")
        self.assertEqual(len(self.browser.texts(".row[aria-selected=true]")), 1)
        self.assertLess(len(self.browser.texts(".row")), 30)
        self.browser.press("/", *"0004321")
        self.assertEqual(self.selected_id(), f"{4321:016}")
