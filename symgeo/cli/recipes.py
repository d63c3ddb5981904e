"""`symgeo recipes`."""

import json
import textwrap
from pathlib import Path

import click
import yaml

from symgeo.cli.common import emit, format_option


@click.command("recipes")
@click.argument("name", required=False)
@format_option("text", "json")
def command(name: str | None, format: str) -> None:
    """List the recipes that ship with symgeo, or print the one called NAME as a start for your own."""
    from symgeo.families.reading.shelf import recipe_path, recipes

    paths = recipes() if name is None else {name: recipe_path(name)}
    if format == "json":
        entries = [{"name": key, "title": _title(path), "path": str(path)} for key, path in paths.items()]
        emit(json.dumps(entries, indent=2))
    elif name is not None:
        emit(paths[name].read_text(encoding="utf-8"))
    else:
        width = max(map(len, paths)) + 2
        emit("\n".join(key.ljust(width) + textwrap.shorten(_title(path), 80 - width) for key, path in paths.items()))


def _title(path: Path) -> str:
    recipe = yaml.load(path.read_bytes(), getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    return recipe.get("name", path.stem)
