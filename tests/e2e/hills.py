"""A small game with a wall of each shape. A player who holds right walks over its hills to the far edge."""

HILLS = {
    "name": "hills",
    "world": {"w": 640, "h": 360},
    "round": {"countdown": 0},
    "kinds": {"player": {"w": 16, "h": 20, "control": "platformer", "speed": 400, "gravity": 900, "jump": 330}},
    "objects": [
        {"kind": "spawn", "x": 40, "y": 300},
        {"kind": "wall", "polygon": [[100, 320], [175, 260], [175, 320]]},
        {"kind": "wall", "x": 0, "y": 320, "w": 640, "h": 40},
        {"kind": "wall", "x": 175, "y": 260, "w": 45, "h": 60},
        {"kind": "wall", "polygon": [[220, 260], [290, 300], [350, 270], [430, 320], [220, 320]]},
        {"kind": "wall", "polyline": [[440, 250], [520, 210], [600, 220]], "solid": "top"},
        {"kind": "wall", "x": 300, "y": 120, "radius": 20},
        {"kind": "wall", "polygon": [[80, 70], [200, 70], [130, 120], [200, 170], [80, 170]]},
        {"kind": "wall", "polyline": [[420, 140], [470, 80], [540, 110]]},
        {"kind": "wall", "polygon": [[560, 60], [620, 60], [620, 120]], "visible": False},
        {"kind": "wall", "polygon": [[230, 215], [270, 195], [330, 215], [280, 230]], "solid": "top"},
    ],
}
