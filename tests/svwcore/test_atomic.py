import errno
import os
import stat

import pytest

from svwcore.atomic import write_atomically

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs links, pipes and modes")


@pytest.mark.parametrize("failure", [OSError(errno.ENOSPC, "No space left on device"), KeyboardInterrupt()])
@pytest.mark.parametrize("old", [None, b"old"])
def test_failed_save_leaves_directory_unchanged(register_model, tmp_path, monkeypatch, failure, old):
    def raise_failure(descriptor):
        raise failure

    if old:
        (tmp_path / "model.svw").write_bytes(old)
    monkeypatch.setattr(os, "fsync", raise_failure)
    with pytest.raises(type(failure)):
        register_model.save(tmp_path / "model.svw")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == ([old] if old else [])


def test_write_error_names_target_path(tmp_path):
    with pytest.raises(FileNotFoundError) as caught:
        write_atomically(tmp_path / "missing" / "model.svw", b"new")
    assert caught.value.filename == str(tmp_path / "missing" / "model.svw")


@posix_only
def test_write_does_not_affect_open_reader(tmp_path):
    (path := tmp_path / "file").write_bytes(b"old")
    with path.open("rb") as reader:
        write_atomically(path, b"new")
        assert (reader.read(), path.read_bytes()) == (b"old", b"new")


@posix_only
def test_write_preserves_symlink_and_permissions(tmp_path):
    (target := tmp_path / "target").touch(0o640)
    (link := tmp_path / "link").symlink_to(target)
    write_atomically(link, b"new")
    assert (link.is_symlink(), target.read_bytes(), stat.S_IMODE(target.stat().st_mode)) == (True, b"new", 0o640)


@posix_only
def test_write_never_exposes_private_content(tmp_path, monkeypatch):
    modes = []
    monkeypatch.setattr(os, "fsync", lambda descriptor: modes.append(stat.S_IMODE(os.fstat(descriptor).st_mode)))
    (tmp_path / "private").touch(0o600)
    write_atomically(tmp_path / "private", b"new")
    assert modes == [0o600]


@posix_only
def test_write_does_not_replace_pipe():
    reader, writer = os.pipe()
    with os.fdopen(reader, "rb") as output:
        with os.fdopen(writer, "wb"):
            write_atomically(f"/dev/fd/{writer}", b"new")
        assert output.read() == b"new"


@posix_only
def test_write_raises_on_symlink_loop(tmp_path):
    (tmp_path / "loop").symlink_to("loop")
    with pytest.raises(OSError, match="loop"):
        write_atomically(tmp_path / "loop", b"new")


def test_write_rejects_read_only_file(tmp_path):
    (path := tmp_path / "file").write_bytes(b"old")
    path.chmod(0o444)
    with pytest.raises(PermissionError, match="read-only"):
        write_atomically(path, b"new")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]


@pytest.mark.skipif(os.name != "posix" or os.geteuid() != 0, reason="only root can change a file's owner")
def test_write_as_root_preserves_owner_and_mode(tmp_path):
    (path := tmp_path / "file").touch(0o600)
    os.chown(path, 1234, 5678)
    write_atomically(path, b"new")
    status = path.stat()
    assert (status.st_uid, status.st_gid, stat.S_IMODE(status.st_mode)) == (1234, 5678, 0o600)


@pytest.mark.parametrize("content", [b"", b"new"])
def test_write_updates_modification_time(tmp_path, content):
    (path := tmp_path / "file").write_bytes(b"old")
    os.utime(path, (0, 0))
    write_atomically(path, content)
    assert path.stat().st_mtime > 0
