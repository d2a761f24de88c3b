"""A `check` of a project as an editor has it, kept for as long as it holds, so that a keystroke needs no new one."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from toolrot.clients.qualified import TOKEN
from toolrot.errors import UnreadableError
from toolrot.facts.catalog import Catalog
from toolrot.facts.digests import added_lines, line_digest
from toolrot.facts.facts import Facts
from toolrot.facts.parts import words_in
from toolrot.model import Finding
from toolrot.references.doc import Doc
from toolrot.run import baseline as accepted
from toolrot.run.check import examine
from toolrot.run.docs import check_doc
from toolrot.sources.repo import Repo
from toolrot.workspace.root import Workspace


class Analysis:
    """`texts` are the open files, by the names that reports give them. Raises ToolrotError where `check` would."""

    def __init__(self, workspace: Workspace, texts: Mapping[str, str]) -> None:
        self._disk = workspace
        #: The text that each open file had when it was checked.
        self._seen: dict[str, str | None] = dict(texts)
        self._unsaved = {path for path, text in texts.items() if text != self._saved_text(path)}
        unsaved: dict[Path, bytes] = {
            workspace.reported(path): texts[path].encode("utf-8", "replace") for path in self._unsaved
        }
        self.repo = Repo(workspace.with_unsaved(unsaved), cached=True)
        # An open file counts even if git ignores it or it is not yet saved, as it does for `check PATH`.
        report, (self.facts, scan) = examine(self.repo, also=list(filter(self._is_prose_or_data, texts)))
        self.skipped = report.skipped
        self._kinds = scan.kinds
        self._accepted = accepted.fingerprints(self.repo)
        self._findings: dict[str, list[Finding]] = defaultdict(list)
        for finding in report.findings:
            if finding.fingerprint not in self._accepted:
                self._findings[finding.path].append(finding)
        #: For each file, a text and its findings. The keystroke's answer and the look after a pause ask for the same.
        self._last_checked: dict[str, tuple[str, list[Finding]]] = {}
        #: The files whose findings all come from their own text and the facts.
        self._self_contained = set(filter(self._is_self_contained, texts))

    @cached_property
    def catalog(self) -> Catalog:
        return Catalog(self.facts)

    def doc(self, path: str, text: str) -> Doc:
        return Doc(path, text, self.repo.settings, self._kinds.get(path))

    def reads(self, path: str) -> bool:
        return path in self._kinds

    def findings(self, path: str, text: str) -> list[Finding] | None:
        """What `check` reports if the file holds `text`. None if it takes a new analysis to tell. Reads nothing."""
        if text == self._seen.get(path):
            return self._findings.get(path, [])
        return self._checked(path, text) if path in self._self_contained else None

    def serves(self, texts: Mapping[str, str]) -> bool:
        """Whether it holds for these open files, given that nothing has changed on disk. It takes in new ones."""
        if not self._unsaved <= texts.keys():
            return False
        for path in texts.keys() - self._seen.keys():
            if self._is_prose_or_data(path) and path not in self._kinds:
                return False
            self._seen[path] = self._saved_text(path)
            if self._is_self_contained(path):
                self._self_contained.add(path)
        return not any(self._teaches(path, text) for path, text in texts.items())

    def _teaches(self, path: str, text: str) -> bool:
        """Whether the edit may change the facts. Source code and plain prose count once they are saved."""
        seen = self._seen[path]
        if text == seen:
            return False
        # The save may have come just before the analysis, and the editor's word of it just after.
        if path in self._unsaved and text == self._saved_text(path):
            return True
        if self.repo.paths.kind(path) == "source":
            return False
        if seen is None or path not in self._self_contained or self._kinds[path] != "doc":
            return True
        if _qualified_names(text) != _qualified_names(seen):
            return True
        if not self.facts.project.harness.former_names.isdisjoint(words_in(text) ^ words_in(seen)):
            return True
        # Whether a stale line is new, or has only moved, is one of the facts.
        known = {finding.fingerprint for finding in self._findings.get(path, ())}
        return any(finding.fingerprint not in known for finding in self._checked(path, text))

    def _checked(self, path: str, text: str) -> list[Finding]:
        last_text, findings = self._last_checked.get(path, (None, []))
        if text != last_text:
            results = check_doc(self.doc(path, text), self._with_new_lines(path, text), self.repo.settings)
            current = (result for result in results if isinstance(result, Finding) and not result.historical)
            findings = [finding for finding in current if finding.fingerprint not in self._accepted]
            self._last_checked[path] = text, findings
        return findings

    def _with_new_lines(self, path: str, text: str) -> Facts:
        """A line that was just typed counts as new, until the next analysis asks git whether it only moved."""
        project = self.facts.project
        if not (project.has_git and self.facts.new_lines_matter):
            return self.facts
        typed = {(path, line_digest(line)) for line in added_lines(self._seen[path] or "", text).values()}
        return self.facts.about(project._replace(new_lines=project.new_lines | typed))

    def _is_self_contained(self, path: str) -> bool:
        seen = self._seen[path]
        return path in self._kinds and seen is not None and self._checked(path, seen) == self._findings.get(path, [])

    def _is_prose_or_data(self, path: str) -> bool:
        return self.repo.paths.kind(path) in ("doc", "data")

    def _saved_text(self, path: str) -> str | None:
        try:
            source = self._disk.source(path)
        except UnreadableError:
            return None
        return source.text if source else None


def _qualified_names(text: str) -> set[bytes]:
    return set(TOKEN.findall(text.replace("\\_", "_").encode("utf-8", "replace")))
