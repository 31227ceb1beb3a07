import json

import pytest

SRT = "1\n00:00:01,000 --> 00:00:02,000{}\n<i>gon</i>na\n\ngo\n\n2\n00:00:03,000 --> 00:00:04,000{}\n1984\n"
VTT = (
    "WEBVTT - wow\n\nNOTE wow\n\nwow\n00:01.000 --> 00:02.000 line:0{}\n<v Wow>&#103;onna\n\nNOTE cool\n\n"
    "yeah\n00:03.000 --> 00:04.000{}\n{{\\an8}}A --> b\n"
)
SETTINGS = " svw_label:spoken svw_confidence:0.6500", " svw_label:written svw_confidence:0.5000"


@pytest.mark.parametrize("template", [SRT, VTT, SRT.replace("\n", "\r\n"), "\ufeff" + VTT.replace("\n", "\r\n")])
def test_cues_gain_only_settings(run_filter, small_blocks, template):
    assert run_filter(template.format("", "")).out == template.format(*SETTINGS)
    assert run_filter(template.format(*reversed(SETTINGS))).out == template.format(*SETTINGS)


def test_keep_writes_header_and_unchanged_cues(run_filter):
    expected = "WEBVTT - wow\n\nNOTE wow\n\nyeah\n00:03.000 --> 00:04.000\n{\\an8}A --> b\n"
    assert run_filter(VTT.format("", ""), "--keep", "written").out == expected


@pytest.mark.parametrize("template", [SRT, VTT])
def test_settings_are_ignored_by_another_reader(run_filter, template):
    parse = pytest.importorskip("pysubs2").SSAFile.from_string
    content = template.format("", "")
    assert len(parse(content)) == 2
    assert parse(run_filter(content).out).equals(parse(content))


def test_cues_convert_to_json_lines(run_filter):
    lines = run_filter(SRT.format("", ""), "--output-format", "jsonl").out.splitlines()
    assert [json.loads(line)["text"] for line in lines] == ["gonna go", "1984"]


def test_file_without_cues_is_rejected(run_filter):
    assert "a.srt, line 1: expected a cue" in run_filter("Some prose.\n", name="a.srt").err
