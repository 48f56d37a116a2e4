"""bench/report.py, on the table that bench really writes, with figures that are easy to check."""

import csv
import sys
from pathlib import Path

import pytest
from command import ROOT, output_of, run, skip_on_sim

pytestmark = skip_on_sim


def write_results(*changes):
    output_of("bench", "c2c", "8", "--device", "cpu", "--samples", "1", "--tsv", "results.tsv")
    [model] = csv.DictReader(Path("results.tsv").read_text().splitlines(), delimiter="\t")
    with open("results.tsv", "w", newline="") as file:
        writer = csv.DictWriter(file, model, delimiter="\t")
        writer.writeheader()
        writer.writerows({**model, "copy_us": 50, "skipfft_us": 100, **row} for row in changes)


def report(command, *arguments):
    return run(ROOT / "bench/report.py", command, "results.tsv", *arguments, program=sys.executable)


def table(command, key):
    lines = report(command).stdout.splitlines()
    headings, _, *rows = (line.strip("| ").split(" | ") for line in lines if line.startswith("|"))
    return {row[key]: row for row in (dict(zip(headings, cells)) for cells in rows)}


def test_means_are_geometric_and_leave_latency_out():
    write_results(
        {"class": "latency", "cufft_us": 1000},
        {"class": "pow2", "cufft_us": 100, "shape": 16},
        {"class": "pow2", "cufft_us": 400},
        {"class": "prime", "cufft_us": 1600},
    )
    rows = table("summary", "Class")
    speedups = {name: row["skipfft over cuFFT"] for name, row in rows.items()}
    assert speedups == {
        "pow2": "2.00x",
        "prime": "16.00x",
        "**all of these**": "4.00x",
        "latency": "10.00x",
    }
    assert (rows["pow2"]["skipfft, copies"], rows["pow2"]["cuFFT, copies"]) == ("2.00", "4.00")
    assert rows["pow2"]["Lowest speed-up"] == "1.00x, c2c 16"


def test_vkfft_is_compared_with_the_cufft_of_its_own_run():
    write_results({"shape": "353x353x353", "cufft_us": 1}, {"shape": "9", "cufft_us": 1})
    rows = table("cases", "Case")
    assert rows["c2c 353x353x353"]["VkFFT over cuFFT"] == f"{2460.3 / 1285.4:.2f}x"
    assert rows["c2c 9"]["VkFFT over cuFFT"] == "-"


def test_a_wrong_result_earns_no_mean_and_no_plot():
    write_results({"cufft_us": 200}, {"cufft_us": 200, "shape": 9, "status": "wrong"})
    [row] = table("summary", "Class").values()
    assert (row["skipfft over cuFFT"], row["Lowest speed-up"]) == ("-", "wrong: c2c 9")
    assert table("cases", "Case")["c2c 9"]["skipfft over cuFFT"] == "wrong"
    assert "status 'wrong'" in report("plot", "plot.svg").stderr


def test_other_files_are_refused():
    write_results({}, {"device": "another"})
    assert "one device" in report("summary").stderr
    Path("results.tsv").write_text((ROOT / "bench/suite.tsv").read_text())
    assert "not a whole table" in report("summary").stderr


def test_the_plot_names_its_curves():
    pytest.importorskip("matplotlib")
    write_results(*({"class": "prime", "shape": n, "cufft_us": 200} for n in (11, 1009)))
    assert report("plot", "plot.svg").returncode == 0
    picture = Path("plot.svg").read_text()
    assert all(f">{text}<" in picture for text in ("skipfft", "cuFFT", "a plain copy", "Primes"))
