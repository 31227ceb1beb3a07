"""Classification of directive, role, fence and template block names, shared by all formats."""

import re

from svw.markup.builder import ProseBuilder


def parse_names(text: str) -> frozenset[str]:
    return frozenset(text.split())


def invert_name_groups[Value](groups: dict[Value, str]) -> dict[str, Value]:
    """Map each whitespace-separated name in a value of `groups` to its key."""
    return {name: key for key, names in groups.items() for name in names.split()}


# The body is code. The second group lists the languages that Quarto and R Markdown execute.
CODE_DIRECTIVES = parse_names("""
    argparse autoprogram autosummary bibliography blockdiag click code code-block code-cell codeblock
    command-output console contents csv-filter digraph doctest graph graphviz highlight http:example image
    include index inheritance-diagram ipython jupyter-execute jupyter-input jupyter-output katex kroki literalinclude
    math mermaid meta nbgallery nbinput nboutput parsed-literal plantuml plot productionlist program-output prompt raw
    raw-cell sourcecode tabularcolumns testcleanup testcode testoutput testsetup tikz toctree uml code-tab
    code-toggle bokeh exec execute manim matplotlib replite runblock runpython wavedrom
    asy awk bash c cc cpp css d3 dot embed fortran gawk glsl go groovy haskell html java javascript js json julia kotlin
    latex lean lua marimo matlab maxima mysql node octave ojs perl php powershell psql pyodide python r rcpp rscript
    ruby rust sas sass scala scss sh shell shinylive-python shinylive-r sql stan stata swift tex toml typescript typst
    bqn clojure cmd coffee csharp dart elixir erlang fsharp gnuplot lisp nim ocaml pwsh racket scheme zig
    verbatim webr webr-r xml yaml zsh
""")
# The body is code even in a `:::` container, where other names of code directives have other meanings.
DIAGRAMS = parse_names("actdiag blockdiag d2 ditaa graphviz kroki math mermaid nwdiag plantuml seqdiag vega-lite")
_CODE_PREFIXES = ("doctest-", "jupyter-")
_CODE_SUFFIXES = ("-code", "_code", "-diagram", "-exec", "-execute", "-plot")
# The body may start on the directive's first line; in a version note, after the version.
ADMONITIONS = parse_names("attention caution danger error hint important impl-detail note seealso tip todo warning")
VERSION_NOTES = parse_names("""
    deprecated deprecated-removed version-added version-changed version-deprecated version-removed versionadded
    versionchanged versionremoved
""")
# The labels that make a block quote or a section of a docstring a callout.
CALLOUTS = ADMONITIONS | parse_names(
    "alert bug caveat caveats example faq highlight info nb new notes notice question success warnings"
)
# The argument is a title.
TITLED = parse_names("""
    admonition card centered csv-table dropdown grid-item-card list-table rubric sidebar tab tab-item table topic
""")
QUOTATIONS = parse_names("epigraph highlights pull-quote")

_CODE_ROLES = parse_names("code command file kbd literal math regexp samp")
_STATEMENT = (
    r"(?:[\w.]++(?:, \w++)*+ (?:[+:]?=|<-) (?!\w++ \w++ \w).*+|[\w.]++\(.*+(?<=[(),;])|import [\w.]++(?: as \w++)?"
    r"|from [\w.]++ import .*+|(?:def|class) \w++[(:].*+|\#\|.*+)"
)
# Few pages have an unknown directive, so these are compiled on first use.
_PROGRAM = rf"(?m)\s*+(?:(?:\#(?!\|)|//).*+\s*+)*+{_STATEMENT}$"
_SENTENCE = r"(?s)[A-Z][a-z']*+,?\s++\S++\s++\S++\s.*[.!?]\s*+"


def is_code_directive(name: str, builder: ProseBuilder) -> bool:
    """Return whether the body of the directive with the lower-case `name` is code."""
    is_known = name.rstrip("0123456789") in CODE_DIRECTIVES or name in CODE_DIRECTIVES or name in DIAGRAMS
    return (
        is_known or name.startswith(_CODE_PREFIXES) or name.endswith(_CODE_SUFFIXES) or name in builder.code_directives
    )


def has_program_body(name: str, text: str, start: int, end: int) -> bool:
    """Return whether the directive `name` is unknown and its body `text[start:end]` starts with a statement."""
    is_known = name in ADMONITIONS or name in TITLED or name in QUOTATIONS or name == "glossary"
    return not is_known and re.compile(_PROGRAM).match(text, start, end) is not None


def is_sentence(argument: str) -> bool:
    """Return whether the `argument` of an unknown directive is prose rather than a path, signature or condition."""
    return re.fullmatch(_SENTENCE, argument) is not None


def get_title_length(role: str, content: str) -> int:
    """Return the length of the explicit title in a role's `content`, as in `the guide <target>`, or 0."""
    if not content.endswith(">") or role in _CODE_ROLES:
        return 0
    title = content.rpartition("<")[0]
    return len(title.rstrip()) if title[-1:].isspace() else 0
