import hashlib
import itertools
from types import SimpleNamespace

import pytest
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.errors import Failure
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.polling import Deadline
from ansible_collections.plumbline.cloud.plugins.module_utils._openstack.api import files as file_bodies
from ansible_collections.plumbline.cloud.plugins.module_utils._openstack.image import files

DATA = bytes(range(256)) * 5000


@pytest.fixture
def path(tmp_path):
    (tmp_path / "disk").write_bytes(DATA)
    return tmp_path / "disk"


def test_a_pass_that_was_cut_spoils_neither_the_next_nor_the_hash(path):
    file = files.ImageFile(str(path), Deadline(1))
    assert len(next(iter(file))) < len(DATA)
    assert b"".join(file) == DATA
    for algorithm in ("sha512", "sha256", "md5"):
        assert file.digest(algorithm) == hashlib.new(algorithm, DATA).hexdigest()


def test_time_spent_on_the_file_is_given_back(path, monkeypatch):
    monkeypatch.setattr(file_bodies, "time", SimpleNamespace(monotonic=itertools.count(step=60).__next__))
    given_back = []
    chunks = list(files.ImageFile(str(path), SimpleNamespace(extend=given_back.append)))
    assert given_back == [60] * len(chunks)


@pytest.mark.parametrize("later", [DATA[:-1], DATA + b"x"], ids=["shorter", "longer"])
def test_a_file_that_is_still_being_written_is_refused(path, later):
    file = files.ImageFile(str(path), Deadline(1))
    path.write_bytes(later)
    with pytest.raises(Failure, match="changed while it was being read"):
        list(file)
