"""--base: findings are new or old by what a revision gives, not by the lines that changed."""

from gate_support import RULE, RepositoryTest, buggy, caller, clean


class BaseRevisionTest(RepositoryTest):
    def files_on_disk(self):
        return {path: (path.stat().st_mtime_ns, path.read_bytes()) for path in self.root.rglob("*") if path.is_file()}

    def test_only_new_findings_are_shown_and_nothing_is_touched(self):
        self.write("src/a.cu", buggy("old"))
        self.commit()
        self.write("src/a.cu", buggy("staged") + buggy("old"))
        self.git("add", "-A")
        self.write("src/b.cu", buggy("untracked"))
        temporary = self.scratch / "temporary"
        temporary.mkdir()
        self.environment["TMPDIR"] = str(temporary)
        before = self.files_on_disk()
        self.assertEqual(self.shown("--base", "HEAD", ".", cwd=self.root / "src"), ["staged", "untracked"])
        self.assertEqual(self.files_on_disk(), before)
        self.assertEqual(list(temporary.iterdir()), [])

    def test_a_change_to_a_header_makes_a_finding_in_an_untouched_file(self):
        self.write("include/target.h", "#define TARGET out\n")
        self.write("a.cu", '#include <target.h>\n' + buggy("k").replace("&n", "TARGET").replace("*out = n;", ""))
        self.commit()
        self.write("include/target.h", "#define TARGET &n\n")
        self.assertEqual(self.shown("--base", "main", "-I", self.root / "include", "a.cu"), ["k"])

    def test_deleting_a_barrier_makes_a_finding_on_lines_that_nobody_touched(self):
        source = ("__global__ void k(int *out) {\n    __shared__ int s[64];\n    s[threadIdx.x] = out[threadIdx.x];\n"
                  "    __syncthreads();\n    out[threadIdx.x] = s[63 - threadIdx.x];\n}\n" + buggy("old"))
        self.write("a.cu", source)
        self.run_checker("--write-baseline", "known", ".", status=0)
        self.commit()
        self.write("a.cu", source.replace("    __syncthreads();\n", ""))
        self.assertEqual(self.shown("--base", "HEAD", "."), ["k"])
        self.assertEqual(self.shown("--baseline", "known", "."), ["k"])

    def test_a_renamed_file_keeps_its_old_findings(self):
        self.write("a.cu", buggy("old"))
        self.commit()
        self.git("mv", "a.cu", "b.cu")
        self.assertEqual(self.shown("--base", "HEAD", "."), [])

    def test_an_old_finding_in_a_header_is_old_from_a_new_includer(self):
        self.write("count.h", buggy("count", qualifier="__device__"))
        self.write("a.cu", caller("count.h"))
        self.commit()
        self.write("b.cu", caller("count.h"))
        self.assertEqual(self.shown("b.cu"), ["count"])
        self.assertEqual(self.shown("--base", "HEAD", "b.cu"), [])

    def test_generated_headers_serve_the_old_revision_too(self):
        self.write(".gitignore", "generated/\n")
        self.write("generated/config.h", "#define FAST 1\n")
        self.write("a.cu", f'#include "generated/config.h"\n#if FAST\n{buggy("old")}#endif\n')
        self.commit()
        self.assertEqual(self.shown("a.cu"), ["old"])
        self.assertEqual(self.shown("--base", "HEAD", "a.cu"), [])

    def test_removing_a_suppression_brings_its_finding_back(self):
        self.write("a.cu", buggy("k", f"// cusynccheck: ignore[{RULE}] on purpose"))
        self.commit()
        self.write("a.cu", buggy("k"))
        self.assertEqual(self.shown("--base", "HEAD", "."), ["k"])

    def test_a_revision_that_cannot_be_had_is_explained(self):
        for name in "ab":
            self.write(f"{name}.cu", clean(name))
            self.commit()
        self.assertIn("nowhere: unknown revision", self.run_checker("--base", "nowhere", ".", status=2).stderr)
        shallow = self.scratch / "shallow"
        self.git("clone", "-q", "--depth", "1", self.root.as_uri(), shallow)
        self.assertIn("--unshallow", self.run_checker("--base", "HEAD~1", ".", status=2, cwd=shallow).stderr)
        self.assertIn("needs a git repository",
                      self.run_checker("--base", "HEAD", "project/a.cu", status=2, cwd=self.scratch).stderr)
