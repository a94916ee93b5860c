"""The built-in body plans, one YAML file each."""

from pathlib import Path

BUILT_IN = {path.stem: path for path in sorted(Path(__file__).parent.glob("*.yaml"))}
DEFAULT = "quadruped"
