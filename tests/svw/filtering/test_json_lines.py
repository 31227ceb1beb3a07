import json

import pytest

RESULT = '{"label": "spoken", "confidence": 0.6500}'


@pytest.mark.parametrize("name", [None, "a.jsonl", "A.NDJSON", "a.json", "a.txt"])
def test_json_lines_need_no_flag(run_filter, name):
    assert run_filter('{"text": "gonna"}\n', name=name).out == f'{{"text": "gonna", "svw": {RESULT}}}\n'


def test_input_format_disables_detection(run_filter):
    assert run_filter('{"a": 1}\n', "--input-format", "text").out == 'written\t0.5000\t{"a": 1}\n'


@pytest.mark.parametrize("content", ['[{"text": "a"}]', '[\n {\n  "text": "a"\n }\n]', '{\n "text": "a"\n}'])
@pytest.mark.parametrize("name", [None, "a.jsonl"])
def test_json_document_is_rejected(run_filter, content, name):
    result = run_filter(content, name=name)
    assert (result.code, result.out) == (2, "")
    assert "not JSON Lines" in result.err


@pytest.mark.parametrize(
    "template",
    [
        '{"ts": 1700000000.123456789, "n": 1e999, "text": "gonna é", "svw": %s}\n',
        '{ "svw" :%s ,"a":{"svw":1},"b":"\\"svw\\": 2","text":"gonna"} \r\n',
        '{"a": {"svw": 1}, "text": "gonna", "svw": %s}\n',
    ],
)
def test_second_pass_changes_only_result(run_filter, template):
    assert run_filter(template % '{"label": "}"}').out == template % RESULT


def test_nested_result_key_is_not_replaced(run_filter):
    line = '{"a": {"svw": 1}, "text": "gonna"'
    assert run_filter(line + "}\r\n").out == f'{line}, "svw": {RESULT}}}\r\n'


@pytest.mark.parametrize("key", ["tone", "é", 'a"b'])
def test_key_option_preserves_earlier_result(run_filter, key):
    output = run_filter('{"text": "gonna", "svw": 1}', "--key", key).out
    assert json.loads(output) == {"text": "gonna", "svw": 1, key: json.loads(RESULT)}
    assert run_filter(output, "--key", key).out == output


def test_key_option_cannot_replace_text(run_filter):
    assert "--key must be" in run_filter("{}", "--field", "doc.body", "--key", "doc").err


@pytest.mark.parametrize(
    ("field", "record"),
    [
        ("m.content", {"m": {"content": "gonna"}}),
        ("m.content", {"m.content": "gonna", "m": {"content": "yeah"}}),
        ("lines", {"lines": ["a", "gonna"]}),
        ("messages", {"messages": [{"role": "wow", "content": "gonna"}, {"role": "tool", "content": None}]}),
        ("messages", {"messages": [{"content": [{"type": "image"}, {"type": "text", "text": "gonna"}]}]}),
        ("turns.said", {"turns": [{"said": "a"}, {}, {"said": "gonna"}]}),
        ("messages.-1.content", {"messages": [{"content": "yeah"}, {"content": "gonna"}]}),
        ("messages.0", {"messages": ["gonna", "yeah"]}),
    ],
)
def test_field_option_reads_nested_text(run_filter, field, record):
    assert json.loads(run_filter(json.dumps(record), "--field", field).out) == record | {"svw": json.loads(RESULT)}


@pytest.mark.parametrize("value", [[], [1], [{"said": "a"}], {"body": "a"}, 5])
def test_field_without_text_is_invalid(run_filter, value):
    assert 'line 1: "text" is ' in run_filter(json.dumps({"text": value})).err


@pytest.mark.parametrize("flags", [[], ["--context"]])
@pytest.mark.parametrize("line", [b'{"text": null}', b'{"text": "a', b"[]", b'{"text": "caf\xe9"}', b"{},{}"])
def test_skip_invalid_counts_records(run_filter, small_blocks, line, flags):
    content = (b'{"text": "gonna"}\n' * 9 + line + b"\n") * 2
    stopped, skipped = run_filter(content, *flags), run_filter(content, "--skip-invalid", *flags)
    assert (stopped.code, stopped.out.count("\n"), skipped.code, skipped.out.count("\n")) == (2, 9, 0, 18)
    assert "standard input, line 10: " in stopped.err and "--skip-invalid" in stopped.err
    assert "skipped 2 invalid records (first: standard input, line 10: " in skipped.err


def test_skip_invalid_fails_if_no_record_is_valid(run_filter):
    result = run_filter('{"body": "a"}\n', "--skip-invalid")
    assert result.code == 2
    assert "--field" in result.err
