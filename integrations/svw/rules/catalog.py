"""The name, description and examples of each rule."""

from typing import NamedTuple

DOCUMENTATION_URL = "https://github.com/OWNER/svwcore/blob/main/docs/rules.md"
DEFAULT_RULE, DENIED_RULE = "spoken-style", "denied"


class Example(NamedTuple):
    before: str
    after: str


class Rule(NamedTuple):
    """A kind of wording."""

    name: str
    summary: str
    predicate: str  # Follows the quoted cue in a message.
    advice: str  # A lower-case imperative, for a cue that has no replacement and no advice of its own.
    examples: tuple[Example, ...]

    @property
    def url(self) -> str:
        return f"{DOCUMENTATION_URL}#{self.name}"

    @property
    def description(self) -> str:
        return f"{self.summary} Advice: {self.advice}."

    def format_examples(self) -> str:
        """Return the examples as the lines of a diff."""
        return "\n".join(f"- {before}\n+ {after}" for before, after in self.examples)


_RULES = (
    Rule(
        "slang",
        "Slang, idioms, spoken forms and chat abbreviations, which many readers and translators do not know.",
        "is informal",
        "use the literal term",
        (
            Example("The build is gonna fail.", "The build is going to fail."),
            Example("The old API sucks.", "The old API is bad."),
        ),
    ),
    Rule(
        "filler",
        "Discourse markers and interjections, which manage a conversation and carry no information.",
        "is a filler",
        "delete it",
        (
            Example("Well, the cache is empty.", "The cache is empty."),
            Example("Go ahead and restart the server.", "Restart the server."),
        ),
    ),
    Rule(
        "aside",
        "The author's own voice: jokes, reassurance, thinking aloud and chat with the reader.",
        "is an aside",
        "keep the fact and delete the commentary",
        (
            Example("Don't worry, the data is still there.", "The data is still there."),
            Example("I guess the disk is full.", "I think the disk is full."),
        ),
    ),
    Rule(
        "vague",
        "Words that stand in for a name, an amount or a degree.",
        "is vague",
        "name the thing or give the amount",
        (
            Example("It prints a bunch of warnings.", "It prints a number of warnings."),
            Example("The first run is kind of slow.", "The first run is somewhat slow."),
        ),
    ),
    Rule(
        "intensifier",
        "Conversational emphasis, which makes a claim louder and no more precise.",
        "is an intensifier",
        "delete it or give a measurement",
        (
            Example("The parser is super fast.", "The parser is very fast."),
            Example("That's way too much work.", "That's far too much work."),
        ),
    ),
    Rule(
        "question",
        "Rhetorical and tag questions, which the reader cannot answer.",
        "asks the reader a question",
        "state the answer",
        (Example("The list is sorted, right?", "The list is sorted."),),
    ),
    Rule(
        "exclamation",
        "Exclamation marks.",
        "is an exclamation",
        "end the sentence with a period",
        (Example("Now the tests pass!", "Now the tests pass."),),
    ),
    Rule(
        "emoji",
        "Emoji and emoticons that set a tone of voice.",
        "is an emoji",
        "say it in words",
        (Example("And we're done 🎉", "And we're done."),),
    ),
    Rule(
        "ellipsis",
        "An ellipsis that trails off or marks a pause.",
        "trails off",
        "finish the sentence",
        (Example("And then we wait...", "And then we wait."),),
    ),
    Rule(
        DENIED_RULE,
        "A phrase that the `[deny]` table of the settings lists.",
        "is denied",
        "reword the sentence without it",
        (Example("Utilize the cache.", "Use the cache."),),
    ),
    Rule(
        DEFAULT_RULE,
        "Wording that the model scores as speech and that no other rule names.",
        "sounds like speech",
        "state the point directly",
        (Example("Now we get to the part where it all comes together.", "The next step combines the parts."),),
    ),
)
RULES = frozendict({rule.name: rule for rule in _RULES})
