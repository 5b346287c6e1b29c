import textwrap

import pytest
from ansible_collections.plumbline.cloud.plugins.plugin_utils._migration.migration import migrate


class Project:
    """A playbook tree. In its files, «old|new» is text that the migration must replace."""

    def __init__(self, root):
        self.root = root
        self.expected = {}

    def write(self, name, text, saved=str.encode):
        pieces = textwrap.dedent(text).removeprefix("\n").replace("»", "«").split("«")
        before, after = (
            saved("".join(piece.split("|")[side] if place % 2 else piece for place, piece in enumerate(pieces)))
            for side in (0, 1)
        )
        file = self.root / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(before)
        self.expected[name] = after
        return file

    def contents(self):
        return {name: (self.root / name).read_bytes() for name in self.expected}

    def run(self, path=".", check_mode=False, report_file=None):
        return migrate(self.root / path, check_mode=check_mode, with_diff=True, report_file=report_file)

    def migrate(self, path="."):
        """Check mode, the real run and a second one, held to each other and to the expected bytes."""
        before = self.contents()
        plan = self.run(path, check_mode=True)
        assert self.contents() == before
        result = self.run(path)
        assert self.contents() == self.expected
        assert plan | {"report": None} == result | {"report": None}
        assert result["changed"] == (before != self.expected)
        assert not self.run(path)["changed"]
        return result


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "project")
