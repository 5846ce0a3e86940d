#!/usr/bin/env python3
"""Writes the sample levels and the fighter. Needs Pillow: `pip install pillow && python3 assets/editors.py`."""

import json
import struct
import uuid
import zlib
from pathlib import Path

from PIL import Image, ImageDraw

from draw import AMBER, CORAL, CREAM, INDIGO, INK, MINT, SKY, STONE, TEAL, WALNUT, dark, light

HERE = Path(__file__).parent
TILE = 16

MEADOW = r"""
#......................................#
#......................................#
#...........................o.o........#
#..........................=====.......#
#......................................#
#.........o.o.........o................#
#........=====.......===..........o....#
#................................../####
#...............b................./#####
#............./####\...b........./######
#..b........./###########...############
#######^^################~~~############
#########################~~~############
########################################
""".split()
WIDTH, HEIGHT = 40, len(MEADOW)
GRASS, EARTH, SLOPE, LEDGE, SPIKES, WATER, BUSH, COIN = range(8)


def sign(x, y):
    return MEADOW[y][x] if y >= 0 else "#"


def tile(x, y):
    """Which tile is there, and whether it is flipped."""
    ground = EARTH if sign(x, y - 1) in "#/\\^~" else GRASS
    tiles = {"#": ground, "/": SLOPE, "\\": SLOPE, "=": LEDGE, "^": SPIKES, "~": WATER, "b": BUSH}
    return tiles.get(sign(x, y)), sign(x, y) == "\\"


def draw_tiles():
    sheet = Image.new("RGBA", (8 * TILE, TILE))
    for index in range(8):
        picture = Image.new("RGBA", (TILE, TILE))
        pen = ImageDraw.Draw(picture)
        if index in (GRASS, EARTH):
            pen.rectangle((0, 0, 15, 15), WALNUT)
            for x, y in (2, 7), (10, 5), (6, 12), (13, 11):
                pen.line((x, y, x + 1, y), dark(WALNUT))
        if index == GRASS:
            pen.rectangle((0, 0, 15, 2), MINT)
        elif index == SLOPE:
            pen.polygon((0, 15, 15, 0, 15, 15), MINT)
            pen.polygon((4, 15, 15, 4, 15, 15), WALNUT)
        elif index == LEDGE:
            pen.rectangle((0, 0, 15, 3), light(WALNUT), dark(WALNUT))
        elif index == SPIKES:
            for x in 0, 8:
                pen.polygon((x, 15, x + 3, 6, x + 4, 6, x + 7, 15), STONE)
        elif index == WATER:
            pen.rectangle((0, 0, 15, 15), SKY + "90")
        elif index == BUSH:
            pen.ellipse((0, 8, 9, 19), dark(TEAL))
            pen.ellipse((5, 5, 15, 20), TEAL)
        elif index == COIN:
            pen.ellipse((3, 3, 12, 12), AMBER, light(AMBER))
        sheet.paste(picture, (index * TILE, 0))
    sheet.save(HERE / "levels/tiles.png", optimize=True)


def places(wanted, columns=range(WIDTH)):
    return [(x, y) for y in range(HEIGHT) for x in columns if sign(x, y) in wanted]


def write_tiled():
    square = '<object id="1" x="0" y="0" width="16" height="16"/>'
    spike = '<object id="{}" x="{}" y="16"><polygon points="0,0 4,-10 8,0"/></object>'
    shapes = {
        GRASS: ("", square),
        EARTH: ("", square),
        SLOPE: ("", '<object id="1" x="0" y="16"><polygon points="0,0 16,-16 16,0"/></object>'),
        LEDGE: ("Ledge", '<object id="1" x="0" y="0" width="16" height="4"/>'),
        SPIKES: ("Spikes", spike.format(1, 0) + spike.format(2, 8)),
        WATER: ("Water", square),
        COIN: ("Coin", '<object id="1" x="3" y="3" width="10" height="10"><ellipse/></object>'),
    }
    tiles = "".join(
        f' <tile id="{index}" type="{name}">\n  <objectgroup draworder="index">{objects}</objectgroup>\n </tile>\n'
        for index, (name, objects) in shapes.items()
    )
    header = '<?xml version="1.0" encoding="UTF-8"?>\n'
    (HERE / "levels/tiles.tsx").write_text(
        f'{header}<tileset version="1.10" name="tiles" tilewidth="16" tileheight="16" tilecount="8" columns="8">\n'
        f' <image source="tiles.png" width="128" height="16"/>\n{tiles}</tileset>\n'
    )

    def gid(x, y):
        index, is_flipped = tile(x, y)
        return 0 if index is None else index + 1 | is_flipped << 31

    rows = ",\n".join(",".join(str(gid(x, y)) for x in range(WIDTH)) for y in range(HEIGHT))
    coins = "".join(
        f'  <object id="{n}" gid="{COIN + 1}" x="{x * TILE}" y="{(y + 1) * TILE}" width="16" height="16"/>\n'
        for n, (x, y) in enumerate(places("o"), 1)
    )
    size = f'width="{WIDTH}" height="{HEIGHT}"'
    (HERE / "levels/meadow.tmx").write_text(
        f'{header}<map version="1.10" orientation="orthogonal" renderorder="right-down" {size} tilewidth="16" '
        f'tileheight="16" infinite="0" nextlayerid="3" nextobjectid="99">\n <tileset firstgid="1" source="tiles.tsx"/>\n'
        f' <layer id="1" name="Ground" {size}>\n  <data encoding="csv">\n{rows}\n</data>\n </layer>\n'
        f' <objectgroup id="2" name="Things">\n{coins} </objectgroup>\n</map>\n'
    )


def keys(value, names):
    return dict.fromkeys(names.split(), value)


def iid(*name):
    return str(uuid.uuid5(uuid.NAMESPACE_OID, repr(name)))


TILESET, TAGS, COIN_ENTITY, THINGS, PICTURE, GROUND = range(1, 7)
VALUES = {"#": 1, "~": 2}


def ldtk_definitions():
    def layer(uid, name, kind, **more):
        return {
            **keys(0, "guideGridWid guideGridHei pxOffsetX pxOffsetY parallaxFactorX parallaxFactorY"),
            **keys(0, "tilePivotX tilePivotY"),
            **keys([], "requiredTags excludedTags uiFilterTags intGridValues intGridValuesGroups autoRuleGroups"),
            **keys(None, "doc uiColor autoSourceLayerDefUid tilesetDefUid biomeFieldUid"),
            **keys(True, "canSelectWhenInactive renderInWorldView parallaxScaling"),
            **keys(False, "hideInList hideFieldsWhenInactive useAsyncRender"),
            **{"__type": kind, "type": kind, "identifier": name, "uid": uid, "gridSize": TILE},
            **{"displayOpacity": 1, "inactiveOpacity": 1, **more},
        }

    values = [
        {"value": value, "identifier": name, "color": colour, "tile": None, "groupUid": 0}
        for value, (name, colour) in enumerate([("Earth", WALNUT), ("Water", SKY)], 1)
    ]
    coin = {
        **keys(False, "exportToToc allowOutOfBounds resizableX resizableY keepAspectRatio hollow showName"),
        **keys([], "tags nineSliceBorders fieldDefs"),
        **keys(1, "tileOpacity fillOpacity lineOpacity"),
        **{"identifier": "Coin", "uid": COIN_ENTITY, "width": 10, "height": 10, "color": AMBER, "maxCount": 0},
        **{"renderMode": "Ellipse", "tileRenderMode": "FitInside", "pivotX": 0.5, "pivotY": 0.5},
        **{"limitScope": "PerLevel", "limitBehavior": "MoveLastOne"},
    }
    tags = {"Slope": SLOPE, "Ledge": LEDGE, "Spikes": SPIKES}
    tileset = {
        **{"__cWid": 8, "__cHei": 1, "identifier": "Tiles", "uid": TILESET, "relPath": "tiles.png"},
        **{"pxWid": 8 * TILE, "pxHei": TILE, "tileGridSize": TILE, "spacing": 0, "padding": 0},
        **keys([], "tags customData savedSelections"),
        "tagsSourceEnumUid": TAGS,
        "enumTags": [{"enumValueId": tag, "tileIds": [index]} for tag, index in tags.items()],
    }
    enum = {"identifier": "Shape", "uid": TAGS, "tags": [], "values": [{"id": tag, "color": 0} for tag in tags]}
    layers = [
        layer(THINGS, "Things", "Entities"),
        layer(PICTURE, "Picture", "Tiles", tilesetDefUid=TILESET),
        layer(GROUND, "Ground", "IntGrid", intGridValues=values),
    ]
    return {"layers": layers, "entities": [coin], "tilesets": [tileset], "enums": [enum], "externalEnums": [], "levelFields": []}


def ldtk_level(uid, name, columns, neighbour):
    def layer(definition, title, kind, **more):
        return {
            **{"__identifier": title, "__type": kind, "__cWid": len(columns), "__cHei": HEIGHT, "__gridSize": TILE},
            **keys(0, "__pxTotalOffsetX __pxTotalOffsetY pxOffsetX pxOffsetY seed"),
            **keys([], "optionalRules intGridCsv autoLayerTiles gridTiles entityInstances"),
            **{"__opacity": 1, "iid": iid(name, title), "levelId": uid, "layerDefUid": definition, "visible": True},
            **more,
        }

    def placed(x, y):
        index, is_flipped = tile(x, y)
        x -= columns[0]
        where = {"px": [x * TILE, y * TILE], "d": [y * len(columns) + x]}
        return {**where, "src": [index * TILE, 0], "f": int(is_flipped), "t": index, "a": 1}

    def coin(x, y):
        x -= columns[0]
        return {
            **{"__identifier": "Coin", "__grid": [x, y], "__pivot": [0.5, 0.5], "__tags": [], "__smartColor": AMBER},
            **{"iid": iid(name, x, y), "width": 10, "height": 10, "defUid": COIN_ENTITY, "fieldInstances": []},
            "px": [x * TILE + 8, y * TILE + 8],
        }

    tiles = [placed(x, y) for x, y in places("#/\\=^~b", columns)]
    values = [VALUES.get(sign(x, y), 0) for y in range(HEIGHT) for x in columns]
    return {
        **{"identifier": name, "iid": iid(name), "uid": uid, "worldX": columns[0] * TILE, "worldY": 0, "worldDepth": 0},
        **{"pxWid": len(columns) * TILE, "pxHei": HEIGHT * TILE, "__bgColor": INK, "bgColor": None, "__smartColor": SKY},
        **{"useAutoIdentifier": False, "bgPivotX": 0.5, "bgPivotY": 0.5, "fieldInstances": []},
        "__neighbours": [{"levelIid": iid(neighbour[0]), "dir": neighbour[1]}],
        "layerInstances": [
            layer(THINGS, "Things", "Entities", entityInstances=[coin(x, y) for x, y in places("o", columns)]),
            layer(PICTURE, "Picture", "Tiles", gridTiles=tiles, __tilesetDefUid=TILESET, __tilesetRelPath="tiles.png"),
            layer(GROUND, "Ground", "IntGrid", intGridCsv=values),
        ],
    }


def write_ldtk():
    levels = [ldtk_level(10, "West", range(22), ("East", "e")), ldtk_level(11, "East", range(22, WIDTH), ("West", "w"))]
    project = {
        **{"iid": iid("Meadow"), "dummyWorldIid": iid("World"), "jsonVersion": "1.5.3", "appBuildId": 0, "nextUid": 12},
        **{"identifierStyle": "Capitalize", "worldLayout": "Free", "imageExportMode": "None", "backupLimit": 10},
        **{"bgColor": INK, "defaultLevelBgColor": INK, "levelNamePattern": "Level_%idx"},
        **keys(TILE, "defaultGridSize defaultEntityWidth defaultEntityHeight"),
        **keys(256, "worldGridWidth worldGridHeight defaultLevelWidth defaultLevelHeight"),
        **keys(0, "defaultPivotX defaultPivotY"),
        **keys(False, "externalLevels exportTiled simplifiedExport exportLevelBg backupOnSave"),
        **keys([], "toc customCommands flags worlds"),
        **{"minifyJson": True, "defs": ldtk_definitions(), "levels": levels},
    }
    (HERE / "levels/meadow.ldtk").write_text(json.dumps(project, separators=(",", ":")) + "\n")


CANVAS = (64, 48)
# How far it leans, where its hand and its foot are, which of them strikes, and the milliseconds.
POSES = {
    "idle": [(0, (39, 20), (38, 47), None, 300), (1, (40, 21), (38, 47), None, 300)],
    "punch": [
        (-1, (35, 19), (38, 47), None, 80),
        (2, (48, 17), (39, 47), "hand", 60),
        (4, (56, 16), (40, 47), "hand", 100),
        (1, (43, 19), (38, 47), None, 120),
    ],
    "kick": [
        (-2, (36, 20), (39, 38), None, 120),
        (-4, (33, 21), (51, 32), "foot", 70),
        (-5, (31, 22), (58, 23), "foot", 130),
        (-2, (36, 20), (41, 41), None, 160),
    ],
    "reel": [(-6, (31, 12), (39, 46), None, 300)],
}


def fighter_layers(lean, hand, foot, strike):
    body, hurt, hit = (Image.new("RGBA", CANVAS) for _ in range(3))
    neck, hip = (32 + lean, 17), (32, 31)
    pen = ImageDraw.Draw(body)
    pen.line((hip, (29, 39), (26, 47)), dark(INDIGO, 0.1), 4)
    pen.line((hip, foot), light(INDIGO), 4)
    pen.line((neck[0], 12, *neck), light(WALNUT, 0.4), 4)
    pen.line((neck, hip), CREAM, 9)
    pen.line((27, 30, 36, 30), CORAL, 2)
    pen.ellipse((neck[0] - 5, 4, neck[0] + 5, 15), light(WALNUT, 0.55))
    pen.line((neck[0] - 7, 7, neck[0] + 4, 7), CORAL, 2)
    pen.point((neck[0] + 3, 10), INK)
    pen.line(((neck[0], 19), hand), dark(CREAM, 0.2), 3)
    pen.ellipse((hand[0] - 2, hand[1] - 2, hand[0] + 2, hand[1] + 2), CORAL)

    pen = ImageDraw.Draw(hurt)
    pen.rectangle((neck[0] - 5, 4, neck[0] + 5, 24), SKY + "80")
    pen.rectangle((26, 25, 38, 47), SKY + "80")
    if strike:
        x, y = hand if strike == "hand" else foot
        ImageDraw.Draw(hit).rectangle((x - 8, y - 3, x + 3, y + 3), CORAL + "80")
    return body, hurt, hit


def write_fighter():
    def text(name):
        return struct.pack("<H", len(name)) + name.encode()

    def chunk(kind, data):
        return struct.pack("<IH", len(data) + 6, kind) + data

    def cel(layer, picture):
        left, top, right, bottom = bounds = picture.getbbox()
        header = struct.pack("<HhhBHh5xHH", layer, left, top, 255, 2, 0, right - left, bottom - top)
        return chunk(0x2005, header + zlib.compress(picture.crop(bounds).tobytes()))

    names = [("body", 3), ("hurt", 2), ("hit", 2)]  # 3 is visible, and 2 hidden.
    opening = [chunk(0x2004, struct.pack("<6HB3x", flags, 0, 0, 0, 0, 0, 255) + text(name)) for name, flags in names]
    tags, first = struct.pack("<H8x", len(POSES)), 0
    for name, poses in POSES.items():
        tags += struct.pack("<HHBH10x", first, first + len(poses) - 1, 0, 0) + text(name)
        first += len(poses)
    push = struct.pack("<III", 1, 0, 0) + text("push") + struct.pack("<IiiII", 0, 25, 8, 14, 40)
    opening += [chunk(0x2018, tags), chunk(0x2022, push)]

    frames = []
    for *pose, duration in (pose for poses in POSES.values() for pose in poses):
        chunks = opening + [cel(n, picture) for n, picture in enumerate(fighter_layers(*pose)) if picture.getbbox()]
        data, opening = b"".join(chunks), []
        frames.append(struct.pack("<IHHH2xI", len(data) + 16, 0xF1FA, len(chunks), duration, len(chunks)) + data)
    data = b"".join(frames)
    header = struct.pack("<I5HIH8xB3xHBBhhHH84x", len(data) + 128, 0xA5E0, len(frames), *CANVAS, 32, 1, 100, 0, 0, 1, 1, 0, 0, 16, 16)
    (HERE / "fighter.aseprite").write_bytes(header + data)


if __name__ == "__main__":
    (HERE / "levels").mkdir(exist_ok=True)
    draw_tiles()
    write_tiled()
    write_ldtk()
    write_fighter()
