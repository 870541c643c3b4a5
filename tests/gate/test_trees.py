"""The base is what a checkout would be, and any advice on how to get it works."""

import subprocess

import pytest

from fastmines._gate import GateError, trees
from tests.gate.projects import Repository
from tests.support import needs_linux

pytestmark = [pytest.mark.slow, needs_linux]


def follow_advice(step, folder):
    with pytest.raises(GateError, match="run git") as refusal:
        step()
    command = str(refusal.value).rpartition("run ")[2]
    subprocess.run(command, shell=True, cwd=folder, check=True, capture_output=True)


@pytest.mark.parametrize(
    ("before", "after", "text"),
    [("*.txt filter=shout", "", "HELLO\n"), ("", "*.txt filter=shout eol=crlf", "hello\n")],
)
@pytest.mark.parametrize("attributes", [".gitattributes", "data/.gitattributes"])
def test_the_base_goes_through_its_own_filters(tmp_path, attributes, before, after, text):
    files = {"data/a.txt": "hello\n"} | ({attributes: before} if before else {})
    shop = Repository(tmp_path / "shop", files)
    shop.git("config", "filter.shout.smudge", "tr a-z A-Z")
    shop.write({attributes: after})
    contents = shop.contents()
    trees.export_commit(shop.folder, "HEAD", tmp_path / "base")
    assert (tmp_path / "base/data/a.txt").read_bytes() == text.encode()
    assert shop.contents() == contents


@pytest.fixture
def upstream(tmp_path):
    shop = Repository(tmp_path / "shop", {"a": "1"})
    shop.git("branch", "--move", "main")
    shop.git("tag", "v1")
    for branch in ("main", "change"):
        shop.git("checkout", "--quiet", "-B", branch)
        shop.write({"a": branch})
        shop.commit()
    return shop


def test_a_remotes_branch_stands_in_for_a_missing_one(tmp_path, upstream):
    upstream.git("clone", "--quiet", upstream.folder, clone := tmp_path / "clone")
    assert trees.find_commit(clone, "main~1") == upstream.git("rev-parse", "v1").strip()
    upstream.git("-C", clone, "branch", "main", "HEAD")
    assert trees.find_commit(clone, "main") == upstream.git("rev-parse", "change").strip()


@pytest.mark.parametrize("revision", ["main", "origin/main", "main~1", "v1", "HEAD^", "%H", "%h"])
def test_a_shallow_clone_is_told_how_to_get_its_base(tmp_path, upstream, revision):
    if revision.startswith("%"):
        revision = upstream.git("log", "-1", f"--format={revision}", "main").strip()
    upstream.git("clone", "--quiet", "--depth=1", upstream.folder.as_uri(), clone := tmp_path / "c")
    follow_advice(lambda: trees.find_commit(clone, revision), clone)
    expected = upstream.git("rev-parse", revision.removeprefix("origin/")).strip()
    assert trees.find_commit(clone, revision) == expected


def test_a_shallow_submodule_is_told_how_to_get_its_commit(tmp_path):
    library, shop = (
        Repository(tmp_path / "library", {"a": "1"}),
        Repository(tmp_path / "s", {"b": ""}),
    )
    shop.git("submodule", "--quiet", "add", library.folder.as_uri(), "my vendor")
    shop.commit()
    library.write({"a": "2"})
    library.commit()
    shop.git("submodule", "--quiet", "update", "--remote")
    shop.commit()
    clone = tmp_path / "clone"
    shop.git("clone", "--quiet", "--recurse-submodules", "--shallow-submodules", ".", clone)
    follow_advice(lambda: trees.export_commit(clone, "HEAD^", tmp_path / "refused"), clone)
    trees.export_commit(clone, "HEAD^", tmp_path / "base")
    assert (tmp_path / "base/my vendor/a").read_text() == "1"
