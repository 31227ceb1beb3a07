"""The explanation of one prediction, as the public API returns it."""

from typing import Any

from svwcore.decision import Decision
lazy from svwcore.render import render_svg


class Explanation(Decision):
    """A `Decision` that serializes to JSON and displays as SVG in a notebook."""

    def to_dict(self) -> dict[str, Any]:
        contributions = [contribution._asdict() for contribution in self.contributions]
        return {**vars(self), "contributions": contributions, "tokens": [list(span) for span in self.tokens]}

    def _repr_svg_(self) -> str:
        return render_svg(self)
