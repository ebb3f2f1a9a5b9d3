"""What the README quotes is what the binary says."""

import json

from support import SOURCE_ROOT, ProjectTest

README = (SOURCE_ROOT / "README.md").read_text()


class ReadmeTest(ProjectTest):
    def test_its_finding_is_that_of_the_example(self):
        self.write("docs/example.cu", (SOURCE_ROOT / "docs" / "example.cu").read_bytes())
        quoted = README.split("```text\n")[1].split("```")[0]
        self.assertEqual(quoted.strip(), self.run_checker("docs/example.cu", status=1).stdout.strip())

    def test_it_links_to_every_rule(self):
        for rule in json.loads(self.run_checker("rules", "--format=json", status=0).stdout)["rules"]:
            self.assertIn(f"(rules/{rule['id']}/README.md)", README)
