import pytest

CASES = {
    "blocks": ["# «Title»\n\n«One\ntwo.»\n\n- «First»\n- [x] «Done»\n\n***\n\n«Setext»\n---\n"],
    "code": ["```py\nx\n```\n\n    indented\n\n«Run `a b` now.»", "Run § now."],
    "inline": ["«A *b* **c** ~~d~~ [e](f 'g') ![h *i*](j) k&amp;\\*.»", "A b c d e § k&*."],
    "wide characters": ["«Ünï 🎉 `é`»\n\n*«日本語»*", "Ünï 🎉 §", "日本語"],
    "hard break": ["«a  \nb\\\nc»", "a b c"],
    "table": ["| «a» | «b» |\n|-|-|\n| «c» | «d» |"],
    "footnote": ["«Text[^1].»\n\n[^1]: «The note.»", "Text.", "The note."],
    "link definition": ["[a]: https://example.org 'A title'\n\n[«b»][a]"],
    "yaml": ["---\ntitle: a\n---\n«Text»"],
    "toml": ["+++\ntitle = 'a'\n+++\n«Text»"],
    "json": ['{\n "title": "a"\n}\n«Text»'],
    "rules around prose": ["---\n«No settings here»\n\n---\n"],
    "inline html": ["«Press <kbd>Ctrl <b>C</b></kbd> <em>now</em><br>or <img src=a>»", "Press § now or §"],
    "unclosed code tag": ["«A <code> tag.»\n\n«More.»", "A tag.", "More."],
    "html block": ["<details><summary>«Why»</summary>\n«Because &lt;a.»\n</details>", "Why", "Because <a."],
    "html block in a list": ["- <p>«One\n  two»</p>\n\n> <p>«Three\n> four»</p>", "One two", "Three four"],
    "indented html block": ["  <p>«One\n  two»</p>"],
    "script": ["<script>\nlet a\n\nb\n</script>\n\n<pre>\nc\n</pre>\n\n«Text»"],
    "prose after a comment": ["<!-- a\n\nb --> «Text»"],
    "markdown in html": ['<div class="grid" markdown>\n=== "«Tab»"\n    «A *b*.»\n</div>', "Tab", "A b."],
    "admonition": ['!!! note "«Title»"\n    «One.»\n\n    ??? tip\n        «Two.»\n\n            code\n'],
    "admonition in a definition": ["«Term»\n\n:   !!! quote\n\n        «Text.»"],
    "tabs": ['=== "«One»"\n\n    ```\n    code\n    ```\n\n===+ "«Two»"\n\n    «Text.»\n\n        code'],
    "nested tabs": ['=== "«C#»"\n    === "«A b»"\n        «Text.»\n\n        - «Item»\n\n=== ""\n    «More.»'],
    "options in YAML": [":::{figure} a.png\n---\nalt: Not this\nwidth: 9\n---\n«Caption.»\n:::"],
    "horizontal rule is not an option block": [":::{note}\n---\n«One.»\n:::\n\n«Two.»\n\n---\n"],
    "imported snippet": ["«One.»\n\n<<< @/snippets/yeah.js{2} [Title]\n\n«Two.»"],
    "block syntax": ["/// note | «Title»\n«Text.»\n///"],
    "definition list": ["«Term»\n: «Meaning.»"],
    "abbreviation and contents": ["*[HTML]: Hyper Text\n\n[TOC]\n\n«Text»"],
    "snippets": ["--8<--\na.md\nb.md\n--8<--\n\n«Text»"],
    "attributes": ["# «Title» {#_1 .a}\n\n## «Other» { data-search-exclude }\n\n«Text»\n{: .note }"],
    "containers": [":::tip[«Title»]\n«One.»\n:::\n\n::: warning «Careful»\n«Two.»\n:::"],
    "quarto": ['::: {.callout-note title="a"}\n«See [@knuth].»\n:::\n\n```{r a, echo=FALSE}\nx\n```', "See §."],
    "quarto chunk": ["```{python}\n#| label: a\nx = 1\n```\n\n«It is `r 1 + 1`.»", "It is §."],
    "myst directive": ["````{admonition} «Title»\n:class: tip\n\n«One.»\n\n```{note}\n«Two.»\n```\n````"],
    "myst colon fence": [":::{note} «One.»\n:::\n\n:::{code-block} python\nx = 1\n:::\n\n«Two.»"],
    "myst empty directive": ["```{note}\n```\n«Text»"],
    "myst roles": ["«See {ref}`the guide <a>` and {py:func}`b`.»", "See the guide and §."],
    "myst target and comment": ["(label)=\n# «Title»\n\n% a comment\n\n«Text»"],
    "myst rst": ["```{eval-rst}\n.. note:: «One ``a``.»\n\n.. code::\n\n   x\n```", "One §."],
    "hugo": ['«See {{< ref "a" >}} now.»\n\n{{< highlight go >}}\nx\n\ny\n{{< /highlight >}}', "See § now."],
    "liquid": ["{% if a %}\n«Hello {{ user.name }}.»\n{% endif %}\n{% comment %}\nx\n{% endcomment %}", "Hello §."],
    "tag openers in code": ["«Use `{{` and then `}}`.»\n\n```\n{%\n```\n\n«Text %}»", "Use § and then §.", "Text %}"],
    "math": ["«Let $$a *b* c$$ and \\(x^2\\) be.»\n\n\\begin{align}\nx\n\ny\n\\end{align}", "Let § and § be."],
    "escaped brackets": ["«An \\[optional\\] word.»", "An [optional] word."],
    "rewritten marker as text": ["«a\n\t: b»", "a - b"],
}


@pytest.mark.parametrize("case", CASES)
def test_read_prose_returns_marked_blocks(assert_prose_blocks, case):
    assert_prose_blocks("markdown", *CASES[case])


def test_read_prose_sets_block_kind_and_quoted(assert_prose_blocks):
    prose = assert_prose_blocks(
        "markdown", "# «a»\n\n«b»\n\n- «c»\n\n> «d»\n\n> [!TIP]\n> «e»\n\n«f»|«g»\n-|-\n\n```{epigraph}\n«h»\n```"
    )
    assert [block.kind for block in prose.blocks[:3]] == ["heading", "paragraph", "item"]
    assert prose.blocks[5].kind == "cell"
    assert [prose.text[block.start] for block in prose.blocks if block.quoted] == ["d", "h"]
    assert [prose.text[start:end].strip() for start, end in prose.quoted_ranges] == ["d", "h"]


def test_code_directives_excludes_custom_directive(assert_prose_blocks):
    assert_prose_blocks("markdown", "```{shell-session}\n«ls»\n```")
    assert_prose_blocks(
        "markdown", "```{shell-session}\nls\n```\n:::{shell-session}\nls\n:::", code_directives=["Shell-Session"]
    )
