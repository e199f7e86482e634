"""The one kind of failure that users are meant to see."""


class DataError(Exception):
    """Bad input or a bad store. The message is one line that names the file and the cause."""


def missing_extra(what: str, extra: str) -> DataError:
    return DataError(f"{what} needs the {extra} extra: in sctrack's source folder, run pip install '.[{extra}]'")
