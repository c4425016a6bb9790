import errno
import json
import shutil

import pytest

from tests.io.support import (
    CLEAN,
    FRAME,
    ICC,
    KAPPA,
    MESSY,
    PAIR,
    SCORES,
    invoke,
    refused,
    saved_as,
    written,
)
from tests.support import quiet_context


@pytest.fixture
def saved_result(tmp_path, monkeypatch):
    """Saves a check with relative paths, then runs it from another folder."""

    def save_and_run(paths, flags):
        monkeypatch.chdir(tmp_path)
        names = [path.relative_to(tmp_path) for path in paths]
        done = invoke("check", *names, *flags, "--save-to", "project", "--name", "gate")
        assert done.exit_code in (0, 1), done.stderr
        monkeypatch.chdir(tmp_path.parent)
        ran = invoke("run", "gate", "--project", tmp_path / "project", "--format", "json")
        assert ran.exit_code == done.exit_code, ran.output
        return json.loads(ran.stdout)[0]["results"][0]["result"]

    return save_and_run


@pytest.fixture
def project(tmp_path):
    context = quiet_context(mode="file", project_root_dir=tmp_path / "project")
    context.data_sources.add_pandas("theirs")
    return tmp_path / "project"


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.parametrize("suffix", ["tsv", "csv.gz", "parquet", "json", "jsonl", "xlsx"])
def test_every_format_runs_as_it_was_checked(tmp_path, saved_result, suffix):
    path = saved_as(tmp_path, FRAME, f"a.{suffix}")
    result = saved_result(
        [path], [*PAIR, "--where", "id<50", "--where", "vendor_a!=x", "--for-each", "label"]
    )
    assert result["observed_value"] == pytest.approx(KAPPA)
    assert result["details"]["labels"] == ["007", "None"]


@pytest.mark.parametrize("mess", MESSY)
def test_a_messy_file_runs_as_it_was_checked(tmp_path, saved_result, mess):
    result = saved_result([written(tmp_path, MESSY[mess])], PAIR)
    assert (result["observed_value"], result["details"]["coverage"]) == (pytest.approx(KAPPA), 1)


def test_decimal_commas_run_as_they_were_checked(tmp_path, saved_result):
    result = saved_result([written(tmp_path, SCORES + "v;NA;1,5\n")], ICC)
    assert result["observed_value"] == pytest.approx(0.6)


def test_a_filtered_folder_runs_as_it_was_checked(tmp_path, saved_result):
    FRAME.assign(day=FRAME.id // 30).to_parquet(tmp_path / "parts", partition_cols=["day"])
    result = saved_result([tmp_path / "parts"], [*PAIR, "--where", "day=1", "--id", "id"])
    assert result["details"]["n_items"] == 20
    assert [item["id"] for item in result["partial_unexpected_index_list"]] == [30, 31, 32, 33, 34]


def test_two_files_run_as_they_were_checked(tmp_path, saved_result):
    first = saved_as(tmp_path, FRAME.rename(columns={"vendor_a": "label"}), "a.parquet")
    text = CLEAN.replace("id,", "ID,").replace("vendor_b", "Label ").replace("None\n", "no\n")
    flags = ["--key", "id", "--column", "label", "--label-map-for", "other.label", "no=None"]
    result = saved_result([first, written(tmp_path, text, "b (2).csv")], [*flags, "--min", "0.3"])
    assert result["observed_value"] == pytest.approx(KAPPA)


def test_an_existing_project_keeps_what_it_had_and_is_guarded(tmp_path, project, saved_result):
    saved_result([written(tmp_path, CLEAN)], PAIR)
    context = quiet_context(context_root_dir=project / "gx")
    assert set(context.data_sources.all()) == {"theirs", "gate"}
    assert type(context.expectations_store).__module__ == "kappa_expectations.gx.store"


@pytest.mark.parametrize("name", ["theirs", "suite", "../outside"])
def test_nothing_of_a_project_is_replaced(tmp_path, project, name):
    written(project, "{}", "gx/expectations/suite.json")
    before = contents(project)
    assert "--name" in refused(
        written(tmp_path, CLEAN), *PAIR, "--save-to", project, "--name", name
    )
    assert contents(project) == before


def test_a_check_that_gx_would_read_differently_is_not_saved(tmp_path):
    path = written(tmp_path, SCORES + "v;skip;1,5\n")
    message = refused(path, *ICC, "--missing-values", "skip", "--save-to", tmp_path / "project")
    assert "would differ" in message
    assert not (tmp_path / "project").exists()


def test_a_store_that_a_copy_of_the_project_would_share_is_refused(tmp_path, project):
    settings = project / "gx" / "great_expectations.yml"
    settings.write_text(
        settings.read_text().replace(": checkpoints/", f": {project}/gx/checkpoints/")
    )
    before = contents(project)
    assert "'checkpoint_store'" in refused(written(tmp_path, CLEAN), *PAIR, "--save-to", project)
    assert contents(project) == before


def test_a_full_disk_leaves_the_project_as_it_was(tmp_path, project, monkeypatch):
    before, copy = contents(project), shutil.copyfile

    def filling_up(source, target, **options):
        if str(target).startswith(str(project)) and str(target).endswith(".yml"):
            target.write_text("config_ver")
            raise OSError(errno.ENOSPC, "No space left on device")
        return copy(source, target, **options)

    monkeypatch.setattr(shutil, "copyfile", filling_up)
    assert "No space left" in refused(written(tmp_path, CLEAN), *PAIR, "--save-to", project)
    assert contents(project) == before


@pytest.mark.parametrize(
    ("text", "flags"),
    [
        (
            CLEAN.partition("\n")[2],
            ["--header", "none", "--column", "2", "--column", "3", "--min", "0.3"],
        ),
        (CLEAN.replace("\n0,", "\nId,One,Two\n0,"), [*PAIR, "--header", "1-2"]),
        (CLEAN.replace("\n7,", '\n"7,'), [*PAIR, "--quoting", "none"]),
    ],
    ids=["no header", "two header rows", "plain quotes"],
)
def test_the_reading_flags_are_saved(tmp_path, saved_result, text, flags):
    assert saved_result([written(tmp_path, text)], flags)["observed_value"] == pytest.approx(KAPPA)


def test_three_feeds_run_as_they_were_checked(tmp_path, saved_result):
    feeds = [FRAME.assign(Label=FRAME[name]) for name in ("vendor_a", "vendor_b", "vendor_b")]
    feeds[0]["Label"] = feeds[0]["Label"].replace("None", "no")
    paths = [saved_as(tmp_path, feed, f"{n}.csv") for n, feed in zip("xyz", feeds, strict=True)]
    flags = ["--key", "id", "--column", "label", "--label-map-for", "x", "no=None", "--min", "0.3"]
    # Four of six ordered pairs differ on 15 items, and the labels' shares are 17/30 and 13/30.
    assert saved_result(paths, flags)["observed_value"] == pytest.approx(1 - 0.2 / (442 / 900))


def test_what_pandas_cannot_read_is_not_saved(tmp_path):
    written(tmp_path, CLEAN, "parts/0.csv")
    table = written(tmp_path, ",x,y\nx,20,5\ny,10,15\n", "table.csv")
    for arguments in (
        [tmp_path / "parts", *PAIR],
        [tmp_path / "parts" / "*.csv", *PAIR],
        [table, "--table", "--min", "0.3"],
    ):
        assert "cannot read" in refused(*arguments, "--save-to", tmp_path / "project")
    assert not (tmp_path / "project").exists()
