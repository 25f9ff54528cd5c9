"""Plots quality against time as SVG.

plot.py POINTS.json OUTPUT.svg
"""

import json
import sys
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter, StrMethodFormatter

OURS, THEIRS = "#0b6fb8", "#6e7781"


def main(points_file: str, output_file: str) -> None:
    plot = json.loads(Path(points_file).read_text())
    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "freshet", "font.size": 10})
    figure = Figure(figsize=(7.5, 4), layout="constrained")
    axes = figure.subplots()
    for name, seconds, score in plot["points"]:
        colour = OURS if name.startswith("freshet") else THEIRS
        axes.scatter(seconds, score, color=colour, s=45, zorder=3)
        axes.annotate(name, (seconds, score), xytext=(0, 7), textcoords="offset points", ha="center", color=colour)
    axes.set(xscale="log", xlabel="Seconds (log scale)", ylabel="Word similarity (mean Spearman × 100)")
    axes.set_title(plot["title"], loc="left")
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.margins(x=0.18, y=0.15)
    axes.grid(color="#eaeef2")
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(output_file, metadata={"Date": None})


if __name__ == "__main__":
    main(*sys.argv[1:])
