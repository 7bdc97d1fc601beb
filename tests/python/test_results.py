from pathlib import Path
from typing import Callable

import pandas
import pytest

import termos
from support import ROOT, run

TUTORIAL = ROOT / "scenarios/tutorial"


@pytest.fixture(autouse=True)
def results(scratch_folder_and_environment: None) -> None:
    replay = run("termos", "replay", TUTORIAL / "reply.termos", "--trace", TUTORIAL / "drive.jsonl",
                 "--verdicts", "verdicts.jsonl", "--summary", "summary.json")
    assert replay.returncode == 1


def test_verdicts_make_a_data_frame() -> None:
    frame = pandas.DataFrame(termos.read_verdicts("verdicts.jsonl"))
    assert frame[["scenario", "verdict", "reason", "start", "t", "role.car", "role.station"]].values.tolist() == [
        ["reply", "pass", "done", 5, 5.21, "car1", "rsu"],
        ["reply", "fail", "deadline", 8, 10.01, "car1", "rsu"],
    ]
    failure = frame.iloc[1]
    assert (failure["value.n"], failure["line"], failure["cause"]) == (2, 9, "assert within T")
    assert failure["witness"]["windows"] == [{"config": "Near", "from": 4, "to": None}]
    assert frame["after_end_of"].isna().all()


def test_a_summary_makes_a_data_frame() -> None:
    frame = pandas.DataFrame(termos.read_summary(Path("summary.json"))).set_index("scenario")
    columns = ["kind", "runs", "pass", "fail", "error", "stopped", "run.events", "run.exit", "run.doubts", "run.error"]
    assert frame.loc["reply", columns].tolist() == ["positive", 2, 1, 1, 0, None, 12, 1, [], None]


def test_a_file_saved_on_windows_reads_the_same() -> None:
    original = Path("verdicts.jsonl")
    Path("saved").write_bytes(b"\xef\xbb\xbf" + original.read_bytes().replace(b"\n", b"\r\n\r\n"))
    assert termos.read_verdicts("saved") == termos.read_verdicts(original)


@pytest.mark.parametrize("read, content, message", [
    (termos.read_verdicts, lambda: Path("verdicts.jsonl").read_bytes()[:-20], "file:2: the last line is cut short"),
    (termos.read_verdicts, Path("summary.json").read_bytes, "file:1: this is not a verdict"),
    (termos.read_verdicts, (TUTORIAL / "drive.jsonl").read_bytes, "file:1: this is not a verdict"),
    (termos.read_verdicts, lambda: "{}".encode("utf-16"), "file is not UTF-8"),
    (termos.read_summary, Path("verdicts.jsonl").read_bytes, "file is not a summary"),
    (termos.read_summary, lambda: b"[]", "file is not a summary"),
    (termos.read_summary, bytes, "file is empty"),
])
def test_a_wrong_file_is_named(read: Callable[[str], object], content: Callable[[], bytes], message: str) -> None:
    Path("file").write_bytes(content())
    with pytest.raises(termos.Error, match=message):
        read("file")
