import base64
import json
import re
import sys
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from svw.reports.html import diagrams, sentences
from tests.diagrams import FAMILY, MALICIOUS_TEXT, get_reason

SPOKEN, WRITTEN = "Yeah, we're gonna wing it.", "The job runs daily at noon."


def extract_explanations(page):
    chunks = re.findall(r'data-start="\d+">([^<]*)', page)
    return [item for chunk in chunks for item in zlib.decompress(base64.b64decode(chunk)).decode().split("\0")]


def get_settings(page):
    return dict(re.findall("<div><dt>(.*?)<dd>(.*?)</div>", page))


def test_report_has_a_diagram_for_each_distinct_finding(project, monkeypatch):
    monkeypatch.setattr(diagrams, "DIAGRAMS_PER_CHUNK", 2)
    project.write({"a.md": " ".join(f"It is {'cool ' * count}now." for count in (1, 2, 3, 1))})
    page = project.check("--format", "html").out
    assert re.findall(r'data-diagram="(\d+)"', page) == list("0120")
    explanations = extract_explanations(page)
    assert [re.search("= (.*?)<", item)[1] for item in explanations] == ["−3.00", "−7.00", "−11.00"]
    svg = re.search("<svg.*?</svg>", explanations[0], re.DOTALL)[0]
    assert get_reason(svg) == "Reads as spoken, mainly because of “cool”."


def test_report_is_the_same_with_workers(project, monkeypatch):
    monkeypatch.setattr(diagrams, "DIAGRAMS_PER_CHUNK", 2)
    project.write({"a.md": "".join(f"Step {number} is cool.\n\n" for number in range(7))})
    monkeypatch.setattr(diagrams, "MIN_CHUNKS_PER_WORKER", {"fork": 10, "spawn": 10})
    expected = project.check("--format", "html").out
    monkeypatch.setattr(diagrams, "MIN_CHUNKS_PER_WORKER", {"fork": 1, "spawn": 1})
    assert project.check("--format", "html").out == expected


def test_report_is_self_contained_and_reproducible(project):
    project.write({"a.md": f"Naïve? {SPOKEN}"})
    result = project.check("--format", "html")
    assert result.code == 1
    assert result.out.isascii()
    assert not re.search(r'\bsrc=|href="[^#]|url\(|@import', result.out)
    assert str(project.directory.parent) not in result.out
    assert result.out == project.check("--format", "html").out


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such file names")
def test_report_escapes_sentences_file_names_settings_and_errors(project):
    name = """"'><img src=x>/##[error].txt"""
    project.write({name: f"{MALICIOUS_TEXT}\n\nWow, it is gonna be {MALICIOUS_TEXT} cool.\n\n{MALICIOUS_TEXT}"})
    page = project.check("--format", "html", "--allow", "<img>", "--max-rate", "0", name, "<script>.md").out
    assert page.count("<article") == 1
    assert "&lt;script&gt;.md" in page
    assert not re.search(r"<img|<script>|<!--|##\[", page)


@pytest.mark.parametrize(
    ("text", "headline"),
    [(WRITTEN, "No findings"), ("", "Nothing was checked"), (f"{SPOKEN} {WRITTEN}", "1 finding in 1 file")],
)
def test_headline_of_standard_input(project, text, headline):
    page = project.check("--format", "html", "-", stdin=text.encode()).out
    assert f"<h1>{headline}</h1>" in page
    assert get_settings(page)["Paths"] == "standard input"


def test_settings_that_differ_between_files_are_counted(project):
    settings = 'threshold = 0.9\nalways = ["emoji"]\n[rules]\naside = "off"'
    project.write({"a.md": WRITTEN, "b.md": WRITTEN, "api/c.md": WRITTEN, "api/svw.toml": settings})
    values = get_settings(project.check("--format", "html").out)
    assert values["Threshold"] == "59% spoken (2 files); 90% spoken (1 file)"
    assert (values["Always reported"], values["Rules off"]) == ("emoji (1 file)", "aside (1 file)")


def test_report_names_a_baseline_and_applied_fixes(project):
    project.write({"a.md": SPOKEN})
    project.check("--write-baseline", "baseline.json")
    page = project.check("--format", "html", "--baseline", "baseline.json", "--fix").out
    assert "<h1>No new findings</h1>" in page
    assert "the baseline hides 1 finding" in page
    assert get_settings(page).items() >= {"Baseline": "baseline.json", "Fixes": "applied before this report"}.items()


def test_report_of_an_invalid_model_has_the_error(project):
    project.write({"a.md": SPOKEN})
    result = project.check("--format", "html", "--model", "absent.svw", model=False)
    assert result.code == 2
    assert re.search("no such model.*<h1>Nothing was checked", result.out, re.DOTALL)


@pytest.mark.parametrize("indent", [None, 1])
def test_notebook_locations_are_within_the_cell(project, indent):
    sources = [f"é {WRITTEN}\n", "\n", f'"é" is set. {SPOKEN}\n', SPOKEN], "print()", SPOKEN
    types = "markdown", "code", "markdown"
    cells = [{"cell_type": cell_type, "source": source} for cell_type, source in zip(types, sources, strict=True)]
    project.write({"a.ipynb": json.dumps({"cells": cells}, indent=indent)})
    locations = re.findall('"location">(.*?)<', project.check("--format", "html", "a.ipynb").out)
    assert locations == ["a.ipynb:cell 1:3:13", "a.ipynb:cell 1:4:1", "a.ipynb:cell 3:1:1"]


def test_long_sentences_are_elided_between_grapheme_clusters(project):
    project.write({"a.md": f"{'The job ' * 5000}runs. It is cool {FAMILY * 400}. {'The job ' * 5000}runs."})
    (article,) = re.findall("<article.*</article>", project.check("--format", "html").out)
    assert all(len(context) < 2 * sentences.CONTEXT_LENGTH for context in re.findall('"context">(.*?)<', article))
    family = FAMILY.encode("ascii", "xmlcharrefreplace").decode()
    assert re.search(f"</mark> ({family})+ &#8230;</p>", article)


@given(*[st.lists(st.sampled_from(["a", "bc", "d ", ",", FAMILY]), max_size=12).map("".join)] * 2)
def test_diff_contains_both_texts(old_text, new_text):
    markup = sentences.render_diff(old_text, new_text)
    assert re.sub("<ins>.*?</ins>|<.*?>", "", markup) == old_text
    assert re.sub("<del>.*?</del>|<.*?>", "", markup) == new_text
