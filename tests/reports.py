"""Writing reports, and reading them back without a browser."""

import json
from dataclasses import replace
from html.parser import HTMLParser

import pandas as pd

import trainview as tv
from trainview.exporting.report.page import write_report
from trainview.loading.comparing import read_comparison
from trainview.options.comparisons import CompareOptions
from trainview.options.overrides import Overrides
from trainview.options.tracks import TrackOptions

BROWSER_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def run(name, log, **channels):
    """In metres and seconds, under a name that no file could have."""
    columns = {"t (s)": log["t"], "x (m)": log["x"], "y (m)": log["y"]} | channels
    return replace(tv.load_run(pd.DataFrame(columns)), name=name)


def loaded(*logs, **options):
    return read_comparison(logs, None, CompareOptions(**options), Overrides.from_options(TrackOptions()))


def report(folder, *logs, **options):
    write_report(loaded(*logs, **options), folder / "report.html", with_video=False)
    return Report(folder / "report.html")


class Report(HTMLParser):
    """A page's `text`, its tables' `rows`, the `data` for its script, and its `source` without Plotly's."""

    def __init__(self, path):
        super().__init__()
        before, _, rest = path.read_text("utf-8").partition("<script>")
        self.source = before + rest.partition("</script>")[2]
        self.text, self.rows, self.scripts = "", [], {}
        self._script, self._in_cell = None, False
        self.feed(self.source)
        self.data = json.loads(self.scripts["data"])

    @property
    def plots(self):
        return {plot["name"]: plot["series"] for plot in self.data["plots"]}

    def handle_starttag(self, tag, attributes):
        if tag in ("script", "style"):
            self._script = dict(attributes).get("id", tag)
        elif tag == "tr":
            self.rows.append([])
        elif tag in ("td", "th"):
            self.rows[-1].append("")
            self._in_cell = True

    def handle_endtag(self, tag):
        self._script = None
        self._in_cell &= tag not in ("td", "th")

    def handle_data(self, text):
        if self._script:
            self.scripts[self._script] = text
            return
        self.text += text
        if self._in_cell:
            self.rows[-1][-1] += text
