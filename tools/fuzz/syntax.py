"""The syntax fragments of each format, from which test inputs are generated."""

import json

_COMMON = ["a", "word", "The job runs.", " ", "    ", "\t", "\n", "\n\n", "\n  ", "é", "🎉", "svw ignore", *"1\\\"'"]
# Whitespace separates the fragments below, and "·" denotes a space inside one.
_TEMPLATES = r"""
    {{ }} {{< >}} {{% %}} {% %} {# #} <% %> {%·comment·%} {%·endcomment·%} {{<·highlight·>}} {{<·/highlight·>}} /* */
    $ $$ \( \) \[ \] \begin{a} \end{a} ---
"""
_HTML = """
    < > </ /> <a <b> </b> <p> </p> <code> </code> <pre> </pre> <script> </script> <blockquote> </blockquote> <br> <img>
    <title> <svg/> <!-- --> <! <? <![ = & &amp; &#233; &# ;
"""
_MARKDOWN = """
    * ** _ ~~ ` `` ``` ~~~ #· -· 1.· >· [ ] ]( ( ) ![ [^ ]:· | |-| === !!!·note ===·"a" ::: :::{note} :::{code}
    :::{eval-rst} ```{note} ````{tip} ```{eval-rst} {ref} { } {.a {! [@ [!NOTE] ///·a :· %· --8<-- :a: +++
"""
_RST = """
    * ** ` `` `_ _ | : :: ..· ..·note:: ..·code:: ..·a:: ..·csv-table:: ..·versionadded:: ..·[1] [1]_ :ref:` :a:· < >
    -· 1.· -a >>>· === ==·== +--+ +--+--+ |a·| , {{ }} {% %}
"""
_SYNTAX = {
    "markdown": _MARKDOWN + _HTML + _TEMPLATES,
    "mdx": _MARKDOWN + _HTML + "import·a·from· export·const· <A </A> <> {/* */} /* // $ $$",
    "html": _HTML + _TEMPLATES,
    "rst": _RST,
    "asciidoc": """
        * _ # ` `` '' + +++ : :: ;; [ ] [[ ]] << >> , { } {a} (( )) link: footnote:[ a:[ &amp; =· ==· *· .· . //
        //// ---- ==== ____ -- |=== | a| 2+| [cols="1,m"] [source] [quote] NOTE:· ifdef::a[] :a: >· ^
    """,
    "latex": r"""
        { } [ ] % $ $$ \( \) \[ \] & ~ ` '' -- | \\ \a \a{ \emph{ \section{ \footnote{ \href{ \url{ \verb \lstinline
        \item \begin{a} \end{a} \begin{verbatim} \end{verbatim} \begin{quote} \end{quote} \begin{tabular} \begin{frame}
        \begin{document} \end{document} \begin{ \def \label \' \c \iffalse \fi {\tt· * <
    """,
    "python": _RST + "Args: Example: Parameters ---------- a·:·b a·(b): @param ``` ( ) ->· \\n \\x41",
    "notebook": _MARKDOWN + "<!-- --> $$ \\u00e9",
    "transcript": "-· >· WEBVTT 00:01.000·-->·00:02.000 0:01 A:· >> <v·A> <i> [ ] &amp; NOTE",
    "text": "-· 1.· > >· === •·",
}


def get_fragments(format: str) -> list[str]:
    return _COMMON + [fragment.replace("·", " ") for fragment in _SYNTAX[format].split()]


def wrap_document(text: str, format: str) -> str:
    """Wrap `text` in a valid file for the two formats that would otherwise reject nearly every input."""
    if format == "notebook":
        return json.dumps({"cells": [{"cell_type": "markdown", "source": text.splitlines(keepends=True)}]}, indent=1)
    return f'def f():\n    """{text.replace(chr(34), chr(39))} """\n' if format == "python" else text
