import gzip
import os

import pytest

from engine import Scene, UnreadableFile
from engine.formats import UnwritableFile, load, read, read_bytes, save, write_text
from tests.engine.formats.support import GARDEN, changed

ACCENTED = changed(write_text(GARDEN, "bif")[0], "Rain", "Pluie_d'été")


@pytest.mark.parametrize("name", ["a.bif", "A.BIF", "a.bif.gz", "a.Bif.GZ", "a.json", "a.json.gz"])
def test_save_and_load(tmp_path, name):
    path = tmp_path / "cours d'été" / name
    path.parent.mkdir()
    assert save(GARDEN, str(path)) == []
    assert load(path) == GARDEN
    assert path.read_bytes().startswith(b"\x1f\x8b") == name.lower().endswith(".gz")
    assert os.listdir(path.parent) == [name]


def test_the_native_file_keeps_findings_and_others_say_that_they_do_not(tmp_path):
    scene = Scene(GARDEN, evidence={"Grass": "wet"})
    assert save(scene, tmp_path / "a.json") == []
    assert read(tmp_path / "a.json") == (scene, [])
    assert "Findings" in save(scene, tmp_path / "a.bif")[0]


def test_a_failed_save_leaves_the_old_file(tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    path = tmp_path / "a.bif"
    path.write_text("precious")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(UnwritableFile, match="No space left"):
        save(GARDEN, path)
    assert path.read_text() == "precious"
    assert os.listdir(tmp_path) == ["a.bif"]


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX modes and links")
def test_saving_keeps_a_private_file_private_and_a_link_a_link(tmp_path):
    path, link = tmp_path / "a.bif", tmp_path / "link.bif"
    path.touch(0o600)
    link.symlink_to(path)
    save(GARDEN, link)
    assert (link.is_symlink(), path.stat().st_mode & 0o777, load(path)) == (True, 0o600, GARDEN)


@pytest.mark.parametrize("name", ["a.docx", "a", "missing/a.bif"])
def test_a_bad_destination_is_named(tmp_path, name):
    with pytest.raises(UnwritableFile, match=name.split("/")[-1]):
        save(GARDEN, tmp_path / name)


@pytest.mark.parametrize("name", ["missing.bif", ""])
def test_a_missing_file_or_a_folder_is_named(tmp_path, name):
    with pytest.raises(UnreadableFile, match=f"{name} cannot be opened"):
        load(tmp_path / name)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_unicode_and_line_ends_make_no_difference(encoding, newline):
    scene, notes = read_bytes(("// x\n" + ACCENTED).replace("\n", newline).encode(encoding), "a")
    assert (next(iter(scene.network)), notes) == ("Pluie_d'été", [])


def test_an_accent_far_into_the_file_counts():
    assert "Pluie_d'été" in read_bytes((" " * 300_000 + ACCENTED).encode(), "a.bif")[0].network


@pytest.mark.parametrize(("name", "encoding"), [("Pluie_d'été", "cp1252"), ("下雨", "gbk")])
def test_a_code_page_is_named_and_can_be_chosen(name, encoding):
    data = ACCENTED.replace("Pluie_d'été", name).encode(encoding)
    assert "was read as" in read_bytes(data, "a.bif")[1][0]
    scene, notes = read_bytes(data, "a.bif", encoding)
    assert (next(iter(scene.network)), notes) == (name, [])


@pytest.mark.parametrize(
    ("data", "encoding", "words"),
    [
        (b"", None, "empty"),
        (b"\x00\x01\x02" * 50, None, "not text"),
        (b"Dear colleague,", None, "Line 1"),
        (gzip.compress(ACCENTED.encode())[:-9], None, "gzip"),
        (ACCENTED.encode("cp1252"), "utf-8", "Line 3 is not utf-8"),
        (b"network", "klingon", "no text encoding"),
    ],
)
def test_unreadable_bytes(data, encoding, words):
    with pytest.raises(UnreadableFile, match=words):
        read_bytes(data, "a.dat", encoding)
