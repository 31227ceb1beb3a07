"""Take the manual's screenshot of VS Code: python -m tools.editors.screenshot docs/images/vscode.png"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import expect

from tools.editors.project import EditorTestProject
from tools.editors.vscode import open_workbench

DOCUMENT = """\
# Caching

The cache keeps each response for ten minutes.
Well, you're gonna get stale stuff.
"""
WIDTH, HEIGHT = 780, 440


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.editors.screenshot", description=__doc__)
    parser.add_argument("output", type=Path)
    output = parser.parse_args().output
    with TemporaryDirectory() as directory:
        project = EditorTestProject(Path(directory).resolve())
        project.document.write_text(DOCUMENT)
        with open_workbench(project) as page:
            page.keyboard.press("Control+B")  # Hides the side bar.
            page.set_viewport_size({"width": WIDTH, "height": HEIGHT})
            expect(page.locator(".mtkb").first).to_be_visible()  # The heading, once it is highlighted.
            page.get_by_text("Well,").click(position={"x": 20, "y": 8})
            page.keyboard.press("Control+K")
            page.keyboard.press("Control+I")
            expect(page.get_by_text("length adjustment")).to_be_visible()
            expect(page.get_by_text("Quick Fix...")).to_be_visible()
            page.locator(".part.editor").screenshot(path=output)


if __name__ == "__main__":
    main()
