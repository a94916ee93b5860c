"""Whether the `sam` extra is installed, and the command that installs it."""

import importlib.metadata
import importlib.util
import sys

PACKAGES = ("torch", "transformers")


def has_extra() -> bool:
    return all(importlib.util.find_spec(package) for package in PACKAGES)


def install_advice() -> str:
    """Return the lines that follow "Run" in a message."""
    # The extra's own requirements work however Foundrig itself was installed.
    extra = [
        requirement.partition(";")[0].strip()
        for requirement in importlib.metadata.requires("foundrig") or ()
        if requirement.endswith('"sam"')
    ]
    quoted = " ".join(f'"{requirement}"' for requirement in extra)
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    return (
        f"    {python} -m pip install {quoted}\n"
        '  This is the `sam` extra: pip install ".[sam]" in Foundrig\'s folder does the same.'
    )
