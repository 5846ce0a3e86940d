#!/usr/bin/env python3
"""Draws the paintings and the shapes. Needs Pillow: `pip install pillow && python3 assets/draw.py`."""

import math
import random
from pathlib import Path

from PIL import Image, ImageChops, ImageColor, ImageDraw, ImageFilter

# Everything is drawn this many times larger, then averaged down for smooth edges.
SCALE = 6

INK, INDIGO, PLUM, ROSE = "#1d2238", "#33427d", "#5e3c78", "#cc527d"
CORAL, AMBER, CREAM, MINT = "#f0735f", "#f4b647", "#f6ecd6", "#9cdcb9"
TEAL, SEA, SKY, VIOLET = "#2aa5a0", "#1c6880", "#7fbfea", "#9a80dc"
GOLD, WALNUT, STONE = "#cf9f4e", "#94603f", "#8c93ab"


def mix(a, b, share):
    """The colour `share` of the way from `a` to `b`."""
    a, b = (ImageColor.getrgb(c) for c in (a, b))
    return "#%02x%02x%02x" % tuple(round(x + (y - x) * share) for x, y in zip(a, b))


def light(colour, share=0.35):
    return mix(colour, "#fffaf0", share)


def dark(colour, share=0.35):
    return mix(colour, INK, share)


# Outlines are lists of points, in final pixels from the top-left corner.


def box(left, top, right, bottom):
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


def oval(x, y, rx, ry=None, start=0, end=360):
    angles = (math.radians(start + (end - start) * i / 96) for i in range(97))
    return [(x + rx * math.cos(a), y + (ry or rx) * math.sin(a)) for a in angles]


def rounded(points, passes=3):
    """Cuts an outline's corners until it is a smooth curve."""
    for _ in range(passes):
        edges = zip(points, points[1:] + points[:1])
        points = [(ax + (bx - ax) * t, ay + (by - ay) * t) for (ax, ay), (bx, by) in edges for t in (0.25, 0.75)]
    return points


def mirrored(half, axis):
    """A symmetric outline from its right half, whose x is measured from `axis`."""
    return [(axis + x, y) for x, y in half] + [(axis - x, y) for x, y in reversed(half)]


def stroke(points, width):
    """Outlines that together make a thick line with round ends."""
    outlines = [oval(x, y, width / 2) for x, y in points]
    for (ax, ay), (bx, by) in zip(points, points[1:]):
        reach = width / 2 / math.hypot(bx - ax, by - ay)
        x, y = (ay - by) * reach, (bx - ax) * reach
        outlines.append([(ax + x, ay + y), (bx + x, by + y), (bx - x, by - y), (ax - x, ay - y)])
    return outlines


class Canvas:
    def __init__(self, width, height):
        self.width, self.height = width, height
        self.image = Image.new("RGBA", (width * SCALE, height * SCALE))
        self.all = box(0, 0, width, height)

    def mask(self, *outlines):
        mask = Image.new("L", self.image.size)
        for outline in outlines:
            ImageDraw.Draw(mask).polygon([(x * SCALE - 0.5, y * SCALE - 0.5) for x, y in outline], 255)
        return mask

    def fill(self, colour, *outlines, inside=None, outside=(), opacity=1, blur=0):
        """Paints outlines. A list of colours is a gradient from their top to their bottom."""
        mask = self.mask(*outlines)
        if outside:
            mask = ImageChops.subtract(mask, self.mask(*outside))
        if blur:
            mask = mask.filter(ImageFilter.GaussianBlur(blur * SCALE))
        if inside:
            mask = ImageChops.multiply(mask, self.mask(*inside))
        if isinstance(colour, str):
            paint = Image.new("RGBA", mask.size, colour)
        else:
            _, top, _, bottom = mask.getbbox()
            paint = Image.new("RGBA", mask.size)
            for y in range(top, bottom):
                stop, share = divmod((y - top) / (bottom - top) * (len(colour) - 1), 1)
                paint.paste(mix(colour[int(stop)], colour[int(stop) + 1], share), (0, y, mask.width, y + 1))
        paint.putalpha(mask.point(lambda value: round(value * opacity)))
        self.image.alpha_composite(paint)

    def hill(self, colour, height_at):
        """Fills everything below a curve."""
        top = [(x / 2, height_at(x / 2)) for x in range(2 * self.width + 1)]
        self.fill(colour, top + [(self.width, self.height), (0, self.height)])

    def save(self, name, mode="RGBA"):
        path = Path(__file__).parent / f"{name}.png"
        path.parent.mkdir(exist_ok=True)
        self.image.reduce(SCALE).convert(mode).save(path, optimize=True)


def framed(name, width, height, wood, mount, paint):
    """Saves a painting of the given outer size, in a mitred frame lit from the top left."""
    canvas, moulding = Canvas(width, height), 9
    border = moulding + mount
    picture = Canvas(width - 2 * border, height - 2 * border)
    paint(picture, picture.width, picture.height, random.Random(name))

    def inset(by):
        return box(by, by, width - by, height - by)

    canvas.fill(CREAM, canvas.all)
    canvas.fill(dark(CREAM, 0.3), inset(border - 1))
    canvas.image.alpha_composite(picture.image, (border * SCALE, border * SCALE))
    canvas.fill(INK, canvas.all, outside=[box(moulding + 2, moulding + 2, width, height)], opacity=0.4, blur=1.2)
    # Each band of the moulding slopes outward (positive) or inward.
    for start, end, slope in [(0, 2, 1), (2, 3, -0.7), (3, 6, 0.25), (6, 7, 0.9), (7, moulding, -1)]:
        outer, inner = inset(start), inset(end)
        for side, facing in enumerate([0.45, -0.3, -0.45, 0.3]):
            lit, after = slope * facing, (side + 1) % 4
            colour = light(wood, lit) if lit > 0 else dark(wood, -lit)
            canvas.fill(colour, [outer[side], outer[after], inner[after], inner[side]])
    canvas.save(f"paintings/{name}", "RGB")


def sunset(c, w, h, rng):
    horizon, sun = h * 0.62, w * 0.62
    c.fill([PLUM, ROSE, CORAL, AMBER], box(0, 0, w, horizon))
    c.fill(AMBER, oval(sun, horizon - 12, 34), opacity=0.7, blur=8)
    c.fill([CREAM, light(AMBER)], oval(sun, horizon - 12, 21))
    for x, y, length in [(18, 19, 44), (38, 25, 40), (w - 58, 31, 42), (w - 84, 13, 30)]:
        c.fill(light(CORAL), *stroke([(x, y), (x + length, y)], 3.5), opacity=0.55)
    c.fill(mix(PLUM, ROSE, 0.4), [(0, horizon), (0, 50), (17, 43), (38, 58), (50, 54), (84, horizon)])
    c.fill(PLUM, [(0, horizon), (0, 62), (14, 57), (34, 67), (56, horizon)])
    c.fill([SEA, INDIGO], box(0, horizon, w, h))
    for row in range(9):
        y, half, x = horizon + 2.5 + row * 4.8, 21 - row * 1.8 + rng.uniform(-4, 4), sun + rng.uniform(-4, 4)
        c.fill(mix(light(AMBER), CORAL, row / 8), *stroke([(x - half, y), (x + half, y)], 1.8))
    x, y = w * 0.27, horizon + 24
    c.fill(INK, [(x - 14, y), (x + 15, y), (x + 9, y + 5), (x - 10, y + 5)])
    c.fill(CREAM, [(x, y - 31), (x, y - 2), (x - 13, y - 2)])
    c.fill(light(CORAL), [(x + 2, y - 26), (x + 14, y - 2), (x + 2, y - 2)])


def peaks(c, w, h, rng):
    c.fill([INK, INDIGO, TEAL, MINT], c.all)
    for _ in range(45):
        c.fill(CREAM, oval(rng.uniform(0, w), rng.uniform(0, h * 0.45), rng.uniform(0.35, 0.9)))
    c.fill(CREAM, oval(w * 0.74, 27, 16), opacity=0.35, blur=6)
    c.fill(CREAM, oval(w * 0.74, 27, 11))
    for x, top, half in [(w * 0.82, h * 0.48, 62), (w * 0.36, h * 0.32, 78)]:
        peak = [(x, top), (x + half, h * 0.95), (x - half, h * 0.95)]
        snow = [(x + 9 * i, top + 27 + 8 * (i % 2) + rng.uniform(-2, 2)) for i in range(-4, 5)]
        ridge = [(x, top), (x + 3, top + 20), (x - 4, top + 38), (x + 9, top + 66), (x, h), (x - w, h), (x - w, top)]
        c.fill([mix(INDIGO, SKY, 0.55), SEA], peak)
        c.fill(CREAM, snow + [(x + 40, top), (x - 40, top)], inside=[peak])
        c.fill(INDIGO, ridge, inside=[peak], opacity=0.55)
    for colour, ground, tall in [(dark(SEA, 0.25), h * 0.87, 19), (dark(SEA, 0.75), h * 0.98, 26)]:
        c.fill(colour, box(0, ground - 1, w, h))
        for column in range(0, w + 8, 9):
            x, size = column + rng.uniform(-3, 3), tall * rng.uniform(0.6, 1.15)
            tiers = [(0, 1), (0.17, 0.6), (0.08, 0.6), (0.24, 0.28), (0.13, 0.28), (0.3, 0)]
            c.fill(colour, mirrored([(dx * size, ground - up * size) for dx, up in tiers], x))


def dunes(c, w, h, rng):
    c.fill([TEAL, MINT, CREAM], box(0, 0, w, h * 0.62))
    c.fill(CORAL, oval(w * 0.27, h * 0.36, 14))
    for layer, colour in enumerate([light(AMBER), AMBER, CORAL, ROSE, PLUM]):
        base, phase = h * (0.5 + 0.1 * layer), layer * 2.3 + rng.uniform(0, 0.6)
        c.hill(
            [colour, dark(colour, 0.12)], lambda x: base + 6 * math.sin(x / 25 + phase) + 2 * math.sin(x / 12 - phase)
        )
    for x, y in [(w * 0.66, 17), (w * 0.74, 12), (w * 0.79, 21)]:
        c.fill(INDIGO, *stroke([(x - 4, y - 1.5), (x - 2, y - 1.6), (x, y), (x + 2, y - 1.6), (x + 4, y - 1.5)], 0.9))


def quarters(c, w, h, rng):
    side = w / 3
    grounds = [INDIGO, AMBER, CREAM, CORAL, CREAM, TEAL, CREAM, INDIGO, ROSE]
    figures = [CREAM, CORAL, TEAL, CREAM, INDIGO, AMBER, AMBER, MINT, CREAM]
    for index, (ground, figure) in enumerate(zip(grounds, figures)):
        x, y = index % 3 * side, index // 3 * side
        tile = box(x, y, x + side, y + side)
        c.fill(ground, tile)
        pivot, radius = ((x + side / 2, y + side / 2), side * 0.38) if index == 4 else (rng.choice(tile), side)
        c.fill(figure, oval(*pivot, radius), inside=[tile])
        if index % 2 == 0:
            c.fill(CORAL if index == 4 else ground, oval(*pivot, radius / 2), inside=[tile])


def arches(c, w, h, _rng):
    c.fill(INDIGO, c.all)
    c.fill(CREAM, oval(w / 2, 20, 10))
    spring = h * 0.63
    for index, colour in enumerate([ROSE, CORAL, AMBER, CREAM, TEAL, INK]):
        radius = w * (0.42 - 0.068 * index)
        c.fill(colour, oval(w / 2, spring, radius, start=180) + [(w / 2 + radius, h), (w / 2 - radius, h)])


def still_life(c, w, h, _rng):
    table = h * 0.72
    c.fill([SEA, dark(SEA, 0.45)], c.all)
    c.fill(TEAL, oval(w * 0.4, h * 0.35, 42), opacity=0.55, blur=14)
    c.fill([light(WALNUT, 0.15), dark(WALNUT, 0.2)], box(0, table, w, h))
    c.fill([CREAM, dark(CREAM, 0.15)], [(w * 0.42, table), (w * 0.9, table), (w, h), (w * 0.3, h)])
    x, foot = w * 0.36, table + 16
    for dx, y, colour in [(-24, 36, AMBER), (24, 31, ROSE), (-3, 21, CORAL), (9, 48, CREAM)]:
        c.fill(MINT, *stroke([(x, foot - 46), (x + dx * 0.4, (y + foot - 46) / 2), (x + dx, y)], 1.3))
        petals = [
            oval(x + dx + 6 * math.cos(i * math.tau / 6), y + 6 * math.sin(i * math.tau / 6), 4.3) for i in range(6)
        ]
        c.fill([light(colour, 0.2), colour], *petals)
        c.fill(INK, oval(x + dx, y, 3))
    for way in (-1, 1):
        c.fill(
            MINT,
            rounded([(x, foot - 46), (x + way * 12, foot - 64), (x + way * 34, foot - 62), (x + way * 18, foot - 50)]),
        )
    neck = [(11, -50), (11, -50), (5, -41), (19, -31), (21, -15), (10, 0), (10, 0)]
    vase = rounded(mirrored([(dx, foot + dy) for dx, dy in neck], x))
    c.fill(INK, oval(x + 4, foot - 1, 17, 3), opacity=0.4, blur=1)
    c.fill(CREAM, vase)
    c.fill(INDIGO, box(0, foot - 29, w, foot - 20), box(0, foot - 17, w, foot - 15), inside=[vase])
    c.fill(INDIGO, vase, outside=[oval(x - 11, foot - 26, 22, 34)], opacity=0.28)
    px, py = w * 0.8, table + 13
    pear = rounded(mirrored([(4, py - 31), (6, py - 19), (14, py - 10), (10, py + 1)], px))
    c.fill(INK, *stroke([(px, py - 30), (px + 2, py - 35)], 1.3))
    for fruit, colour, (fx, fy) in [
        (pear, AMBER, (px, py)),
        (oval(w * 0.64, table + 17, 10), CORAL, (w * 0.64, table + 27)),
    ]:
        c.fill(INK, oval(fx + 4, fy - 1, 11, 3), opacity=0.35, blur=1)
        c.fill(colour, fruit)
        c.fill(ROSE, fruit, outside=[oval(fx - 5, fy - 17, 12, 15)], opacity=0.4)
        c.fill(CREAM, oval(fx - 4, fy - 13, 1.8, 2.4), opacity=0.7)


def block(name, colour, rows):
    cell = 32
    tile = Canvas(cell, cell)
    outer, inner = tile.all, box(4, 4, cell - 4, cell - 4)
    for side, shade in enumerate([light(colour, 0.45), dark(colour, 0.22), dark(colour, 0.38), light(colour, 0.22)]):
        tile.fill(shade, [outer[side], outer[(side + 1) % 4], inner[(side + 1) % 4], inner[side]])
    tile.fill([light(colour, 0.1), dark(colour, 0.06)], inner)
    c = Canvas(len(rows[0]) * cell, len(rows) * cell)
    for x, y in [(x, y) for y, row in enumerate(rows) for x, mark in enumerate(row) if mark == "#"]:
        c.image.paste(tile.image, (x * cell * SCALE, y * cell * SCALE))
    c.save(f"shapes/block_{name}")


def wave():
    c = Canvas(120, 40)

    # The crest touches the top middle, and the round ends touch the middle of each side.
    def line(lift):
        return [(x, 20 - 12 * math.cos((x - 60) / 52 * 1.5 * math.pi) - lift) for x in range(8, 113)]

    band = stroke(line(0), 16)
    c.fill([SKY, TEAL, mix(TEAL, SEA, 0.6)], *band)
    c.fill(CREAM, *band, outside=stroke(line(-3), 17), opacity=0.85)
    c.save("shapes/wave")


def ship():
    c = Canvas(80, 96)
    wings = mirrored([(8, 36), (36, 66), (39, 88), (27, 80), (8, 78)], 40)
    hull = rounded(mirrored([(0, 0), (0, 0), (11, 16), (16, 46), (14, 86), (14, 86)], 40))
    c.fill([CORAL, ROSE], wings)
    c.fill(CREAM, mirrored([(0, 34), (40, 77), (40, 81), (0, 38)], 40), inside=[wings])
    c.fill([dark(STONE, 0.3), STONE], mirrored([(8, 82), (11, 95)], 40))
    c.fill(AMBER, mirrored([(10.2, 92), (11, 95)], 40))
    c.fill(CREAM, hull)
    c.fill(CORAL, box(0, 0, 80, 15), inside=[hull])
    c.fill(TEAL, box(0, 68, 80, 73), box(0, 76, 80, 78), inside=[hull])
    c.fill(INDIGO, box(40, 0, 80, 96), inside=[hull, wings], opacity=0.18)
    c.fill(INK, oval(40, 39, 8, 13))
    c.fill([SKY, SEA], oval(40, 39, 6.3, 11.2))
    c.fill(CREAM, oval(38, 34, 1.6, 3.4), opacity=0.85)
    c.save("shapes/ship")


def star():
    c, centre = Canvas(112, 108), (56, 59)
    reach = [58, 26] * 5
    tips = [
        (centre[0] + r * math.sin(i * math.tau / 10), centre[1] - r * math.cos(i * math.tau / 10))
        for i, r in enumerate(reach)
    ]
    c.fill(light(AMBER, 0.25), tips)
    for i in range(0, 10, 2):
        c.fill(mix(AMBER, CORAL, 0.35), [centre, tips[i], tips[i + 1]])
    c.save("shapes/star")


def crescent():
    c = Canvas(96, 104)
    moon, bite = oval(52, 52, 51), oval(76, 44, 42)
    c.fill([CREAM, light(AMBER, 0.3)], moon, outside=[bite])
    c.fill(GOLD, moon, outside=[bite, oval(58, 47, 51)], opacity=0.4)
    c.fill(GOLD, oval(19, 47, 5), oval(31, 76, 6.5), oval(54, 91, 3.5), oval(27, 24, 3), opacity=0.45)
    c.save("shapes/crescent")


def disc():
    c = Canvas(80, 80)
    planet = oval(40, 40, 40)
    c.fill([MINT, TEAL, SEA], planet)
    for y, width in [(20, 4), (35, 8), (50, 3), (61, 5)]:
        band = [(x, y + 6 * math.sin(x / 80 * math.pi) - x / 10) for x in range(-4, 85, 4)]
        c.fill(CREAM, *stroke(band, width), inside=[planet], opacity=0.3)
    c.fill(INDIGO, planet, outside=[oval(31, 31, 42)], opacity=0.4)
    c.save("shapes/disc")


def ring():
    c = Canvas(104, 104)
    buoy, hole = oval(52, 52, 52), oval(52, 52, 27)
    c.fill(CREAM, buoy, outside=[hole])
    stripes = [oval(52, 52, 60, start=a, end=a + 44) + [(52, 52)] for a in range(23, 360, 90)]
    c.fill(CORAL, *stripes, inside=[buoy], outside=[hole])
    c.fill(PLUM, buoy, outside=[oval(48, 47, 51)], opacity=0.3)
    c.fill(PLUM, oval(49, 48, 30), outside=[hole], opacity=0.3)
    c.save("shapes/ring")


def asteroid(name, side, corners, dents):
    c, rng, middle = Canvas(side, side), random.Random(name), side / 2
    angles = [(i + rng.uniform(-0.25, 0.25)) * math.tau / corners for i in range(corners)]
    reaches = [middle * (rng.uniform(0.62, 0.74) if i in dents else rng.uniform(0.88, 0.99)) for i in range(corners)]
    rim = [(middle + r * math.cos(a), middle + r * math.sin(a)) for a, r in zip(angles, reaches)]
    top = [(middle * 0.94 + (x - middle) * 0.68, middle * 0.92 + (y - middle) * 0.68) for x, y in rim]
    c.fill(STONE, rim)
    for i, angle in enumerate(angles):
        lit = 0.4 * math.cos(angle + 2.5) + rng.uniform(-0.06, 0.06)
        shade = light(STONE, lit) if lit > 0 else mix(STONE, INDIGO, -1.6 * lit)
        c.fill(shade, [rim[i - 1], rim[i], top[i], top[i - 1]], inside=[rim])
    turn = rng.uniform(0, math.tau)
    for i, radius in enumerate([0.085, 0.06, 0.04]):
        x, y = middle * 0.94 + side * 0.13 * math.cos(turn + 2.2 * i), middle * 0.92 + side * 0.13 * math.sin(
            turn + 2.2 * i
        )
        crater = oval(x, y, side * radius)
        c.fill(mix(STONE, INDIGO, 0.55), crater)
        c.fill(mix(STONE, INDIGO, 0.25), oval(x + side * 0.018, y + side * 0.018, side * radius), inside=[crater])
    c.save(f"shapes/{name}")


def main():
    framed("sunset", 220, 150, GOLD, 0, sunset)
    framed("peaks", 140, 196, light(STONE, 0.45), 0, peaks)
    framed("dunes", 200, 116, WALNUT, 7, dunes)
    framed("quarters", 136, 136, light(WALNUT, 0.3), 8, quarters)
    framed("arches", 110, 146, WALNUT, 6, arches)
    framed("still_life", 146, 166, GOLD, 0, still_life)
    block("i", SKY, ["####"])
    block("o", MINT, ["##", "##"])
    block("t", VIOLET, ["###", ".#."])
    block("s", TEAL, [".##", "##."])
    block("z", CORAL, ["##.", ".##"])
    block("j", ROSE, [".#", ".#", "##"])
    block("l", AMBER, ["#.", "#.", "##"])
    for draw in (wave, ship, star, crescent, disc, ring):
        draw()
    asteroid("asteroid_large", 120, 14, dents=[2, 8])
    asteroid("asteroid_medium", 76, 11, dents=[5, 9])
    asteroid("asteroid_small", 44, 8, dents=[1])


if __name__ == "__main__":
    main()
