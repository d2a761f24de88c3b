"""Reads the history of the project's client configs from git."""

from collections.abc import Mapping

from toolrot.clients.configs import read_config
from toolrot.clients.model import ConfigFile
from toolrot.clients.registry import PROJECT_FILES
from toolrot.engine.project import Project
from toolrot.errors import ToolrotError, UnreadableError
from toolrot.model import Retirement, Skip
from toolrot.references.removals import Revision, infer
from toolrot.syntax.text import Source, decode
from toolrot.workspace.base import Base, find_base
from toolrot.workspace.git import Git, GitError


def retirements_from_git(project: Project, since: str | None = None) -> list[Retirement]:
    git = project.workspace.git
    if git is None:
        if since is not None:
            raise ToolrotError(f"--since {since}: {project.workspace.no_git_reason}")
        reason = f"{project.workspace.no_git_reason}, so only removals under `retired:` are known"
        project.skipped.append(Skip("history", reason))
        return []
    base = find_base(git, since, project.workspace.environ)
    project.skipped += base.skipped
    if git.shallow:
        reason = "this clone is shallow, so removals before its first commit are not known (fetch-depth: 0)"
        project.skipped.append(Skip("history", reason))
    if base.commit is None:
        return []
    try:
        found = _infer(project, git, base, base.commit)
    except GitError as error:
        project.skipped.append(Skip("history", f"git could not read it: {error}"))
        return []
    if any(item.origin == "change" and not item.renamed_to for item in found):
        learn_from_commit(project, base.commit)
    return found


def learn_from_commit(project: Project, commit: str) -> None:
    """Fixing the qualified mentions of a server must not hide the bare names that were learned from them."""
    if git := project.workspace.git:
        project.knowledge.remember(git.grep("mcp__[A-Za-z0-9_-]+[*]?", commit))


def _infer(project: Project, git: Git, base: Base, commit: str) -> list[Retirement]:
    candidates = [*PROJECT_FILES, *(file.path for file in project.configs), *git.deleted_since(commit)]
    # By the name that git stores it under: a config may be a symlink to the real file.
    stored = {project.real_name(path): path for path in reversed(candidates) if project.config_location(path)}
    commits = git.log(list(stored)) if stored else []
    at_base = {name: f"{commit}:{name}" for name in stored} if commits else {}
    wanted = [blob for entry in commits for blob in entry.blobs.values() if blob]
    blobs = git.blobs([*wanted, *at_base.values()])
    if not blobs.keys() >= set(wanted):
        project.skipped.append(Skip("history", "some old versions of the configs are not in this clone, or too large"))

    def revision(label: str, ids: Mapping[str, str | None]) -> Revision:
        known = {stored[name]: blob for name, blob in ids.items() if name in stored and (blob is None or blob in blobs)}
        return Revision(
            label, {path: _parsed(project, path, blobs[blob]) if blob else None for path, blob in known.items()}
        )

    history = (revision(f"in {entry.id[:7]} ({entry.date})", entry.blobs) for entry in commits)
    now = Revision(base.label, dict.fromkeys(stored.values()) | {file.path: file for file in project.configs})
    return list(infer(history, revision("", at_base), now, project.paths.is_sample))


def _parsed(project: Project, path: str, data: bytes) -> ConfigFile | None:
    location = project.config_location(path)
    assert location is not None
    try:
        text = decode(data)
    except UnreadableError:
        text = "binary"
    return read_config(location[0], Source(path, text), location[1], plugin=project.is_plugin(location[1]))
