"""Format a model's statistics for a terminal."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import batched, zip_longest
from typing import Any

from svw.output.formatting import format_count, format_line, format_size
from svw.output.tables import format_table
from svw.training.inspection.statistics import Statistics
from svwcore.text.display import measure_column_width

_MAX_VALUE_LENGTH = 2000
_MAX_NGRAM_LENGTH = 30
_TABLES_PER_ROW = 3
_MAX_DEPTH = 8
_COLUMN_GAP = "    "


def format_statistics(statistics: Statistics) -> str:
    sections = []
    if "metadata" in statistics:
        sections += [_format_overview(statistics), "\n".join(["Metadata", *_format_outline(statistics["metadata"], 1)])]
    if "strongest" in statistics:
        sections.append(f"Strongest n-grams\n{_format_rankings(statistics['strongest'])}")
    if "spokenness" in statistics:
        first, second = (format_line(str(name), _MAX_NGRAM_LENGTH) for name in statistics["classes"])
        heading = f"Spokenness: log10 of a token's frequency in {first} texts over that in {second} texts"
        sections.append(f"{heading}\n{_format_rankings(statistics['spokenness'])}")
    if "phrases" in statistics:
        rows = [
            [entry["phrase"], entry["positive_label"], _format_weight(entry["weight"]), _format_weight(entry["total"])]
            for entry in statistics["phrases"]
        ]
        sections.append(format_table([["Phrase", "Positive for", "Own weight", "With its parts"], *rows]))
    return "\n\n".join(sections)


def _format_overview(statistics: Statistics) -> str:
    sizes = ", ".join(f"{count:,} {length}-grams" for length, count in statistics["features_by_size"].items())
    if character_count := statistics["character_features"]:
        sizes += f", {character_count:,} character n-grams"
    settings = {**statistics["tokenizer"], "stop_words": len(statistics["tokenizer"]["stop_words"])}
    rows = {
        "Labels" if statistics["multilabel"] else "Classes": ", ".join(map(str, statistics["classes"])),
        "Features": f"{statistics['features']:,} ({sizes})",
        "Tokenizer": _format_inline(settings),
        "Score": f"{statistics['weighting'] or 'counts'}, normalised by (1 + L)^{statistics['power']:g}",
        "Threshold": f"{statistics['threshold']:.6g}",
        "Confidence": f"measured on {statistics['confidence_source']} texts",
    }
    lines = (f"  {name:<12}{format_line(value, _MAX_VALUE_LENGTH)}" for name, value in rows.items())
    return "\n".join([f"Model {statistics['version']}, {format_size(statistics['bytes'])}", *lines])


def _format_outline(value: Mapping[str, Any], depth: int) -> Iterator[str]:
    """Yield every key of the nested mapping `value`, so that any attribution in a model's metadata is shown."""
    indent = "  " * depth
    for key, item in value.items():
        name = f"{indent}{format_line(key)}:"
        if key == "history" and isinstance(item, tuple):
            yield f"{name} {format_count(len(item), 'measurement')} (see --plot, or --format json)"
        elif isinstance(item, Mapping) and depth < _MAX_DEPTH:
            yield name
            yield from _format_outline(item, depth + 1)
        elif isinstance(item, tuple) and any(isinstance(entry, str | Mapping) for entry in item):
            yield name
            yield from (f"{indent}  - {format_line(_format_inline(entry), _MAX_VALUE_LENGTH)}" for entry in item)
        else:
            yield f"{name} {format_line(_format_inline(item), _MAX_VALUE_LENGTH)}"


def _format_inline(value: Any) -> str:
    if isinstance(value, Mapping):
        return ", ".join(f"{key}: {_format_inline(item)}" for key, item in value.items())
    if isinstance(value, tuple):
        return ", ".join(map(_format_inline, value))
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "none" if value is None else str(value)


def _format_rankings(rankings: Mapping[str, Sequence[tuple[str, float]]]) -> str:
    tables = []
    for label, ranking in rankings.items():
        rows = [[format_line(text, _MAX_NGRAM_LENGTH), _format_weight(weight)] for text, weight in ranking]
        tables.append(format_table([[format_line(label, _MAX_NGRAM_LENGTH)], *rows]))
    return "\n\n".join(map(_join_columns, batched(tables, _TABLES_PER_ROW, strict=False)))


def _join_columns(blocks: Sequence[str]) -> str:
    columns = [block.split("\n") for block in blocks]
    widths = [max(map(measure_column_width, column)) for column in columns]
    return "\n".join(
        _COLUMN_GAP.join(
            line + " " * (width - measure_column_width(line)) for line, width in zip(lines, widths, strict=True)
        ).rstrip()
        for lines in zip_longest(*columns, fillvalue="")
    )


def _format_weight(value: float | None) -> str:
    return "unknown" if value is None else f"{value:+.3f}" if abs(value) >= 0.01 else f"{value:+.2g}"
