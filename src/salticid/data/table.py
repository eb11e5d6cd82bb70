"""Reading a CSV of images, as people and spreadsheets save it."""

import csv
import io
import re
from pathlib import Path
from typing import NamedTuple

from charset_normalizer import from_bytes

from salticid.errors import DataError

TABLE_SUFFIXES = (".csv", ".tsv", ".txt")
MAX_TABLE_BYTES = 100_000_000

# Each column goes by the first of its headings that the table has.
_HEADINGS = {
    "path": ("path", "filepath", "imagepath", "file", "filename", "image"),
    "label": ("label", "class", "category"),
    "group": ("group",),
}
_SEPARATORS = ",;\t|"
_LINES_ABOVE_HEADER = 50


class Row(NamedTuple):
    """One image: its path as written, which starts from the table's folder. An absent label or group is ""."""

    name: str
    label: str
    group: str


def is_table(path: Path) -> bool:
    return path.suffix.lower() in TABLE_SUFFIXES and not path.is_dir()


def read_table(path: Path, required: tuple[str, ...] = ("path", "label")) -> list[Row]:
    """The rows of a table whose header names the `required` columns. Other columns are ignored."""
    lines = _lines(path)
    start, separator, header = _find_header(path, lines, required)
    columns = _columns(header)
    reader = csv.reader(lines[start + 1 :], delimiter=separator, skipinitialspace=True, strict=True)
    rows = []
    try:
        for untrimmed in reader:
            cells = [cell.strip() for cell in untrimmed]
            if any(cells) and list(map(_heading, cells)) != header:
                rows.append(_row(cells, columns, len(header), required))
    except (csv.Error, ValueError) as error:
        raise DataError(f"{path}, line {start + 1 + reader.line_num}: {error}") from None
    if not rows:
        raise DataError(f"{path} has a header and no rows")
    return rows


def _lines(path: Path) -> list[str]:
    if not path.is_file():
        raise DataError(f"{path}: no such file or folder")
    if path.stat().st_size > MAX_TABLE_BYTES:
        raise DataError(f"{path} has {path.stat().st_size:,} bytes; the limit for a table is {MAX_TABLE_BYTES:,}")
    text = from_bytes(path.read_bytes(), cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    if text is None:
        raise DataError(f"{path} is not text; save it as CSV in UTF-8")
    return io.StringIO(str(text), newline=None).readlines()


def _find_header(path: Path, lines: list[str], required: tuple[str, ...]) -> tuple[int, str, list[str]]:
    """The first line that names the required columns, and the separator under which it does."""
    for number, line in enumerate(lines[:_LINES_ABOVE_HEADER]):
        for separator in _SEPARATORS:
            header = [_heading(cell) for cell in line.split(separator)]
            columns = _columns(header)
            if columns.keys() >= set(required):
                for position in columns.values():
                    if header.count(header[position]) > 1:
                        raise DataError(f"{path}, line {number + 1}: two columns are named {header[position]!r}")
                return number, separator, header
    raise DataError(f"{path} has no header that names the columns; it needs a line such as: {','.join(required)}")


def _heading(cell: str) -> str:
    return re.sub(r"[\W_]", "", cell).casefold()


def _columns(header: list[str]) -> dict[str, int]:
    positions = {column: [header.index(h) for h in headings if h in header] for column, headings in _HEADINGS.items()}
    return {column: found[0] for column, found in positions.items() if found}


def _row(cells: list[str], columns: dict[str, int], width: int, required: tuple[str, ...]) -> Row:
    if any(cells[width:]):
        raise ValueError(f"{len(cells)} cells under {width} headings; put quotes around a value that holds a separator")
    values = {column: cells[position] for column, position in columns.items() if position < len(cells)}
    for column in required:
        if not values.get(column):
            raise ValueError(f"the {column} is empty in the row of {next(filter(None, cells))!r}")
    return Row(values["path"].replace("\\", "/"), values.get("label", ""), values.get("group", ""))
