"""Parses the built-in rules when toolrot is built, also for an editable install."""

import sys
from contextlib import suppress
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class PrebuiltRules(BuildHookInterface):
    def initialize(self, *_):
        sys.path.insert(0, str(Path(self.root, "src")))
        from toolrot.config import prebuilt
        from toolrot.config.load import built_in_packs

        with suppress(OSError):  # Built from a read-only folder, it parses them at its first run.
            prebuilt.write(built_in_packs(""))
