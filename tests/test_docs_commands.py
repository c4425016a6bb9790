"""The manual's commands run as they are written, on the fixtures and on generated files."""

import re
import shlex
import shutil

import pandas as pd
import pytest

from tests.report.support import command
from tests.support import ROOT
from tests.test_docs import PAGES

BLOCK = re.compile(r"^```sh\n(.*?)^```", re.MULTILINE | re.DOTALL)
# These name a reader's own checkpoint.
ELSEWHERE = re.compile(r"CHECKPOINT|nightly")


def commands_in(block):
    lines = (shlex.split(line, comments=True) for line in block.replace("\\\n", " ").splitlines())
    return [words for words in lines if words[:1] in (["cd"], ["kappa-expectations"])]


BLOCKS = [
    pytest.param(commands_in(block), id=page.name)
    for page in PAGES
    for block in BLOCK.findall(page.read_text())
    if commands_in(block)
]


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "fixtures", "fixtures", ignore=shutil.ignore_patterns("stored"))
    shutil.copy("fixtures/label_studio.json", "export.json")
    feed = pd.DataFrame({"id": range(600), "label": ["buy", "hold", "sell"] * 200})
    for name in ("a", "c", "north", "south"):
        feed.to_csv(f"{name}.csv", index=False)
    for name in ("b", "west"):
        feed.to_parquet(f"{name}.parquet")
    wide = feed.assign(vendor_a=feed.label, vendor_b=feed.label.mask(feed.id < 3, "hold"))
    for name in ("labels", "labels_2027-01-31"):
        wide.assign(ann=feed.label, bo=feed.label, model=feed.label).to_csv(f"{name}.csv")
    long = wide.assign(doc=feed.id).melt("doc", ["vendor_a", "vendor_b"], "worker", "tag")
    long.to_json("ratings.jsonl", orient="records", lines=True)


@pytest.mark.usefixtures("files")
@pytest.mark.parametrize("commands", BLOCKS)
def test_commands_pass(commands, monkeypatch):
    for program, *words in commands:
        if program == "cd":
            monkeypatch.chdir(*words)
            continue
        # Asking for help still refuses a flag that does not exist.
        done = command(*words, *["--help"] * any(map(ELSEWHERE.search, words)))
        assert done.exit_code == 0, (words, done.output)
