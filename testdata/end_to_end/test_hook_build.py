"""The hook that builds itself. This compiles the whole project once."""

from concurrent.futures import ThreadPoolExecutor

from gate_support import RULE, buggy, clean
from hook_support import HookTest


class BuildingHookTest(HookTest):
    def test_it_names_missing_packages_then_builds_once(self):
        self.install_hook("cusynccheck")
        self.write("a.cu", buggy("k"))
        whole_environment = self.environment
        self.environment = {**whole_environment, "PKG_CONFIG_LIBDIR": str(self.scratch), "PKG_CONFIG_PATH": "",
                            "CUSYNCCHECK_CONDA": "none"}
        self.assertRegex(self.commit(status=1), "missing.*libjansson-dev")
        self.environment = whole_environment

        def run_hook(_):
            return self.run_program("pre-commit", "run", "--files", "a.cu", status=1)

        with ThreadPoolExecutor() as pool:
            outputs = list(pool.map(run_hook, range(2)))
        self.assertEqual(sorted("building the checker" in output for output in outputs), [False, True])
        self.assertEqual([RULE in output for output in outputs], [True, True])

        refused = self.commit(status=1)
        self.assertIn("a.cu:3:5: error", refused)
        self.assertNotIn("building the checker", refused)
        self.write("a.cu", clean("k"))
        self.assertIn("Passed", self.commit())
        self.assertEqual(self.git("status", "--porcelain"), "")
