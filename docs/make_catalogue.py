"""Write catalogue.md from the shipped recipes."""

import re
from dataclasses import replace
from pathlib import Path

import symgeo
from symgeo.reports import render
from symgeo.reports.building import build_report

PAGE = Path(__file__).with_name("catalogue.md")
INTRODUCTION = """\
# Catalogue

The metric and the scalar curvature of every shipped recipe, under the name that `symgeo derive` takes. Sizes have their
defaults. `python docs/make_catalogue.py` writes this page.

"""


def catalogue() -> str:
    reports = {
        name: build_report(symgeo.load(name)._derivation, ["metric", "scalar_curvature"]) for name in symgeo.recipes()
    }
    titled = [replace(r, model=replace(r.model, name=f"{r.model.name}: {name}")) for name, r in reports.items()]
    return INTRODUCTION + re.sub("^#", "##", render(titled, "markdown"), flags=re.MULTILINE)


if __name__ == "__main__":
    PAGE.write_text(catalogue(), encoding="utf-8")
