"""Observations from a CSV file or a table in memory, with columns matched to variables by name."""

import csv
import io
import os
import re
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from symgeo.core.errors import InputError
from symgeo.tools.learning.descent import Array

DELIMITERS = ",;\t| "
# How far down a file the header may stand, below titles and comments.
HEADER_LINES = 100
# The two ways to write a number, as (decimal mark, thousands separator).
NOTATIONS = [(".", ","), (",", ".")]
SUMMARIES = {"total", "totals", "grand total", "subtotal", "sum", "mean", "average", "median"}
MISSING = {"", "na", "n/a", "#n/a", "nan", "<na>", "null", "none", "-", "?", "."}
EVENTS = {"true": 1, "false": 0, "yes": 1, "no": 0}
INFINITY = r"[+-]?(?:inf|infinity|oo|∞)"
_PANDAS = tuple(map(int, pd.__version__.split(".")[:2]))
# Before 3.1, pandas drops the digits of a number with many leading zeros unless asked not to. 3.1 retires the option.
EVERY_DIGIT = {"float_precision": "round_trip"} if _PANDAS < (3, 1) else {}


@dataclass(frozen=True)
class Data:
    """`values` has a row for each variable. `rows` numbers the observations from 1, as they stand in their source.

    `ends` has three rows: the ends of the interval that holds the last variable, and the entry that it had to exceed.
    """

    values: Array
    rows: Array
    file: str = ""
    header_line: int = 0
    notes: tuple[str, ...] = ()
    unused: tuple[str, ...] = ()
    weights: Array | None = None
    ends: Array | None = None

    def __len__(self) -> int:
        return len(self.rows)

    def of_rows(self, places: Array) -> "Data":
        parts = {name: getattr(self, name) for name in ("values", "rows", "weights", "ends")}
        return replace(self, **{name: part.take(places, axis=-1) for name, part in parts.items() if part is not None})

    def refusal(self, wrong: Array, complaint: str) -> InputError:
        """An error that names the first of the `wrong` observations, which is the one `complaint` describes."""
        first, *others = self.rows[wrong]
        place = f"{self.file}, line {first + self.header_line} (data row {first})" if self.file else f"row {first}"
        more = f". {len(others)} more like it, the next in data row {others[0]}" if others else ""
        return InputError(f"{place}: {complaint}{more}")


Reader = Callable[[pd.Series, str, Data], Array]


def read_data(source: Any, headers: Sequence[str], readers: Sequence[Reader] = ()) -> Data:
    """`source` is a path, a DataFrame, a mapping of columns, or an array. Without `readers`, all are numbers."""
    wanted = list(headers)
    table, data = _read_file(source, wanted) if isinstance(source, str | os.PathLike) else _read_table(source, wanted)
    if not len(data):
        raise InputError(f"{data.file or 'the table'} has no rows of data")
    values = [read(table.iloc[:, i], wanted[i], data) for i, read in enumerate(readers or [numbers] * len(wanted))]
    return replace(data, values=np.array(values))


def _read_table(source: Any, wanted: list[str]) -> tuple[pd.DataFrame, Data]:
    try:
        table = pd.DataFrame(dict(source) if isinstance(source, Mapping) else source)
    except (ValueError, TypeError) as error:
        raise InputError(
            f"the data are not a table ({error}); give a path, a DataFrame, a mapping or an array"
        ) from None
    unnamed = isinstance(source, pd.Series) or list(table.columns) == list(range(len(wanted)))
    header = wanted if unnamed and table.shape[1] == len(wanted) else [str(name) for name in table.columns]
    positions = _positions(header, wanted)
    if positions is None:
        raise InputError(f"the table needs the columns {', '.join(wanted)}, but has {', '.join(header[:12]) or 'none'}")
    return table.iloc[:, positions], Data(np.empty(0), np.arange(1, len(table) + 1), unused=_unused(table, positions))


def _read_file(path: Any, wanted: list[str]) -> tuple[pd.DataFrame, Data]:
    try:
        text = Path(path).read_text(encoding="utf-8-sig", errors="replace").rstrip()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if "\0" in text:
        raise InputError(f"{path} is not UTF-8 text; save it as CSV in UTF-8")
    *above, body = text.split("\n", _header_line(text, wanted, path) - 1)
    delimiter, positions = _header(body.partition("\n")[0], wanted) or ("", [])
    table = _parse(body, delimiter, f"{path}, counting from its header")
    filled = table.notna().any(axis=1).to_numpy()
    # In a single column an empty line is a missing value. In a wider table it is a gap between rows.
    kept = filled if table.shape[1] > 1 else np.ones_like(filled)
    gaps = np.flatnonzero(~kept) + len(above) + 2
    notes = (f"{len(gaps)} empty rows were skipped, the first on line {gaps[0]}",) if len(gaps) else ()
    data = Data(np.empty(0), np.flatnonzero(kept) + 1, str(path), len(above) + 1, notes, _unused(table, positions))
    _refuse_summary(table[kept], data)
    chosen = table.iloc[kept, positions]
    if delimiter == " " and (short := chosen.isna().any(axis=1).to_numpy()).any():
        raise data.refusal(short, "a value is missing, and spaces do not show which; write NA or remove the row")
    if any(dtype.kind == "f" for dtype in chosen.dtypes) and _has_decimal_commas(chosen):
        _refuse_thousands(_parse(body, delimiter, str(path), dtype=str).iloc[kept, positions], data)
    return chosen, data


def _has_decimal_commas(table: pd.DataFrame) -> bool:
    texts = (_text(column) for _, column in table.items() if column.dtype.kind not in "biuf")
    return any(text.str.fullmatch(r"[+-]?[0-9.]*,([0-9]{1,2}|[0-9]{4,})").any() for text in texts)


def _refuse_thousands(table: pd.DataFrame, data: Data) -> None:
    """Beside a column with decimal commas, the points of another may well separate thousands."""
    for name, column in table.items():
        text = _text(column)
        grouped = text.str.fullmatch(r"[+-]?[1-9][0-9]{0,2}\.[0-9]{3}").to_numpy(dtype=bool)
        if grouped.any() and (text.str.contains("[.,]") == grouped).all():
            cell = text.iloc[grouped.argmax()]
            raise data.refusal(
                grouped,
                f"{name} is {cell!r}, which beside decimal commas may mean {float(cell):g} or {cell.replace('.', '')}; "
                "use one decimal mark throughout, and no thousands separator",
            )


def _unused(table: pd.DataFrame, positions: list[int]) -> tuple[str, ...]:
    """The other columns that hold anything. One without a header goes by its number."""
    others = (i for i in range(table.shape[1]) if i not in positions and table.iloc[:, i].notna().any())
    names = {i: str(table.columns[i]).strip() for i in others}
    return tuple(f"number {i + 1}" if name.startswith("Unnamed: ") else name for i, name in names.items())


def _refuse_summary(table: pd.DataFrame, data: Data) -> None:
    """Spreadsheets often end with a total, whose numbers would pass for an observation."""
    for row in range(max(len(table) - len(SUMMARIES), 1), len(table)):
        for column, cell in enumerate(table.iloc[row]):
            if str(cell).strip(" :").casefold() in SUMMARIES and (table.iloc[:, column] == cell).sum() == 1:
                raise data.refusal(np.arange(len(table)) == row, f"{cell!r} marks a summary, not data; remove the row")


def _header_line(text: str, wanted: list[str], path: Any) -> int:
    lines = [line.strip("\n") for line in islice(io.StringIO(text[:1_000_000]), HEADER_LINES)]
    headers = [(number, found[0]) for number, line in enumerate(lines, 1) if (found := _header(line, wanted))]
    # A title such as "Values of x" splits at its spaces too, so that reading comes last.
    for number, _ in sorted(headers, key=lambda header: header[1] == " "):
        return number
    beginning = f"it begins with {lines[0][:80]!r}" if lines else "it is empty"
    raise InputError(
        f"{path} has no header with the column{'s' * (len(wanted) > 1)} {', '.join(wanted)}: {beginning}. "
        "Name the columns after the variables, or match them with --column VARIABLE=HEADER"
    )


def _header(line: str, wanted: list[str]) -> tuple[str, list[int]] | None:
    """The delimiter under which this line names every wanted column, and where those stand."""
    for delimiter in DELIMITERS:
        cells = next(csv.reader([line[:100_000]], delimiter=delimiter, skipinitialspace=True), [])
        if (positions := _positions(cells, wanted)) is not None:
            # A lone column has no delimiter, so a comma in it belongs to a number.
            return (delimiter if len(cells) > 1 else ";"), positions
    return None


def _positions(header: Sequence[str], wanted: Sequence[str]) -> list[int] | None:
    """Letter case counts only where it tells two columns apart."""
    cells, positions = [cell.strip() for cell in header], []
    for name in wanted:
        exact = [i for i, cell in enumerate(cells) if cell == name]
        loose = [i for i, cell in enumerate(cells) if cell.casefold() == name.casefold() and cell not in wanted]
        if len(exact or loose) > 1:
            raise InputError(f"several columns are called {name}; rename all but one")
        positions += exact or loose
    return positions if len(positions) == len(wanted) else None


def _parse(body: str, delimiter: str, place: str, dtype: type | None = None) -> pd.DataFrame:
    try:
        with warnings.catch_warnings(action="error", category=pd.errors.ParserWarning):
            return pd.read_csv(
                io.BytesIO(body.encode()),
                sep=delimiter,
                index_col=False,
                skipinitialspace=True,
                skip_blank_lines=False,
                keep_default_na=False,
                na_values=[""],
                low_memory=False,
                dtype=dtype,
                **EVERY_DIGIT,
            )
    except pd.errors.ParserWarning:
        cause = "line 2 has more fields than the header"
    except pd.errors.ParserError as error:
        cause = str(error).rpartition("error: ")[2].strip()
    raise InputError(f"{place}: {cause}. Give every row as many fields as the header, and close every quote")


def events(column: pd.Series, name: str, data: Data) -> Array:
    """1 for a value that was seen, and 0 for one that was censored."""
    if column.dtype.kind in "biuf":
        values = column.to_numpy(dtype=float, na_value=np.nan)
    else:
        places, cells = pd.factorize(_text(column).str.casefold())
        digits = {cell: int(cell[0]) for cell in cells if re.fullmatch(r"[01]([.,]0{1,2}|\.0*)?", cell)}
        values = np.array([(EVENTS | digits).get(cell, np.nan) for cell in cells])[places]
    if (wrong := (values != 0) & (values != 1)).any():
        cell = column.iloc[wrong.argmax()]
        found = "missing" if pd.isna(cell) else repr(str(cell)[:40])
        raise data.refusal(
            wrong, f"{name} is {found}; write 1, true or yes for a value that was seen, and 0, false or no if censored"
        )
    return values


def numbers_or_blanks(column: pd.Series, name: str, data: Data) -> Array:
    """The end of an interval: NaN where it is missing, and it may be infinite."""
    if column.dtype.kind in "biuf":
        return column.to_numpy(dtype=float, na_value=np.nan)
    text = _text(column).str.casefold()
    blank, infinite = text.isin(MISSING).to_numpy(), text.str.fullmatch(INFINITY).to_numpy(dtype=bool)
    values = numbers(column.astype(object).mask(blank | infinite, "0"), name, data)
    return np.select([blank, infinite], [np.nan, np.where(text.str.startswith("-"), -np.inf, np.inf)], values)


def _text(column: pd.Series) -> pd.Series:
    return column.astype(object).where(column.notna(), "").astype(str).str.strip().str.replace("−", "-")


def numbers(column: pd.Series, name: str, data: Data) -> Array:
    plain = column.dtype.kind in "biuf"
    values = column.to_numpy(dtype=float, na_value=np.nan) if plain else _written_numbers(column, name, data)
    wrong = ~np.isfinite(values)
    if wrong.any():
        cell = column.iloc[wrong.argmax()]
        missing = pd.isna(cell) or str(cell).strip().casefold() in MISSING
        cause = f"{name} is missing" if missing else f"{name} is {str(cell)[:40]!r}, which is not a finite number"
        raise data.refusal(wrong, f"{cause}; correct the value or remove the row")
    return values


def _written_numbers(column: pd.Series, name: str, data: Data) -> Array:
    """Text as numbers, in the notation that reads most of it. What that does not read becomes NaN."""
    text = _text(column)
    if not text.str.contains(",", regex=False).any():
        return _in_notation(text, *NOTATIONS[0])
    with_point, with_comma = (_in_notation(text, *notation) for notation in NOTATIONS)
    if np.isfinite(with_point).all() and np.isfinite(with_comma).all():
        differing = with_point != with_comma
        first = differing.argmax()
        raise data.refusal(
            differing,
            f"{name} is {text.iloc[first]!r}, which may mean {with_point[first]:.15g} or {with_comma[first]:.15g}; "
            "write it with a decimal point and no thousands separator",
        )
    return min(with_point, with_comma, key=lambda values: np.isnan(values).sum())


def _in_notation(text: pd.Series, mark: str, separator: str) -> Array:
    separators = f"[{separator} \u00a0\u202f']"
    whole = rf"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:{separators}[0-9]{{3}})+)"
    readable = text.str.fullmatch(rf"[+-]?(?:{whole}(?:[{mark}][0-9]*)?|[{mark}][0-9]+)(?:[eE][+-]?[0-9]+)?")
    plain = text.str.replace(separators, "", regex=True).str.replace(mark, ".", regex=False)
    return plain.where(readable, "nan").to_numpy(dtype=object).astype(float)
