import pytest

from svw.markup import read_prose

CASES = {
    "modules": ["import {a,\n  b} from 'c'\n\n«Text»\n\nexport const d = {\n\n  e: '}',\n}\n\n«More»"],
    "jsx in a leading export": ["export const a = <b>c {d}</b>\n\n«Text»"],
    "the word import": ["«import duties rose.»"],
    "front matter": ["---\ntitle: a\n---\nimport A from 'a'\n\n# «Title» {#id}"],
    "expressions": ["«It is {a ? '}' : `{`} or{' '}so.»\n\n{items.map(a => (\n\n<b/>))}", "It is § or so."],
    "comments": ["{/* it's\n\nhidden */}\n\n«a <!-- b --> c»", "a c"],
    "indentation is not code": [
        "<Tabs>\n  <Tab a={{b: '>'}} c=\">\">\n    «One.»\n\n        «Two.»\n  </Tab>\n</Tabs>"
    ],
    "indented fence": ["<Tab>\n«Text»\n      ```js\n      let {a\n\n      b\n      ```\n</Tab>"],
    "inline components": ["«A <Badge>new</Badge> <Icon /> and <code>a b</code>.»", "A new § and §."],
    "code element across indentation": ["    <code>a\n«</code>»", "§"],
    "cells": ["<table><tr><td>«a»</td><td>«b»</td></tr></table>"],
    "code block component": ["<CodeBlock>\nlet a\n</CodeBlock>\n\n«Text»"],
    "braces in code and escaped": ["«Use `{a` or \\{b.»", "Use § or {b."],
    "math": ["$$\n\\frac{a}{b\n$$\n\n«Text»"],
    "container": [":::note[«Title»]\n\n«Text»\n\n:::"],
    "comparison": ["«If a < b, stop.»"],
}


@pytest.mark.parametrize("case", CASES)
def test_read_prose_returns_marked_blocks(assert_prose_blocks, case):
    assert_prose_blocks("mdx", *CASES[case])


def test_unclosed_attribute_quote_hides_no_later_paragraph():
    assert "Second paragraph." in read_prose('<Tab label="a>\n\nSecond paragraph.\n\n<Tab label=">\n', "mdx").text
