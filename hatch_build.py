"""Builds the client into the wheel, so that installing from a wheel needs no Node."""

import shutil
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class BuildClient(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":  # the Makefile builds the client whenever it changes
            return
        if not (npm := shutil.which("npm")):
            raise RuntimeError("Building Tapseek from source needs Node.js 20.19 or later, with npm.")
        for arguments in (["ci"], ["run", "build"]):
            subprocess.run([npm, *arguments], cwd=Path(self.root, "client_pwa"), check=True)
