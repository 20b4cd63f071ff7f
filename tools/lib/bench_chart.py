"""Draws speed-ups as SVG, on logarithmic scales: bars on the left, and curves over a size on the right."""

import math
from html import escape

COLOURS = ["#0072b2", "#56b4e9", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#666666"]
WIDTH, HEIGHT, TOP, BOTTOM = 960, 680, 96, 650


def text(x, y, words, anchor="start", style=""):
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" {style}>{escape(words)}</text>'


def rule(x1, y1, x2, y2, strong):
    return f'<path d="M{x1:.1f} {y1:.1f}L{x2:.1f} {y2:.1f}" stroke="{"#333" if strong else "#e3e3e3"}"/>'


def box(x, y, width, height, series):
    return f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" fill="{colour(series)}"/>'


def colour(series):
    return COLOURS[series % len(COLOURS)]


class Scale:
    def __init__(self, low, high, start, end):
        self.low, self.high, self.start, self.end = low, high, start, end

    def __call__(self, value):
        return self.start + (self.end - self.start) * math.log(value / self.low) / math.log(self.high / self.low)

    def ticks(self):
        return [tick for tick in (0.1, 0.3, 1, 3, 10, 30, 100, 300, 1000) if self.low <= tick <= self.high]


def ratio_scale(rows, start, end):
    values = [value for row in rows.values() for value in row if value]
    return Scale(min(values + [1]) / 1.5, max(values + [3]) * 1.5, start, end)


def draw_bars(bars, series_count):
    x = ratio_scale(bars, 150, 520)
    for tick in x.ticks():
        yield rule(x(tick), TOP, x(tick), BOTTOM, tick == 1)
        yield text(x(tick), BOTTOM + 16, f"{tick:g}×", "middle")
    for index, (name, values) in enumerate(bars.items()):
        pitch = (BOTTOM - TOP) / len(bars)
        thickness = min(14, pitch * 0.82 / series_count)
        middle = TOP + (index + 0.5) * pitch
        yield text(140, middle + 4, name, "end")
        for series, value in enumerate(values):
            if value:
                y = middle + (series - series_count / 2) * thickness
                yield box(min(x(1), x(value)), y, abs(x(value) - x(1)), thickness - 1, series)
                yield text(max(x(1), x(value)) + 3, y + thickness / 2 + 3, f"{value:.3g}", style='font-size="9"')


def size_name(size):
    return f"{size >> 20}M" if size >= 1 << 20 else f"{size >> 10}K" if size >= 1 << 10 else str(size)


def draw_curve(title, axis, points, series_count, top, bottom):
    x = Scale(min(points), max(points), 610, WIDTH - 30)
    y = ratio_scale(points, bottom, top + 12)
    yield text(x.start, top + 4, f"{title}, by {axis}", style='font-weight="bold"')
    for tick in y.ticks():
        yield rule(x.start, y(tick), x.end, y(tick), tick == 1)
        yield text(x.start - 8, y(tick) + 4, f"{tick:g}×", "end")
    for size in points:
        yield text(x(size), bottom + 16, size_name(size), "middle")
    for series in range(series_count):
        line = " ".join(f"{x(size):.1f},{y(row[series]):.1f}" for size, row in sorted(points.items()) if row[series])
        yield f'<polyline points="{line}" fill="none" stroke="{colour(series)}" stroke-width="2"/>'


def draw(labels, bars, curves):
    """`bars` maps a name to one value or None for each label. A curve is (title, axis, such a map from sizes)."""
    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" font-family="sans-serif" '
             'font-size="12" fill="#222">', f'<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>',
             text(20, 26, "How many times faster libgraphrt is", style='font-size="16" font-weight="bold"')]
    for series, label in enumerate(labels):
        x, y = 20 + series % 2 * 460, 38 + series // 2 * 17
        parts += [box(x, y, 11, 11, series), text(x + 16, y + 10, label)]
    parts += draw_bars(bars, len(labels))
    for index, (title, axis, points) in enumerate(curves):
        pitch = (BOTTOM - TOP + 44) / len(curves)
        parts += draw_curve(title, axis, points, len(labels), TOP + index * pitch, TOP + (index + 1) * pitch - 44)
    return "\n".join(parts + ["</svg>\n"])
