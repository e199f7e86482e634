"""Keeps users' text from running as a formula when a CSV file is opened in a spreadsheet."""

import re

# Some spreadsheets trim spaces first, and some read the full-width signs too.
FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@\uff1d\uff0b\uff0d\uff20]")
NEGATIVE_NUMBER = re.compile(r"-\d+(\.\d+)?")


def as_text(value: str) -> str:
    return f"'{value}" if FORMULA.match(value) and not NEGATIVE_NUMBER.fullmatch(value) else value
