"""Builds the Java half with Maven, so that the wheel carries its jars."""

import re
import shutil
import subprocess
import sysconfig
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class JarsHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        maven = shutil.which("mvn")
        checkout = Path(self.root).parent.parent
        if maven is None or not (checkout / "pom.xml").exists():
            raise RuntimeError("the wheel is built in a checkout, with a JDK and Maven on the PATH")
        shutil.rmtree(Path(self.root, "src", "queryarena", "jars"), ignore_errors=True)
        options = ["--batch-mode", "--quiet", "-Pwheel,!lint", "-Dmaven.test.skip"]
        subprocess.run([maven, *options, "-pl", "apps/python", "package"], cwd=checkout, check=True)
        # One of the jars holds PostgreSQL for this platform.
        build_data["tag"] = "py3-none-" + re.sub(r"\W", "_", sysconfig.get_platform())
