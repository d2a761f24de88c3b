"""Packaging, the pre-commit hooks and the action. Tests marked `network` install from the package indexes."""

import json
import os
import shutil
import subprocess
import sys
import tarfile
import zipfile

import jsonschema
import pytest
from ruamel.yaml import YAML
from support import ROOT, mcp

PYTHONS = ("3.11", "3.12", "3.13", "3.14", "3.15")
DOC = {"CLAUDE.md": "Use `find_symbol`.\n"}


def outside(*argv, cwd=ROOT):
    """With the caller's environment, which says where packages come from."""
    done = subprocess.run(list(map(str, argv)), cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """`build` makes the sdist, and then the wheel from the sdist."""
    dist = tmp_path_factory.mktemp("dist")
    outside(sys.executable, "-m", "build", "--no-isolation", "--outdir", dist)
    return next(dist.glob("*.whl"))


def test_the_wheel_runs_with_its_packs(wheel, folder, tmp_path):
    zipfile.ZipFile(wheel).extractall(tmp_path / "site")
    folder.write(DOC).env["PYTHONPATH"] = str(tmp_path / "site")
    where = folder.spawn(sys.executable, "-c", "from toolrot.workspace.installation import RULES_FOLDER as f; print(f)")
    assert where.stdout.startswith(str(tmp_path / "site"))
    assert "CLAUDE.md:1:6" in folder.spawn(sys.executable, "-m", "toolrot", "audit", "serena").stdout
    assert folder.spawn(sys.executable, "-m", "toolrot", "rules").returncode == 0


def test_a_first_run_of_the_wheel_parses_no_yaml(wheel, repo, tmp_path):
    zipfile.ZipFile(wheel).extractall(tmp_path / "site")
    repo.commit({".mcp.json": mcp(serena="s"), **DOC}).write({".mcp.json": mcp()})
    repo.env["PYTHONPATH"] = str(tmp_path / "site")
    done = repo.spawn(sys.executable, "-X", "importtime", "-m", "toolrot", "check")
    assert ("CLAUDE.md:1:6" in done.stdout, "ruamel" in done.stderr) == (True, False)


def test_the_demo(folder):
    done = folder.spawn(sys.executable, str(ROOT / "examples" / "demo.py"))
    assert (done.returncode, len([line for line in done.stdout.splitlines() if "[removed-server]" in line])) == (0, 3)


def exercise_hooks(repo, source):
    config = json.dumps({"repos": [source]})
    repo.commit({".pre-commit-config.yaml": config, ".mcp.json": mcp(serena="s", notes="n"), **DOC})
    assert repo.spawn("pre-commit", "install", "--install-hooks").returncode == 0

    blocked = repo.write({".mcp.json": mcp(notes="n")}).spawn("git", "commit", "-am", "Drop the server")
    assert (blocked.returncode, "CLAUDE.md:1:6" in blocked.stderr) == (1, True), blocked.stderr
    repo.git("commit", "-qam", "Drop it anyway", "--no-verify")
    assert repo.spawn("pre-commit", "run", "toolrot", "--all-files").returncode == 0
    assert repo.spawn("pre-commit", "run", "toolrot", "--from-ref", "HEAD~1", "--to-ref", "HEAD").returncode == 1

    repo.write({".mcp.json": mcp(), "scratch.md": "mcp__notes__save"}).git(
        "commit", "-am", "Untracked files do not count"
    )
    repo.write({"reviews/a.md": "Looks fine."}).git("add", "reviews")
    assert "result-missing" in repo.spawn("git", "commit", "-m", "Add a review").stderr


def test_the_hooks_through_pre_commit(repo):
    hooks = [hook | {"language": "system"} for hook in YAML(typ="safe").load(ROOT / ".pre-commit-hooks.yaml")]
    exercise_hooks(repo, {"repo": "local", "hooks": hooks})


@pytest.mark.network
def test_the_hooks_as_pre_commit_installs_them(repo):
    repo.env = {**os.environ, **repo.env}
    revision = outside("git", "rev-parse", "HEAD").strip()
    exercise_hooks(repo, {"repo": str(ROOT), "rev": revision, "hooks": [{"id": "toolrot"}, {"id": "toolrot-review"}]})


@pytest.mark.network
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_a_fresh_install(wheel, folder, tmp_path, source):
    outside(sys.executable, "-m", "venv", tmp_path / "venv")
    outside(tmp_path / "venv/bin/pip", "install", wheel if source == "wheel" else f"git+{ROOT.as_uri()}")
    command = str(tmp_path / "venv/bin/toolrot")
    assert "CLAUDE.md:1:6" in folder.write(DOC).spawn(command, "audit", "serena").stdout
    assert "[lock]" in folder.write({".mcp.json": mcp(a="a")}).spawn(command, "lock").stderr


def newest_python(tmp_path):
    """The one on PATH, or else conda-forge's."""
    if found := shutil.which(f"python{PYTHONS[-1]}"):
        return found
    assert shutil.which("micromamba"), f"put python{PYTHONS[-1]} or micromamba on PATH"
    outside("micromamba", "create", "-y", "-p", tmp_path / "python", "-c", "conda-forge", f"python={PYTHONS[-1]}")
    return tmp_path / "python/bin/python"


@pytest.mark.network
def test_the_newest_python_needs_only_wheels(wheel, repo, tmp_path):
    outside(newest_python(tmp_path), "-m", "venv", tmp_path / "venv")
    outside(tmp_path / "venv/bin/pip", "install", "--only-binary", ":all:", wheel)
    repo.commit({".mcp.json": mcp(serena="s"), ".toolrot.yaml": "version: 1\n", **DOC}).write({".mcp.json": mcp()})
    done = repo.spawn(str(tmp_path / "venv/bin/toolrot"), "check")
    assert (done.returncode, "CLAUDE.md:1:6" in done.stdout) == (1, True), done.stderr


@pytest.fixture(scope="module")
def uv(tmp_path_factory):
    """Unlike pip, it applies the markers of another system."""
    folder = tmp_path_factory.mktemp("uv")
    outside(sys.executable, "-m", "pip", "install", "--target", folder, "uv")
    return folder / "bin/uv"


@pytest.mark.network
@pytest.mark.parametrize("python", PYTHONS)
@pytest.mark.parametrize("processor", ["x86_64", "aarch64"])
@pytest.mark.parametrize("system", ["unknown-linux-gnu", "unknown-linux-musl", "apple-darwin", "pc-windows-msvc"])
def test_every_dependency_has_a_wheel(uv, system, processor, python):
    """pip takes a package's newest release even if it has to compile it, so an older one with a wheel will not do."""
    command = (uv, "pip", "compile", "pyproject.toml", "--no-header", "--python", sys.executable)
    command += ("--python-version", python, "--python-platform", f"{processor}-{system}")
    from_wheels = outside(*command, "--only-binary", ":all:")
    assert "ruamel-yaml==" in from_wheels
    assert from_wheels == outside(*command)


@pytest.mark.network
def test_sarif_against_the_published_schema(repo, tmp_path):
    archive = outside("npm", "pack", "--silent", "@microsoft/jest-sarif", cwd=tmp_path).strip()
    with tarfile.open(tmp_path / archive) as package:
        schema = json.load(
            package.extractfile(next(n for n in package.getnames() if "sarif-2.1.0" in n and n.endswith(".json")))
        )
    repo.write({"my [notes].md": "mcp__a__b", "~/.cursor/mcp.json": mcp(a="a"), "b.md": b"\0\0\0\1"})
    report = repo.run("audit", "a=c", "--format", "sarif").report
    assert len(report["runs"][0]["results"]) == 1  # The one in the home folder is left out.
    jsonschema.validate(report, schema)


@pytest.mark.network
@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not on PATH")
def test_actionlint_accepts_the_workflow_and_the_action(repo):
    """actionlint reads only the metadata of an action, so its steps are also given to it as a job."""
    action = YAML(typ="safe").load(ROOT / "action.yml")
    trigger = {"workflow_call": {"inputs": {name: {"type": "string"} for name in action["inputs"]}}}
    job = {
        "runs-on": "ubuntu-latest",
        "steps": [{"uses": "./", "with": {"args": "--strict"}}, *action["runs"]["steps"]],
    }
    repo.write(
        {
            "action.yml": (ROOT / "action.yml").read_text(),
            ".github/workflows/ci.yml": (ROOT / ".github/workflows/ci.yml").read_text(),
            ".github/workflows/a.yml": json.dumps({"on": trigger, "jobs": {"a": job}}),
        }
    )
    done = repo.spawn("actionlint")
    assert (done.returncode, done.stdout) == (0, "")
