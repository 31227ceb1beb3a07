import pytest

CASES = {
    "document": ["\\documentclass{a}\nb\n\\begin{document}\n«One\ntwo.»\n\n«Three.»\n\\end{document}\nc"],
    "sections": ["\\section*[a]{«Title»}\\label{b}\n«Text»"],
    "styles": ["«A \\emph{b \\textbf{c}} \\textcolor{red}{d} {\\small e}.»", "A b c d e."],
    "characters": ["«``Caf\\'e''---50\\%~\\& na\\\"{\\i}ve\\dots»", "“Café”—50% & naïve…"],
    "comments": ["«One % a\n  two»\n% b\n\n«Three»", "One two", "Three"],
    "math": ["«Let $a$, \\(b\\), $$c$$ and \\[d\\] cost \\$5.»", "Let §, §, § and § cost $5."],
    "math environment": ["«So\n\\begin{align*}\na\n\nb\n\\end{align*}»\n«Text»", "So §", "Text"],
    "references": ["«See \\cite[p.~1]{a}, \\ref{b}, \\url{c%d} and \\href{e}{f}.»", "See §, §, § and f."],
    "inline code": ["«A \\verb|%{| \\lstinline{b} \\texttt{c d e f} |\\g h|.»", "A § § § §."],
    "code environments": ["\\begin{verbatim}\n%a\n\\end{verbatim}\n\\begin{minted}{c}\nb\n\\end{minted}\n«Text»"],
    "lists": ["\\begin{itemize}[a]\n\\item «One»\n\\item[b] «Two»\n\\end{itemize}"],
    "table": ["\\begin{tabular}{|l|r|}\\hline\n«a» & «b» \\\\\n\\multicolumn{2}{c}{«c»}\n\\end{tabular}"],
    "figure": ["\\begin{figure}[h]\\includegraphics[a]{b}\\caption{«Text»}\\end{figure}"],
    "definitions": ["\\newcommand{\\a}[1]{some words in here}\n\\def\\b#1{c}\n«Text»"],
    "custom macros": ["«A \\pkg{b} \\note{has some words}.»", "A § has some words."],
    "iffalse": ["\\iffalse a \\fi «Text»"],
    "beamer": ["\\begin{frame}{«Title»}\n\\item<2-> «Text»\n\\end{frame}"],
    "unclosed": ["«A $b \\emph{c»", "A b c"],
}


@pytest.mark.parametrize("case", CASES)
def test_read_prose_returns_marked_blocks(assert_prose_blocks, case):
    assert_prose_blocks("latex", *CASES[case])


def test_read_prose_appends_footnote_after_paragraph(assert_prose_blocks):
    prose = assert_prose_blocks("latex", "«One»\\footnote{«Two.»}")
    assert prose.text == "One\n\nTwo."


def test_read_prose_marks_quote_environment_as_quoted(assert_prose_blocks):
    prose = assert_prose_blocks("latex", "«a»\\begin{quote}«b»\\end{quote}«c»")
    assert [block.quoted for block in prose.blocks] == [False, True, False]


def test_code_directives_excludes_custom_environment(assert_prose_blocks):
    assert_prose_blocks("latex", "\\begin{session}«ls»\\end{session}")
    assert_prose_blocks("latex", "\\begin{session}ls\\end{session}", code_directives=["session"])
