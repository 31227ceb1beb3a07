"""Classification of LaTeX commands and environments."""

from svw.markup.builder import Kind
from svw.markup.directives import invert_name_groups, parse_names

_CODE_ENVIRONMENTS = parse_names("""
    algorithmic alltt asy axis circuitikz code comment filecontents forest gnuplot lstlisting luacode macrocode minted
    pgfpicture picture pspicture pyblock pycode pyconsole sageblock sagesilent scontents sinput soutput tcblisting
    tcboutputlisting thebibliography tikzcd tikzpicture verbbox verbnobox
""")
# These define an environment that contains code.
VERBATIM_DEFINITIONS = parse_names("""
    CustomVerbatimEnvironment DeclareTCBListing DefineVerbatimEnvironment NewTCBListing excludecomment lstnewenvironment
    newtcblisting
""")
MATH_ENVIRONMENTS = parse_names("""
    align alignat aligned array bmatrix cases cd darray dgroup displaymath dmath empheq eqnarray equation flalign gather
    gathered ieeeeqnarray math matrix multline pmatrix smallmatrix split vmatrix xalignat
""")
# The conventional shorthands for math environments, which a chapter uses without defining them.
MATH_OPENERS = parse_names("be bea beq beqa beqn")
MATH_CLOSERS = parse_names("ee eea eeq eeqa eeqn")
QUOTE_ENVIRONMENTS = parse_names("displaycquote displayquote foreigndisplayquote quotation quote quoting verse")
# A group after the `\begin` of these is text rather than an argument.
ARGUMENTLESS_ENVIRONMENTS = parse_names("abstract center document flushleft flushright proof quotation quote verse")
TABLE_ENVIRONMENTS = parse_names("longtable tabular tabularx tabulary tblr")

_HEADINGS = """
    chapter framesubtitle frametitle paragraph part section subparagraph subsection subsubsection subtitle title"""
# The argument is a separate block.
BLOCKS: dict[str, Kind] = invert_name_groups({"heading": _HEADINGS, "paragraph": "abstract caption"})

# These are typeset although they may stand in the preamble.
TITLE_BLOCKS = parse_names("abstract subtitle title")

# The value is the number of arguments before the quotation.
BLOCK_QUOTES = invert_name_groups(
    {0: "blockquote epigraph", 1: "blockcquote foreignblockquote hyphenblockquote", 2: "foreignblockcquote"}
)
INLINE_QUOTES = invert_name_groups(
    {0: "enquote say textquote", 1: "foreignquote foreigntextquote hyphenquote textcquote", 2: "foreigntextcquote"}
)

NOTES = parse_names(
    "endnote footnote footnotetext marginpar thanks"
)  # The argument is prose outside the enclosing sentence.

# The value is the number of arguments before the one that contains prose.
STYLES = invert_name_groups(
    {
        0: """alert centerline emph fbox hbox hyperref mbox text textbf textit textmd textnormal textrm textsc
            textsf textsl textup uline underline""",
        1: "colorbox foreignlanguage href hyperlink parbox raisebox scalebox textcolor",
        2: "multicolumn multirow resizebox",
    }
)

# Neither the command nor its arguments produce text.
HIDDEN = parse_names("""
    addbibresource addcontentsline addtocounter addtolength author bibliography bibliographystyle cline cmidrule color
    date definecolor documentclass fontsize graphicspath hspace hypersetup hyphenation include includegraphics
    includeonly index input label lstinputlisting lstset inputminted markboth nocite pagenumbering pagestyle phantom
    rule setcounter setlength thispagestyle todo usepackage usetikzlibrary vspace
""")

DEFINITIONS = parse_names("""
    DeclareMathOperator DeclareRobustCommand NewDocumentCommand NewDocumentEnvironment def edef gdef newcommand
    newenvironment newtheorem providecommand renewcommand renewenvironment
""")

# These have no argument and produce no text.
SWITCHES = parse_names("""
    Huge LARGE Large appendix backmatter bf bfseries bigskip bottomrule centering cleardoublepage clearpage em else fi
    footnotemark footnotesize frontmatter hfill hline huge ignorespaces indent it itshape large linebreak listoffigures
    listoftables mainmatter makeatletter makeatother maketitle medskip midrule newpage noindent nolinebreak nopagebreak
    normalfont normalsize pagebreak pause printbibliography printindex protect raggedleft raggedright relax rm rmfamily
    sc scriptsize scshape sf sffamily sl sloppy small smallskip tableofcontents tiny toprule vfill xspace
""")

CODE = parse_names("cite citep citet code ensuremath nolinkurl path texttt url")  # The argument is never prose.

VERBATIM = parse_names("Verb lstinline mintinline verb")  # The argument has any delimiter.

LET_OPERANDS = r"\s*+\\[A-Za-z@]++\s*+=?\s*+\\[A-Za-z@]++"  # A regular expression.

CHARACTERS = {
    **{character: character for character in "#$%&_{}"},
    **dict.fromkeys([" ", "\n", ",", ";", ":", "newline", "quad", "qquad"], " "),
    **dict.fromkeys(["-", "/", "@", "!"], ""),
    **dict.fromkeys(["dots", "ldots", "textellipsis"], "…"),
    **{"textendash": "–", "textemdash": "—", "ss": "ß", "o": "ø", "ae": "æ", "S": "§", "LaTeX": "LaTeX", "TeX": "TeX"},
}
LIGATURES = {"``": "“", "''": "”", "`": "‘", "---": "—", "--": "–", "~": " "}
# From an accent command to its combining character.
ACCENTS = dict(zip("'`^\"~=.cvH", "\u0301\u0300\u0302\u0308\u0303\u0304\u0307\u0327\u030c\u030b", strict=True))


def is_code_environment(name: str) -> bool:
    """Return whether the environment with the lower-case `name` contains no prose."""
    return name in _CODE_ENVIRONMENTS or "verbatim" in name
