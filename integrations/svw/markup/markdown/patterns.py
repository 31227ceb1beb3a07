"""Regular expression fragments that the Markdown passes share."""

# The text after the brace that opens an attribute list.
ATTRIBUTES = r"(?::[ .#]|[: ]*+(?:\.[A-Za-z]|#\w|data-|[\w-]++=))"

# The text after the @ of a Quarto or pandoc-crossref reference.
CROSS_REFERENCE = r"(?<![\w/]@)(?:fig|tbl|sec|eq|lst|thm|lem|cor|prp|def|exm|exr)[-:]\w(?:[\w-]|[.:](?=\w))*+"
# Pandoc's. The space distinguishes it from a character class.
INLINE_NOTE = r"\^\[(?=[A-Za-z][^\s\[\]]*+\s)(?:[^\[\]\n]++|\n(?!\s*+\n)|\[[^\[\]\n]*+\]){1,200}+\]"
WIKILINK = r"\[\[[^\[\]|`\n]++\|(?=[^\[\]|`\n]++\]\])"  # Up to its label.

# An entire code span or a possible fence opener. Requires re.VERBOSE and re.MULTILINE.
# Each length of opener can fail once in a paragraph, so bounding the length keeps the search linear.
CODE = r"""``(?<![`\\]``)`++(?=[^`\n]*+$)(?P<backticks>)
  | ~~(?<!~~~)~++(?P<tildes>)
  | `(?<![`\\]`)(?P<more>`{0,7}+)(?!`)(?:[^`\n]++|\n(?![ \t]*+(?:\n|```))|(?!`(?P=more)(?!`))`++)*+`(?P=more)"""
