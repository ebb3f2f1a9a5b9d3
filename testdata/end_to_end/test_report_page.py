"""The web page of `report`, in headless Chromium and Firefox."""

import json
import os
import re
import shlex
import tempfile
import time
import unittest

from browser import CHROMIUM, FIREFOX, Chromium, Firefox
from database_support import LOCAL, LOCAL_FIXED, POLL, DatabaseTest
from support import CHECKER

MARKUP = "</script><!--<img src=x onerror=alert(1)><b id=injected>{{data}}"
PUT = "\n" * 18 + """__device__ inline void put(int *tile, int value) {
    if (value < 0)
        value = -value;
    tile[threadIdx.x] = value;
}
"""
RACE = """#include "put.cuh"
__global__ void mirror(int *out) {
    __shared__ int tile[256];
    put(tile, 7);
    out[threadIdx.x] =\t/* 日本 */ 1000000 + 1000000 + 1000000 + tile[255 - threadIdx.x];
}
void run(int *out) { mirror<<<1, 256>>>(out); }
"""
DEADLOCK = """__global__ void apart(int *out) {
    __shared__ int tile[64];
    tile[threadIdx.x] = 0;
    if (threadIdx.x < 32)
        asm volatile("bar.sync 1, 64;");
    else
        asm volatile("bar.sync 2, 64;");
    out[threadIdx.x] = tile[threadIdx.x];
}
void run(int *out) { apart<<<1, 64>>>(out); }
"""
LONG_FOLDER = "third_party/some_library/include/some_library/kernels/experimental/attention"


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
    browser_class = Chromium

    @classmethod
    def setUpClass(cls):
        profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        cls.addClassCleanup(profile.cleanup)
        cls.browser = cls.browser_class(profile.name)
        cls.addClassCleanup(cls.browser.close)

    def setUp(self):
        super().setUp()
        self.page = self.scratch / "page.html"
        self.use_fixture()
        self.browser.resize(1280, 800)

    def tearDown(self):
        self.assertEqual(self.browser.problems(), [])

    def open(self, fragment="", scheme="light"):
        self.run_checker("report", "-o", self.page, status=0)
        self.browser.open(self.page, fragment, scheme)

    def selected_id(self):
        return "".join(self.browser.texts(".permalink"))

    def listed(self):
        return self.browser.each(".row .path", "node.title")

    def check_afresh(self, files, *options):
        self.database.unlink()
        for name, source in files.items():
            self.write(name, source)
        self.run_checker(".", *options)

    def search_for(self, text, field="search"):
        self.browser.each(f"[name={field}]", f"(node.value = {json.dumps(text)},"
                                             "node.dispatchEvent(new Event('input', {bubbles: true})))")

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
        self.assertEqual(self.browser.texts(".cause .kernel"), incomplete)
        self.open("view=rules")
        rules = self.browser.texts("#view-rules strong")
        self.assertIn("stale-poll", rules)
        for rule in rules:
            self.browser.evaluate(f"location.hash = 'view=rules&page={rule}'")
            self.assertEqual(self.browser.texts("#view-rules h2"), [rule])

    def test_the_theme_follows_the_system_until_it_is_switched_and_is_then_remembered(self):
        def is_dark():
            background = self.browser.evaluate("getComputedStyle(document.body).backgroundColor")
            return int(re.findall(r"\d+", background)[0]) < 128

        for scheme in ("light", "dark"):
            self.open(scheme=scheme)
            self.assertEqual(is_dark(), scheme == "dark")
            self.browser.press("t")
            self.assertEqual(is_dark(), scheme == "light")
            self.open(scheme=scheme)
            is_remembered = is_dark() == (scheme == "light")
            self.browser.evaluate("localStorage.clear()")
            self.assertTrue(is_remembered)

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
        self.browser.evaluate("0")

    def test_back_returns_to_the_finding_before(self):
        self.open("status=all&verdict=all")
        seen = [self.selected_id()]
        self.browser.click(".row .message", 2)
        seen.append(self.selected_id())
        self.browser.press("k")
        seen.append(self.selected_id())
        self.assertEqual(len(set(seen)), 3)
        self.browser.press("/", *"zzz")
        for expected in reversed(seen):
            self.browser.go(-1)
            self.assertEqual(self.selected_id(), expected)
        self.browser.go(1)
        self.assertEqual(self.selected_id(), seen[1])

    def test_the_counts_of_a_run_lead_to_the_findings_that_diff_lists(self):
        self.check_afresh({"back.cu": LOCAL, "gone.cu": LOCAL})
        for files in [{"back.cu": LOCAL_FIXED},
                      {"back.cu": LOCAL, "gone.cu": LOCAL_FIXED, "new.cu": POLL, "dismissed.cu": POLL}]:
            for name, source in files.items():
                self.write(name, source)
            self.run_checker(".", status=1)
        self.run_checker("triage", self.findings("--path", "dismissed.cu")[0]["id"], "intended", status=0)
        diff = {key: [each["path"] for each in self.ask("diff", 2, 3)[key]] for key in ("appeared", "fixed")}
        self.assertEqual(diff, {"appeared": ["back.cu", "new.cu"], "fixed": ["gone.cu"]})
        self.open("view=history")
        self.assertEqual(self.browser.texts("tbody tr:first-child a"), ["+2", "+1", "−1"])
        for index, paths in enumerate([diff["appeared"], ["back.cu"], diff["fixed"]]):
            self.browser.click("tbody tr:first-child a", index)
            self.assertEqual(sorted(self.listed()), paths)
            self.assertIn("in run 3", self.browser.texts("#scope")[0])
            self.browser.go(-1)

    def test_a_label_stands_below_its_expression_at_any_column(self):
        self.check_afresh({"put.cuh": PUT, "a.cu": RACE})
        self.open()
        lefts = "['.code', '.marked', '.note'].map(part => node.querySelector(part).getBoundingClientRect().left)"
        lines = self.browser.each(".line:has(.note)", lefts)
        self.assertGreater(max(mark - start for start, mark, _ in lines), 400)
        for _, mark, label in lines:
            self.assertAlmostEqual(mark, label, delta=1.5)

    def test_the_copied_command_judges_the_marked_findings_in_their_own_database(self):
        other = "it's here/other.db"
        self.check_afresh(dict.fromkeys(["a.cu", "b.cu", "c.cu"], LOCAL), "--db", other)
        self.run_checker("report", "--db", other, "-o", self.page, status=0)
        self.browser.open(self.page)

        def verdicts_after(selector):
            [command] = self.browser.texts(selector)
            self.run_program("sh", "-c", command.replace("cusynccheck", shlex.quote(CHECKER), 1))
            return [finding["verdict"] for finding in self.findings("--all", "--db", other)]

        self.assertEqual(verdicts_after("#detail .command"), ["confirmed", "unreviewed", "unreviewed"])
        self.browser.press("j", "x")
        self.browser.click(".row .box", 2)
        self.browser.each("#marked select", "(node.value = 'intended', node.dispatchEvent(new Event('change')))")
        self.assertEqual(verdicts_after("#marked .command"), ["confirmed", "intended", "intended"])
        self.browser.click("#mark-all")
        self.assertEqual(verdicts_after("#marked .command"), ["intended"] * 3)
        self.browser.click("#mark-all")
        self.assertEqual(self.browser.texts("#marked:not([hidden]), .is-marked"), [])

    def test_the_path_filter_agrees_with_the_findings_command(self):
        names = ["a.cu", "src/a.cu", "src/deep/b.cu", "src2/a.cu", "lib/[x]/c.cu"]
        self.check_afresh(dict.fromkeys(names, LOCAL))
        self.open()
        for glob in ["src", "./src/", "sr", "src*", "*.cu", "a.cu", "src/*.cu", "src/**/a.cu", "**/a.cu", "src?/a.cu",
                     "*/[!a].cu", "src/[a-c].cu", "lib/[x]", "*/deep", "[z-a]", "(", "."]:
            self.search_for(glob, "path")
            self.assertEqual(self.listed(), [finding["path"] for finding in self.findings("--path", glob)], glob)

    def test_a_pasted_place_is_found(self):
        self.check_afresh({"src/a.cu": LOCAL, "src/data.cu": LOCAL, "lib/a.cu": "\n" * 27 + LOCAL})
        self.open()
        heading = self.run_checker("--no-db", "src/a.cu", status=1).stdout.splitlines()[0]
        for pasted in ["a.cu:3", "src/a.cu:3:5", heading, f"{self.root}/src/a.cu:3", " --> src/a.cu:3:5", "../a.cu:3"]:
            self.search_for(pasted)
            self.assertEqual(self.listed(), ["src/a.cu"], pasted)

    def test_the_page_says_when_filters_hide_a_match(self):
        fixed = self.findings("--status", "fixed")[0]["id"]
        self.open(f"search={fixed}")
        self.assertIn("hide 1 more", self.browser.texts("#scope")[0])
        self.browser.click("#scope a")
        self.assertEqual((self.selected_id(), self.browser.texts("#scope")), (fixed, [""]))

    def test_a_link_to_a_rule_with_no_findings_lists_none(self):
        self.check_afresh({"a.cu": LOCAL})
        self.open("rule=stale-poll")
        self.assertEqual((self.browser.texts(".row"), self.browser.each("[name=rule]", "node.value")),
                         ([], ["stale-poll"]))

    def test_a_long_path_keeps_its_file_and_line(self):
        self.check_afresh({f"{LONG_FOLDER}/forward_kernel.cu": LOCAL})
        self.open()
        in_sight = ("node.scrollWidth <= node.clientWidth + 1 && "
                    "node.getBoundingClientRect().right <= node.closest('.where').getBoundingClientRect().right + 1")
        self.assertEqual(self.browser.each(".row :is(.file, .at)", f"{in_sight} && node.textContent"),
                         ["/forward_kernel.cu", ":3"])

    def test_the_lines_that_steps_and_fixes_name_are_quoted_with_their_files(self):
        self.check_afresh({"put.cuh": PUT, "a.cu": RACE})
        self.sql("DELETE FROM edit")
        self.sql("UPDATE finding SET fix = 'add a barrier after line 4 of a.cu, or drop put.cuh:22.'")
        self.open()
        quote = "[...node.children].map(part => part.textContent)"
        write = ["put.cuh:22", "tile[threadIdx.x] = value;"]
        self.assertEqual(sorted(self.browser.each(".card .quote", quote)),
                         [["a.cu:5", RACE.splitlines()[4].strip()], write])
        self.assertEqual(self.browser.each(".fix .quote", quote), [["a.cu:4", "put(tile, 7);"], write])

    def test_verified_edits_are_drawn_as_a_diff(self):
        self.check_afresh({"a.cu": POLL})
        self.open()
        self.run_checker("a.cu", "--fix", status=0)
        heading, before, end = POLL.splitlines()
        after = (self.root / "a.cu").read_text().splitlines()[1]
        self.assertEqual(self.browser.texts(".diff .line"), [f"1 {heading}", f"2-{before}", f"+{after}", f"3 {end}"])

    def test_coverage_gives_the_reasons_and_hints_of_the_terminal(self):
        self.check_afresh({"a.cu": '#include "absent.h"\n__global__ void broken(int *out) { out[0] = = 1; }\n',
                           "binary.cu": b"\0\1\2\3" * 100})
        said = self.run_checker(".", status=2).stderr.replace("`", "")
        self.open("view=coverage")
        [hint], reasons = self.browser.texts(".cause .hint"), self.browser.texts("#view-coverage .reason")
        self.assertIn(f"hint: {hint}\n", said)
        self.assertEqual(len(reasons), 2)
        for reason in reasons:
            self.assertIn(f": {reason}\n", said)
        self.assertIn("absent.h", self.browser.texts("#view-coverage .entries code"))

    def test_a_thread_has_one_colour_everywhere(self):
        self.check_afresh({"put.cuh": PUT, "a.cu": RACE})
        self.open()
        colour = "getComputedStyle(node).color"
        colours = dict(self.browser.each(".actor", f"[node.textContent, {colour}]"))
        self.assertEqual(len(set(colours.values())), 2)
        labels = self.browser.each(".note, .witness .name", f"[node.textContent + ' ', {colour}]")
        for name, expected in colours.items():
            self.assertEqual([each for text, each in labels if text.startswith(f"{name} ")], [expected] * 2)
        self.assertEqual(self.browser.each(".card", "getComputedStyle(node).borderTopColor"),
                         [colours[step["actor"]] for step in self.findings()[0]["steps"]])

    def test_a_deadlock_is_drawn_as_who_waits_for_what(self):
        self.check_afresh({"a.cu": DEADLOCK}, "--select", "barrier-deadlock")
        [finding] = self.findings()
        self.open()
        self.assertEqual(self.browser.texts(".waiter.blocked"), [step["actor"] for step in finding["steps"]])
        self.assertEqual(self.browser.texts(".arrow"), ["waits for ever"] * 2)
        self.assertEqual(sorted(self.browser.texts(".wait .at")), [":5", ":7"])
        self.assertRegex(self.browser.texts(".wait")[0], r"^for phase 0 of .*bar\.sync")
        self.assertEqual(len(self.browser.texts("li.blocked")), 2)

    def test_every_view_fits_a_phone(self):
        self.check_afresh({f"{LONG_FOLDER}/a.cu": DEADLOCK})
        self.write(f"{LONG_FOLDER}/broken.cu", f"__global__ void {'long_name' * 9}(int *out) {{ out[0] = = 1; }}\n")
        self.run_checker(f"{LONG_FOLDER}/broken.cu", status=0)
        self.browser.resize(375, 700)
        self.open()
        self.browser.press("x")
        for fragment in ["", "view=history", "view=coverage", "view=rules", "view=rules&page=shared-race"]:
            self.browser.evaluate(f"location.hash = '{fragment}'")
            self.assertEqual(self.browser.evaluate("innerWidth"), 375)
            too_wide = self.browser.each("html, main, #detail, .runs .table", "node.scrollWidth > node.clientWidth")
            self.assertNotIn(True, too_wide, fragment)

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


@unittest.skipUnless(FIREFOX, "needs Firefox on PATH")
class FirefoxPageTest(PageTest):
    browser_class = Firefox
