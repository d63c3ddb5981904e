"""Where recipes are found: files, and the recipes that ship with the package."""

import os
from pathlib import Path

from symgeo.core.errors import InputError
from symgeo.families.reading.spelling import did_you_mean, keyword, shortened

_PACKAGE = Path(__file__).parents[2]
# A wheel holds the recipes within the package, and a checkout beside it.
SHIPPED = _PACKAGE / "shipped_recipes" if (_PACKAGE / "shipped_recipes").is_dir() else _PACKAGE.parent / "recipes"


def recipes() -> dict[str, Path]:
    """The file of each recipe that ships with symgeo, by name."""
    return shipped_in(SHIPPED)


def shipped_in(folder: Path) -> dict[str, Path]:
    return dict(sorted((path.stem, path) for path in folder.glob("*.yaml")))


def recipe_path(name: str | os.PathLike[str], folder: Path = SHIPPED) -> Path:
    """A file of that name comes before a shipped recipe."""
    text = os.fspath(name)
    if os.path.exists(text) and not os.path.isdir(text):
        return Path(text)
    shipped = shipped_in(folder)
    if (key := keyword(text).replace("_", "-")) in shipped:
        return shipped[key]
    if os.path.isdir(text):
        raise InputError(f"{text} is a folder; name a recipe in it")
    near = [text + ending for ending in (".yaml", ".yml") if os.path.isfile(text + ending)]
    remedy = did_you_mean(text if near else Path(text).stem, near or shipped, "`symgeo recipes` lists those that ship")
    raise InputError(f"there is no file or shipped recipe {shortened(text)!r}; {remedy}")
