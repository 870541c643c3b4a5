"""Each side is a checkout, and any advice on how to get the base works."""

import shutil
import subprocess

import pytest

from fastmines._gate import GateError, trees
from fastmines._gate.project import Project
from tests.gate.projects import Repository, contents_of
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
    trees.check_out_commit(shop.folder, trees.find_commit(shop.folder, "HEAD"), tmp_path / "base")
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
    commit = trees.find_commit(clone, "HEAD^")
    follow_advice(lambda: trees.check_out_commit(clone, commit, tmp_path / "refused"), clone)
    trees.check_out_commit(clone, commit, tmp_path / "base")
    assert (tmp_path / "base/my vendor/a").read_text() == "1"


def as_git_sees(shop, folder):
    questions = [
        "rev-parse HEAD --show-prefix --is-shallow-repository",
        "describe --tags --always --dirty",
        "diff-index --name-only HEAD",
        "status --porcelain",
        "log --format=%H",
        "remote --verbose",
        "ls-files",
    ]
    return [shop.git("-C", folder, *question.split()) for question in questions]


@pytest.mark.parametrize(
    "making",
    [
        "clone {url} {to}",
        "clone --depth=2 {url} {to}",
        "clone --filter=blob:none {url} {to}",
        "clone --shared . {to}",
        "worktree add --detach {to}",
        "clone --bare . {to}.git; -C {to}.git worktree add {to} change",
    ],
    ids=["clone", "shallow", "partial", "shared", "worktree", "bare"],
)
def test_git_says_of_each_side_what_it_would_of_the_users_checkout(tmp_path, upstream, making):
    own, base, work = (tmp_path / name for name in ("own", "base", "work"))
    upstream.git("config", "uploadpack.allowFilter", "true")
    for words in making.split(";"):
        upstream.git(*words.format(url=upstream.folder.as_uri(), to=own).split())
    for name in ("a", "staged", "untracked"):
        (own / name).write_text("new")
    upstream.git("-C", own, "add", "staged")
    before = contents_of(tmp_path)
    trees.check_out_commit(own, commit := trees.find_commit(own, "HEAD^"), base)
    trees.check_out_working_tree(own, Project(own, tmp_path).files, work)
    seen = as_git_sees(upstream, base), as_git_sees(upstream, work)
    for side in (base, work):
        assert upstream.git("-C", side, "rev-parse", "--show-toplevel").strip() == str(side)
        upstream.git("-C", side, "commit", "--all", "--allow-empty", "--message=By a test")
        upstream.git("-C", side, "tag", "by-a-test")
        shutil.rmtree(side)
    assert contents_of(tmp_path) == before
    assert seen[1] == as_git_sees(upstream, own)
    upstream.git("-C", own, "checkout", "--quiet", "--force", commit)
    (own / "untracked").unlink()
    assert seen[0] == as_git_sees(upstream, own)


def test_a_submodule_is_a_checkout_of_its_own(tmp_path, upstream):
    shop = Repository(tmp_path / "parent", {"b": ""})
    shop.git("submodule", "--quiet", "add", upstream.folder, "vendor")
    shop.git("config", "submodule.recurse", "true")
    shop.commit()
    trees.check_out_commit(shop.folder, trees.find_commit(shop.folder, "HEAD"), tmp_path / "base")
    files = Project(shop.folder, tmp_path).files
    trees.check_out_working_tree(shop.folder, files, tmp_path / "work")
    for side in (tmp_path / "base", tmp_path / "work"):
        top = shop.git("-C", side / "vendor", "rev-parse", "--show-toplevel")
        assert top.strip() == str(side / "vendor")
        for part in ("", "vendor"):
            assert as_git_sees(shop, side / part) == as_git_sees(shop, shop.folder / part)
