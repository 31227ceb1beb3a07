"""Render an explanation as SVG or as terminal text. Standard library only."""

from svwcore.render.svg import render_svg
from svwcore.render.text import render_text

__all__ = ["render_svg", "render_text"]
