"""Where evidence comes from. A source is one generator, and one line in one of these two tables."""

from collections.abc import Callable, Iterable

from toolrot.facts.fact import Fact
from toolrot.facts.facts import Facts
from toolrot.facts.scan import Scan
from toolrot.model import Skip
from toolrot.sources import (
    backups,
    cloud_agents,
    config_history,
    configs,
    declared,
    dropped_tools,
    earlier_docs,
    installs,
    listed_tools,
    loose_configs,
    marketplaces,
    namesakes,
    packs,
    written,
)
from toolrot.sources.lock import evidence as lock
from toolrot.sources.own_server import arguments as own_arguments
from toolrot.sources.own_server import evidence as own_server
from toolrot.sources.repo import Repo

SOURCES: tuple[Callable[[Repo], Iterable[Fact | Skip]], ...] = (
    declared.retired,
    declared.elsewhere,
    lock.locked,
    configs.configured,
    config_history.departed,
    own_server.lost_tools,
    namesakes.project_names,
)

#: These also read the docs, or build on what the sources before them found.
FOLLOW_UPS: tuple[Callable[[Repo, Facts, Scan], Iterable[Fact | Skip]], ...] = (
    written.in_docs,
    marketplaces.inline_servers,
    own_server.in_earlier_docs,
    own_server.under_each_prefix,
    installs.loaded_by_flag,
    loose_configs.departed,
    installs.inline,
    installs.shipped,
    installs.still_published,
    cloud_agents.built_in,
    earlier_docs.before_removal,
    installs.by_the_user,
    namesakes.of_gone_servers,
    listed_tools.under_gone_servers,
    packs.published,
    dropped_tools.upstream,
    dropped_tools.lost_arguments,
    own_arguments.of_called_tools,
    backups.left_this_machine,  # Last, so that what everyone sees does not build on what one machine shows.
)
