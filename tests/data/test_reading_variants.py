"""One table, saved in many ways, is read as one result."""

import csv
import datetime as dt
import gzip
import io
import random
import zipfile
from decimal import Decimal

import pandas as pd
import pytest
import xlsxwriter

from core.reading import read_table

SEEDS = range(150)


def make_table(chance):
    rows = chance.choice([12, 40, 200])
    labels = chance.choice([("yes", "no"), (1, 0), ("Fraud", "None")])
    towns = ["Köln", "Paris, TX", 'The "Old" Port', "a;b", "St John's"]
    columns = {
        "ref": [f"C-{1000 + row}" for row in range(rows)],
        "amount": [Decimal(chance.randrange(-(10**5), 10**8)) / 100 for _ in range(rows)],
        "age": [chance.choice([None, *range(18, 30)]) for _ in range(rows)],
        "town": [chance.choice(towns) for _ in range(rows)],
        "day": [dt.datetime(2023, 1, 13) + dt.timedelta(17 * row) for row in range(rows)],
    }
    names = [*chance.sample(sorted(columns), chance.randrange(6)), "label", "score"]
    columns["label"] = [labels[row % 3 > 0] for row in range(rows)]
    columns["score"] = [Decimal(chance.randrange(10**4)) / 10**4 for _ in range(rows)]
    chance.shuffle(names)
    return {name: columns[name] for name in names}


def writer_of_cells(chance, typed):
    marks = chance.choice([{}, {",": ".", ".": ","}, {",": "\xa0", ".": ","}, {",": "'"}])
    money = chance.choice(["{:.2f}", "{:,.2f}", "${:,.2f}", "{:,.2f} €"])
    percent, padding = chance.random() < 0.3, chance.choice(["{}", "{}", " {}", " {} "])
    day = chance.choice(["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y", "%b %d, %Y"])
    missing = chance.choice(["", " ", "N/A", "?", "#N/A", "-", "NULL"])

    def write(name, value, row):
        if value is None:
            return missing
        if typed and not isinstance(value, str):
            return value
        if name == "amount":
            value = money.format(value).translate(str.maketrans(marks))
        elif name == "score":
            value = (f"{value * 100:.2f}%" if percent else f"{value:.4f}").translate(str.maketrans(marks))
        elif name == "day":
            value = value.strftime(day)
        elif name == "label" and row % 7 == 6:
            value = value.upper() if isinstance(value, str) else f"{value}{marks.get('.', '.')}0"
        return padding.format(value)

    return write


def lay_out(chance, table, write, named):
    names, width = list(table), len(table)
    rows = [[write(name, table[name][row], row) for name in names] for row in range(len(table["label"]))]
    for extra in ([], [""] * width, names if named else []):
        if chance.random() < 0.2:
            rows.insert(chance.randrange(2, len(rows)), extra)
    if chance.random() < 0.25:
        rows.append(["Total", *(write(n, sum(table[n]), 0) if n == "score" else "" for n in names[1:])])
    rows += chance.choice([[], [], [[], ["Source: the March export"]]])
    titles = [[], [], [["Monthly report"]], [["Monthly report"], []], [["Exported:", "2024-03-01"], []]]
    if named:
        groups = ["Customer", *[""] * (width - 2), "Model"]
        rows = [*chance.choice([*titles, [groups], [["Made by", "CRM"], ["Rows", "12"], []]]), names, *rows]
        if chance.random() < 0.2:
            at = chance.choice([0, 1, width])
            rows = [[*row[:at], "", *row[at:]] if len(row) >= at else row for row in rows]
        return rows
    return [*chance.choice(titles), *rows]


def as_text(chance, rows):
    if chance.random() < 0.5:  # as a spreadsheet saves it
        rows = [row + [""] * (max(map(len, rows)) - len(row)) for row in rows]
    text = io.StringIO()
    csv.writer(
        text,
        delimiter=chance.choice(",;\t|"),
        lineterminator=chance.choice(["\n", "\r\n", "\r"]),
        quoting=chance.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    ).writerows(rows)
    encoding = chance.choice(["utf-8", "utf-8-sig", "utf-16", "utf-32", "utf-16-be", "cp1252"])
    return (("\ufeff" if encoding == "utf-16-be" else "") + text.getvalue()).encode(encoding)


def as_workbook(rows):
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True, "default_date_format": "dd/mm/yy"}) as book:
        sheet = book.add_worksheet()
        for position, row in enumerate(rows):
            sheet.write_row(position, 0, row)
    return buffer.getvalue()


def as_zip(data):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("export/table", data)
    return buffer.getvalue()


def save(seed):
    chance = random.Random(seed)
    table, typed, named = make_table(chance), chance.random() < 0.2, chance.random() < 0.8
    rows = lay_out(chance, table, writer_of_cells(chance, typed), named)
    data = as_workbook(rows) if typed else as_text(chance, rows)
    return table, named, chance.choice([bytes, bytes, gzip.compress, as_zip])(data)


@pytest.mark.parametrize("seed", SEEDS)
def test_one_table_saved_in_many_ways(seed):
    table, named, data = save(seed)
    frame = read_table(data, "export").frame
    assert list(frame) == (list(table) if named else [f"column {i + 1}" for i in range(len(table))])
    for found, expected in zip(frame.values.T, table.values(), strict=True):
        values = [float(value) if isinstance(value, Decimal) else value for value in expected]
        assert [None if pd.isna(value) else value for value in found] == values
