"""A report of a derived experiment opens on its answer."""

import io

import openpyxl
from advice.desk import CACHE, WAIT

from tailrace.backend.reports.options import ReportWish
from tailrace.backend.reports.service import render


def report(desk, answer, format):
    loaded = desk.client.load(answer.id, None)
    return render(*loaded, ReportWish(format), desk.client.advice(answer.id).answer).data


def test_a_ranking(desk):
    ranking = desk.rank(CACHE, services=["compute"])
    rows = [
        [each.strip() for each in line.split("|")]
        for line in report(desk, ranking, "md").decode().splitlines()
    ]
    assert ["1", "compute twice as fast", "5.00 ms", "5.00 ms"] in [row[1:5] for row in rows]
    summary = openpyxl.load_workbook(io.BytesIO(report(desk, ranking, "xlsx")))["Summary"]
    assert dict(summary.values)["Rank 1"].startswith("compute twice as fast")


def test_what_a_verdict_rests_on(desk):
    found = desk.vary(CACHE, inputs={WAIT: ("3 ms", "12 ms")}, only=True)
    text = report(desk, found, "md").decode()
    assert text.index("reverses") < text.index("## Verdict")
