"""Parse the SVG diagram of an explanation, and a markup injection payload."""

import re
from xml.etree import ElementTree

import pytest

MALICIOUS_TEXT = """"'><script>window.owned=1</script><img src=x onerror="window.owned=1">&amp;]]><!--"""
FLAG, FAMILY = "🇸🇪", "👨\u200d👩\u200d👧"


def parse_svg(svg):
    root = ElementTree.fromstring(svg)
    for element in root.iter():
        element.tag = element.tag.partition("}")[2]
    return root


def find_by_class(root, name):
    return [element for element in root.iter() if name in element.get("class", "").split()]


def parse_number(text):
    return float(text.replace("−", "-").strip("()"))


def get_words(svg):
    return [word.text for word in find_by_class(parse_svg(svg), "word")]


def get_reason(svg):
    (reason,) = find_by_class(parse_svg(svg), "reason")
    return "".join(text for line in reason for text in line.itertext())


def get_key(svg):
    return [entry.findall("text")[-1].text for entry in find_by_class(parse_svg(svg), "key")]


def recompute_score(svg):
    """Return the diagram's score, after verifying each step of its sum from the displayed numbers."""
    root = parse_svg(svg)
    weights = [parse_number(weight.text) for weight in find_by_class(root, "weight")]
    terms = [[text.text for text in term] for term in find_by_class(root, "term")]
    quoted = parse_number("".join(terms.pop(3)[:2])) if terms[3][2] == "quoted" else 0
    assert [term[0] for term in terms[1:]] == ["−", "+", "÷", terms[4][0], "="]
    bias, below, above, divisor = parse_number(terms[0][0]), *(parse_number(term[1]) for term in terms[1:4])
    adjustment, score = parse_number(terms[4][0] + terms[4][1]), parse_number(terms[5][1])
    rounding = 0.5 * 10.0 ** -len(terms[1][1].partition(".")[2])
    assert above - below == pytest.approx(sum(weights), abs=rounding * (len(weights) + 2))
    assert (bias - below + above + quoted) / divisor + adjustment == pytest.approx(score, abs=5 * rounding, rel=1e-4)
    count, power = re.fullmatch(r"\(1 \+ (\d+)\)\^(.+)", terms[3][3]).groups()
    assert (1 + int(count)) ** float(power) == pytest.approx(divisor, rel=1e-4)
    return pytest.approx(score, abs=rounding * 1.001)
