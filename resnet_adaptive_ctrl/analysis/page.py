"""Writes a self-contained HTML page. Every text in it is escaped."""

import base64
import io
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import jinja2

from .. import __version__
from .figures import Chart
from .files import create_new

_PAGE_DPI, _PRINT_DPI = 120, 300
_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
)


def write_page(
    path: Path, template: str, charts: Iterable[Chart], figures: str | None, **content: Any
) -> Path:
    """Write the page at `path` or, if that is taken, beside it; and return where.

    With `figures` ("png" or "pdf"), each chart is also written as a file named after the page.
    """
    images, files = [], {}
    for chart in charts:
        images.append((chart.caption, base64.b64encode(_drawn(chart, "png", _PAGE_DPI)).decode()))
        if figures:
            files[f"{chart.name}.{figures}"] = _drawn(chart, figures, _PRINT_DPI)
    html = _TEMPLATES.get_template(template).render(images=images, version=__version__, **content)
    with create_new(path) as page:
        page.write(html.encode(errors="replace"))
    path = Path(page.name)
    for name, data in files.items():
        with create_new(path.with_name(f"{path.stem}-{name}")) as file:
            file.write(data)
    return path


def _drawn(chart: Chart, kind: str, dpi: int) -> bytes:
    image = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the page's text has the name
        chart.figure.savefig(image, format=kind, dpi=dpi)
    return image.getvalue()
