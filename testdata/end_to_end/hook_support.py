"""A project whose commits run one of our hooks, through the real pre-commit and from a local git URL."""

import shutil

from gate_support import RepositoryTest
from support import SOURCE_ROOT


def copy_sources(destination):
    """The checkout as it is now, committed or not, without what was built."""
    shutil.copytree(SOURCE_ROOT, destination, ignore=lambda folder, names: [
        name for name in names if folder == str(SOURCE_ROOT) and (name.startswith("build") or name == ".git")])
    return destination


class HookTest(RepositoryTest):
    def install_hook(self, hook_id):
        self.environment["PRE_COMMIT_HOME"] = str(self.scratch / "pre-commit")
        hooks = copy_sources(self.scratch / "hooks")
        self.git("init", "-q", cwd=hooks)
        self.commit(cwd=hooks)
        revision = self.git("rev-parse", "HEAD", cwd=hooks).strip()
        self.write(".pre-commit-config.yaml",
                   f"repos:\n- repo: {hooks.as_uri()}\n  rev: '{revision}'\n  hooks:\n  - id: {hook_id}\n")
        self.commit()
        self.run_program("pre-commit", "install")
