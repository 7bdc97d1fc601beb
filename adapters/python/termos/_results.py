"""Reads the files of --verdicts and --summary as flat records, such as `pandas.DataFrame` takes."""

from __future__ import annotations

import json
from contextlib import contextmanager
from typing import Any, Iterator, TextIO

from ._error import Error
from ._settings import FilePath

Record = dict[str, Any]

WRONG_CONTENT = (KeyError, TypeError, AttributeError)


def read_verdicts(path: FilePath) -> list[Record]:
    """A record for each line of a --verdicts file, with `role.NAME` for each role and `value.NAME` for each variable.

    No violation here does not mean a clean run: the exit status, which the summary repeats, says that.
    """
    records = []
    with opened(path) as file:
        for number, line in enumerate(file, 1):
            if not line.strip():
                continue
            try:
                records.append(flatten_verdict(json.loads(line)))
            except (json.JSONDecodeError, *WRONG_CONTENT) as error:
                is_cut = isinstance(error, json.JSONDecodeError) and not line.endswith("\n")
                problem = "the last line is cut short, or" if is_cut else "this is"
                raise Error(f"{path}:{number}: {problem} not a verdict as --verdicts writes it") from None
    return records


def read_summary(path: FilePath) -> list[Record]:
    """A record for each scenario of a --summary file. Each repeats the facts of the run, as `run.exit` and so on."""
    with opened(path) as file:
        text = file.read()
    if not text.strip():
        raise Error(f"{path} is empty: the run has not ended, or was killed")
    try:
        summary = json.loads(text)
        scenarios = summary.pop("scenarios")
        run = prefixed("run", {**summary, "error": summary.get("error")})
        return [{"scenario": name, **row, "stopped": row.get("stopped"), **run} for name, row in scenarios.items()]
    except (json.JSONDecodeError, *WRONG_CONTENT):
        raise Error(f"{path} is not a summary as --summary writes it") from None


def flatten_verdict(verdict: Record) -> Record:
    roles = verdict.pop("roles")
    witness = verdict.pop("witness", None)
    details = witness or {}
    cause = details.get("cause") or {}
    return {
        **{key: verdict[key] for key in ("scenario", "verdict", "reason", "start", "t")},
        **prefixed("role", roles),
        **prefixed("value", details.get("values", {})),
        "line": cause.get("line"),
        "cause": cause.get("text"),
        "after_end_of": None,
        **verdict,
        "witness": witness,
    }


def prefixed(prefix: str, record: Record) -> Record:
    return {f"{prefix}.{key}": value for key, value in record.items()}


@contextmanager
def opened(path: FilePath) -> Iterator[TextIO]:
    try:
        with open(path, encoding="utf-8-sig") as file:
            yield file
    except UnicodeDecodeError:
        raise Error(f"{path} is not UTF-8 text") from None
