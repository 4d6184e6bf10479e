import os
import threading

from rubricator.service.watched import Watched, signature
from tests.server.running import wait_for


def test_a_change_is_noticed_and_a_bad_one_keeps_the_last_value(tmp_path, caplog):
    path = tmp_path / "number"
    watched = Watched(path, lambda path: int(path.read_text()), 0)
    path.write_text("1")
    wait_for(lambda: watched.value == 1, 5)
    path.write_text("zebra")
    wait_for(lambda: watched.problem, 5)
    assert watched.value == 1
    assert "ValueError" in caplog.text
    assert "zebra" not in caplog.text
    path.write_text("22")
    wait_for(lambda: watched.value == 22 and not watched.problem, 5)


def test_the_watcher_ends_with_its_value(tmp_path):
    before = set(threading.enumerate())
    watched = Watched(tmp_path / "number", str, "")
    assert watched.value == ""
    [watcher] = set(threading.enumerate()) - before
    del watched
    watcher.join(5)
    assert not watcher.is_alive()


def test_a_replacement_of_the_same_size_and_time_is_a_change(tmp_path):
    path, other = tmp_path / "a", tmp_path / "b"
    for file in (path, other):
        file.write_text(file.name)
        os.utime(file, (1, 1))
    before = signature(path)
    other.replace(path)
    assert signature(path) != before


def test_a_folder_changes_with_the_files_in_it(tmp_path):
    (tmp_path / "sport").mkdir()
    before = signature(tmp_path)
    (tmp_path / ".DS_Store").touch()
    assert signature(tmp_path) == before
    (tmp_path / "sport" / "1.txt").touch()
    assert signature(tmp_path) != before
