import gzip
import io
import sys
import zipfile

import pytest

from tests.io.s3 import KEY, SECRET
from tests.io.support import (
    CLEAN,
    FRAME,
    PAIR,
    assert_clean,
    checked,
    invoke,
    refused,
    saved_as,
    written,
)

pytestmark = pytest.mark.usefixtures("small_blocks")
HALVES = {"day=1/part-0.csv": FRAME[:30], "day=2/part-0.csv": FRAME[30:].iloc[:, ::-1]}
FEEDS = ["--key", "id", "--column", "vendor_a", "--min", "0"]


@pytest.fixture
def folder(tmp_path):
    for name, half in HALVES.items():
        written(tmp_path, half.to_csv(index=False), f"feed/{name}")
    for name in ("_SUCCESS", "day=1/.part-0.csv.crc", "_temporary/0/part-1.csv"):
        written(tmp_path, CLEAN, f"feed/{name}")
    return tmp_path / "feed"


def zipped(folder, members):
    with zipfile.ZipFile(folder / "export.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return folder / "export.zip"


@pytest.mark.parametrize("pattern", ["", "*/*.csv", "**/part-?.csv", "day=[12]/*"])
def test_parts_are_one_table_whatever_the_order_of_their_columns(folder, pattern):
    assert_clean(folder / pattern)
    assert checked(folder / pattern, *PAIR, "--where", "day=2")["n_items"] == 20


def test_a_name_that_exists_is_not_a_pattern(tmp_path):
    assert_clean(written(tmp_path, CLEAN, "batch [1]/labels[2].csv"))
    assert_clean(tmp_path / "batch [1]" / "*.csv")


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("day=3/a.csv", "", "day=3/a.csv cannot be read: it is empty"),
        ("day=3/a.csv", CLEAN + "50,x", "day=3/a.csv cannot be read: line 52"),
        ("copy.parquet", FRAME.to_parquet(), "different formats"),
    ],
    ids=["empty", "cut", "other format"],
)
def test_a_part_that_cannot_be_read_gives_no_verdict(folder, name, content, words):
    written(folder, content, name)
    assert words in refused(folder, *PAIR)


def test_a_pattern_that_matches_nothing_gives_no_verdict(folder):
    assert "it has no files" in refused(folder / "*.csv", *PAIR)


def test_feeds_may_not_share_a_part(folder, tmp_path):
    (tmp_path / "link.csv").hardlink_to(folder / "day=1/part-0.csv")
    assert "same_source" in refused(folder, tmp_path / "link.csv", *FEEDS)
    assert checked(folder, folder, *FEEDS, "--other-column", "vendor_b")["n_items"] == 50


def test_an_output_may_not_become_a_part(folder):
    output = folder / "day=1" / "disputes.csv"
    assert "would change the input" in refused(folder / "*/*.csv", *PAIR, "--disputes", output)


@pytest.mark.parametrize("suffix", ["csv", "csv.gz", "jsonl", "parquet", "xlsx"])
def test_a_zip_of_one_file_is_read(tmp_path, suffix):
    content = saved_as(tmp_path, FRAME, f"a.{suffix}").read_bytes()
    assert_clean(zipped(tmp_path, {f"out/a.{suffix}": content, "__MACOSX/._a.csv": "x"}))


def test_a_zip_that_has_several_files_or_is_damaged_is_refused(tmp_path):
    assert "'a.csv' and 'b.csv'" in refused(
        zipped(tmp_path, {"a.csv": CLEAN, "b.csv": CLEAN}), *PAIR
    )
    whole = zipped(tmp_path, {"a.csv": CLEAN}).read_bytes()
    for damaged in (whole[:-30], whole[:80] + bytes(4) + whole[84:]):
        assert "cannot be read" in refused(written(tmp_path, damaged, "export.zip"), *PAIR)


def overwritten_table(where, **options):
    write = pytest.importorskip("deltalake").write_deltalake
    write(where, FRAME.assign(vendor_b=FRAME.vendor_a, day=0), partition_by="day", **options)
    write(where, FRAME.assign(day=FRAME.id // 30), partition_by="day", mode="overwrite", **options)


def test_a_delta_table_has_the_rows_that_its_log_says(tmp_path):
    overwritten_table(tmp_path)
    assert_clean(tmp_path)
    assert checked(tmp_path, *PAIR, "--where", "day=1")["n_items"] == 20
    for files in ("day=0", "*/*.parquet"):
        assert "may hold deleted rows" in refused(tmp_path / files, *PAIR)
    next(tmp_path.glob("day=1/*")).unlink()
    assert "cannot be read" in refused(tmp_path, *PAIR)


def test_a_delta_table_is_refused_without_the_extra(tmp_path, monkeypatch):
    saved_as(tmp_path, FRAME, "0.parquet")
    (tmp_path / "_delta_log").mkdir()
    monkeypatch.setitem(sys.modules, "deltalake", None)
    assert "kappa-expectations[delta]" in refused(tmp_path, *PAIR)


def test_files_folders_and_globs_are_read_from_s3(bucket, tmp_path):
    book = io.BytesIO()
    FRAME.to_excel(book, index=False)
    assert_clean(bucket.put("a.xlsx", book.getvalue()))
    assert_clean(bucket.put("a.parquet", FRAME.to_parquet()))
    assert_clean(bucket.put("a.csv.gz", gzip.compress(CLEAN.encode())))
    assert_clean(bucket.put("a.zip", zipped(tmp_path, {"a.csv": CLEAN}).read_bytes()))
    for name, half in HALVES.items():
        bucket.put(f"feed/{name}", half.to_csv(index=False))
    assert_clean(bucket.url("feed/"))
    assert_clean(bucket.url("feed/*/*.csv"))
    assert "No such file" in refused(bucket.url("absent.csv"), *PAIR)


def test_a_delta_table_is_read_from_s3(bucket, tmp_path):
    overwritten_table(tmp_path)
    for path in filter(lambda path: path.is_file(), tmp_path.rglob("*")):
        bucket.put(f"table/{path.relative_to(tmp_path)}", path.read_bytes())
    assert_clean(bucket.url("table"))


@pytest.mark.parametrize("key", ["a.csv", "absent.csv"])
@pytest.mark.parametrize("output", ["text", "json", "junit", "markdown"])
def test_credentials_in_a_url_reach_no_output(bucket, tmp_path, key, output):
    bucket.put("a.csv", CLEAN + ",,\n")
    url, page = bucket.url(key).replace("//", f"//{KEY}:{SECRET}@", 1), tmp_path / "page.html"
    done = invoke("check", url, *PAIR, "--format", output, "--html", page)
    assert done.exit_code == (0 if key == "a.csv" else 2)
    shown = done.output + (page.read_text() if page.exists() else "")
    assert f"s3://{bucket.name}/{key}" in shown
    assert KEY not in shown
    assert "secret" not in shown.replace(str(tmp_path), "")


def test_feeds_with_one_stem_go_by_their_folders(tmp_path):
    paths = [written(tmp_path, CLEAN, f"{vendor}/2027/day.v1.csv") for vendor in ("x", "y", "z")]
    found = checked(*paths, *FEEDS)
    assert found["raters"] == ["x", "y", "z"]


@pytest.mark.parametrize(
    ("stems", "names"),
    [
        ([f"{each}_2027-01-31" for each in "xyz"], ["x", "y", "z"]),
        ([f"x_2027-01-0{day}" for day in "123"], [f"x_2027-01-0{day}" for day in "123"]),
    ],
)
def test_a_feed_keeps_its_name_from_day_to_day(tmp_path, stems, names):
    paths = [written(tmp_path, CLEAN, f"{stem}.csv") for stem in stems]
    assert checked(*paths, *FEEDS)["raters"] == names
