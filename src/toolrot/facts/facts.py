"""Everything that is known of a project. It is gathered once, never changes, and holds names only."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import NoReturn

from toolrot.clients.qualified import QualifiedNames
from toolrot.facts import search
from toolrot.facts.fact import Fact, Gone, Named, NameUse, Scope
from toolrot.facts.names import Names
from toolrot.facts.needles import needle
from toolrot.facts.parts import GoneParts
from toolrot.facts.project import ProjectFacts
from toolrot.facts.ref import Ref
from toolrot.facts.removals import Removals
from toolrot.facts.servers import F, Servers
from toolrot.facts.signatures import Signatures, is_about_arguments
from toolrot.facts.targets import Targets
from toolrot.facts.tool_list import ToolList
from toolrot.model import Skip


class Facts:
    """All else is worked out from these fields when it is first asked for."""

    #: About servers and their tools.
    evidence: tuple[Fact, ...]
    about_parts: tuple[Fact, ...]
    about_arguments: tuple[Fact, ...]
    names: Names
    project: ProjectFacts
    #: What the sources could not read.
    skipped: tuple[Skip, ...]
    _unique: Mapping[object, Fact | Skip]

    def __init__(self, found: Iterable[Fact | Skip], names: Names, project: ProjectFacts | None = None) -> None:
        vars(self).update(names=names, project=project or ProjectFacts())
        self._add({}, found)

    def _add(self, known: Mapping[object, Fact | Skip], found: Iterable[Fact | Skip]) -> None:
        # Two facts that differ only in a name's spelling are equal, and both are kept.
        more: dict[object, Fact | Skip] = {
            item if isinstance(item, Skip) else (item, item.ref.server, item.ref.name): item for item in found
        }
        unique = {**known, **more}
        facts = [item for item in unique.values() if not isinstance(item, Skip)]
        vars(self).update(
            _unique=unique,
            evidence=tuple(fact for fact in facts if not (fact.ref.is_part or is_about_arguments(fact))),
            about_parts=tuple(fact for fact in facts if fact.ref.is_part),
            about_arguments=tuple(filter(is_about_arguments, facts)),
            skipped=tuple(item for item in unique.values() if isinstance(item, Skip)),
        )

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(f"Facts never change, so `{name}` cannot be set")

    def plus(self, found: Iterable[Fact | Skip]) -> "Facts":
        more = list(found)
        if not more:
            return self
        other = Facts((), self.names, self.project)
        if all(not isinstance(item, Skip) and is_about_arguments(item) for item in more):
            # Nothing else that was worked out depends on these.
            vars(other).update({name: value for name, value in vars(self).items() if name != "signatures"})
        other._add(self._unique, more)
        return other

    def about(self, project: ProjectFacts) -> "Facts":
        """Return these facts with another `project`. Nothing that was worked out depends on that, so it is kept."""
        other = Facts.__new__(Facts)
        vars(other).update(vars(self), project=project)
        return other

    def of_kind(self, kind: type[F]) -> list[F]:
        return [fact for fact in self.evidence if isinstance(fact, kind)]

    @cached_property
    def servers(self) -> Servers:
        return Servers(self.evidence, self.names)

    @cached_property
    def removals(self) -> Removals:
        return Removals(self.of_kind(Gone), self.servers)

    @cached_property
    def gone_parts(self) -> GoneParts:
        return GoneParts(self.about_parts)

    @cached_property
    def signatures(self) -> Signatures:
        return Signatures(self.about_arguments)

    @cached_property
    def qualified_names(self) -> QualifiedNames:
        return QualifiedNames([*self.servers.live, *self.servers.complete, *self.removals.by_server])

    @cached_property
    def gone_targets(self) -> Targets:
        return Targets(search.gone_targets(self.servers, self.removals, self.names))

    @cached_property
    def old_removal_needles(self) -> set[bytes]:
        """What a line must hold to name something whose mentions count for more where they are new."""
        targets = self.gone_targets.by_server
        old = {item.ref.server for item in self.removals if item.origin.binds_new_lines}
        in_plugins = (needle(name) for name, item in self.removals.in_plugins.items() if item.origin.binds_new_lines)
        return {*in_plugins, *(found for server in old for found in targets[server].needles)}

    @property
    def new_lines_matter(self) -> bool:
        return bool(self.old_removal_needles or self.gone_parts.old_removal_needles)

    @cached_property
    def listed_targets(self) -> Targets:
        return Targets(search.listed_targets(self.servers))

    @cached_property
    def tool_lists(self) -> list[ToolList]:
        """For each server that the lock or the repository's source describes, its tools."""
        from_source = filter(None, (self.servers.from_source(ref.name) for ref in self.servers.with_tools))
        by_server = {members.ref: members for members in (*from_source, *self.servers.complete.values())}
        return [ToolList(by_server[ref], self.names.verbs) for ref in sorted(by_server)]

    @cached_property
    def unknown_to_source(self) -> dict[Ref, list[str]]:
        """For each own server, the names that docs put as its tools, and that neither code nor a removal explains."""
        gone_everywhere = {gone.ref for gone in self.removals if gone.scope == Scope()}
        found: dict[Ref, list[str]] = {}
        for ref in (use.ref for use in self.of_kind(NameUse)):
            if self.servers.tool_name_uses.get(ref) == "unambiguous" and ref not in gone_everywhere:
                found.setdefault(ref.root, []).append(ref.name)
        return found

    @cached_property
    def callable_targets(self) -> Targets:
        wanted = dict.fromkeys([*self.servers.live, *self.servers.complete], ())
        return Targets(search.callable_targets(wanted, self.servers, self.names), with_names=True)

    @cached_property
    def undeclared(self) -> tuple[str, ...]:
        """Servers that docs name, and that neither a config nor a removal accounts for. Each is spelled once."""
        seen = {gone.ref for gone in self.removals}
        found = []
        in_use = {named.ref.name for named in self.of_kind(Named) if named.why.span.path}
        for name in sorted(self.servers.named & in_use):
            if self.servers.is_unknown(name) and not self.servers.near_miss_of(name) and Ref.of(name) not in seen:
                seen.add(Ref.of(name))
                found.append(name)
        return tuple(found)
