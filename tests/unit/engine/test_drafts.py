import multiprocessing
import os

from ansible_collections.plumbline.cloud.plugins.module_utils._engine.files import atomic_write, remove_drafts


def die_while_writing(path):
    with atomic_write(path) as file:
        file.write(b"half")
        os._exit(1)


def test_only_the_drafts_of_one_file_are_removed(tmp_path):
    wanted, other = tmp_path / "a[1]*.bin", tmp_path / "other.bin"
    wanted.write_bytes(b"whole")
    process = multiprocessing.get_context("fork").Process(target=die_while_writing, args=(wanted,))
    process.start()
    process.join()
    assert len(list(tmp_path.iterdir())) == 2

    with atomic_write(other) as file:
        file.write(b"under way")
        remove_drafts(wanted)
    assert {one.name: one.read_bytes() for one in tmp_path.iterdir()} == {
        wanted.name: b"whole",
        other.name: b"under way",
    }
