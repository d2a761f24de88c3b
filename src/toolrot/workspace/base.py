"""Which commit the change in hand is compared with."""

from collections.abc import Mapping
from typing import NamedTuple

from toolrot.errors import ToolrotError
from toolrot.model import Skip
from toolrot.workspace.git import Git

# pre-commit, GitLab, GitHub, Bitbucket, Azure, Buildkite, Jenkins; and how each names the base.
_BASE_VARIABLES = {
    "PRE_COMMIT_FROM_REF": ("{}",),
    "CI_MERGE_REQUEST_DIFF_BASE_SHA": ("{}",),
    "GITHUB_BASE_REF": ("origin/{}", "{}"),
    "BITBUCKET_PR_DESTINATION_BRANCH": ("origin/{}", "{}"),
    "SYSTEM_PULLREQUEST_TARGETBRANCH": ("origin/{}", "{}"),
    "BUILDKITE_PULL_REQUEST_BASE_BRANCH": ("origin/{}", "{}"),
    "CHANGE_TARGET": ("origin/{}", "{}"),
}


class Base(NamedTuple):
    """`commit` is None before the first commit. `label` ends the sentence "removed from X ..."."""

    commit: str | None
    label: str = "in this change"
    skipped: tuple[Skip, ...] = ()


def find_base(git: Git, since: str | None, environ: Mapping[str, str]) -> Base:
    if since is not None:
        if commit := git.resolve(since):
            return _fork_point(git, commit, since)
        hint = "; this clone is shallow, so fetch it first" if git.shallow else ""
        raise ToolrotError(f"--since {since}: git knows no such commit{hint}")
    for variable, forms in _BASE_VARIABLES.items():
        name = environ.get(variable, "").removeprefix("refs/heads/")
        if not name.strip("0"):
            continue
        refs = [form.format(name) for form in forms]
        if environ.get("GITHUB_REF", "").endswith("/merge") and git.resolve("HEAD^2"):
            refs.append("HEAD^1")  # GitHub checks out a merge whose first parent is the base.
        if commit := next(filter(None, map(git.resolve, refs)), None):
            return _fork_point(git, commit, name)
        reason = f"the base `{name}` ({variable}) is not in this clone, so its removals are not errors; fetch it"
        return Base(git.resolve("HEAD"), skipped=(Skip("history", reason),))
    return Base(git.resolve("HEAD"))


def _fork_point(git: Git, commit: str, name: str) -> Base:
    if fork := git.merge_base(commit):
        return Base(fork, f"since {name}")
    reason = f"this clone has no merge base with `{name}`, so the work tree was compared with it directly"
    return Base(commit, f"since {name}", (Skip("history", reason),))
