"""Reads clvet's YAML files. It is apart from common.py, so that only the scripts that read them need PyYAML."""

from pathlib import Path
from typing import Any

import yaml  # type: ignore[import-untyped]


class TextLoader(yaml.SafeLoader):  # type: ignore[misc]
    """Keeps every scalar as text, as clvet does."""

    yaml_implicit_resolvers = {first: yaml.SafeLoader.yaml_implicit_resolvers[first] for first in ("<", "")}


def read_yaml(path: Path) -> Any:
    return yaml.load(path.read_text(encoding="utf-8"), TextLoader)
