"""The annotations and the references to rules and controllers name just what the server has."""

import re

import pytest

from programs import ROOT, simulate, write_game
from ruled import place, play, step

ANNOTATIONS = (ROOT / "server/tickbox.lua").read_text(encoding="utf-8")
REFERENCE = (ROOT / "docs/rules.md").read_text(encoding="utf-8")
CONTROLLERS = (ROOT / "docs/controllers.md").read_text(encoding="utf-8")


def source(path):
    return (ROOT / path).read_text(encoding="utf-8")


def names(path, pattern, after=None):
    """Matches in a C file, or in its first table after some text."""
    text = source(path)
    found = set(re.findall(pattern, text[text.index(after):].split("};")[0] if after else text))
    assert found, f"{path} no longer has its table"
    return found


def words(path, after):
    return names(path, r'"(\w+)"', after)


def settings(section):
    return names("server/game/settings.c", rf'\{{"{section}", +AT\(.*?\), +\{{"(\w+)"')


TRAITS = names("protocol/motion/fields.h", r"ROW\((\w+),")
KIND = TRAITS | words("server/game/kinds.c", "bool define_kind")
ENTITY = (names("server/rules/entity_fields.c", r'(?:READ\(|WRITE\(|\{")(\w+)', "tbx_entity_properties[]")
          | names("server/rules/entity.c", r'strcmp\(name, "(\w+)"\)'))
MATCH = names("server/rules/match_object.c", r"ROW\((\w+),")
HOOKS = names("server/game/hooks.h", r"ROW\((\w+)\)")
STATES = names("protocol/wire/protocol.h", r"TBX_(\w+),", "{ TBX_LOBBY")
SECTIONS = names("server/game/settings.c", r'\{"(\w+)", +AT')
SPAWN = TRAITS | words("protocol/binding/spawn_fields.c", "shared_keys[]")
SHAPE = words("protocol/binding/queries.c", "int tbx_answer_blocked")
SELF = names("protocol/controller/actor_object.c", r"ROW\((\w+)\)")
INPUT = words("protocol/controller/input_object.c", "names[]")
WORLD = words("protocol/controller/world_object.c", "names[]")

FIELDS = {
    "Game": settings("") | SECTIONS | words("server/game/settings.c", "other_keys[]"),
    "Size": settings("world"),
    "View": settings("view"),
    "Players": settings("players"),
    "Round": settings("round"),
    "Kind": KIND,
    "Object": TRAITS | words("server/game/kinds.c", "bool read_object("),
    "Rules": HOOKS,
    "StateRules": {state.lower() for state in STATES},
    "BotInput": words("server/rules/calls.c", "void tbx_call_for_bot"),
    "Spawn": SPAWN | words("server/rules/spawning.c", "own_keys[]"),
    "Area": words("server/rules/queries.c", "int tbx_lua_area"),
    "Shape": SHAPE,
    "Ray": words("server/rules/queries.c", "int tbx_lua_ray"),
    "Route": words("server/rules/navigating.c", "int tbx_lua_route"),
    "Match": MATCH,
    "Entity": TRAITS | ENTITY,
}
METHODS = {
    "Match": words("server/rules/match_object.c", "methods[]"),
    "Entity": words("server/rules/entity.c", "methods[]"),
    "Timer": words("server/rules/timers.c", " methods[]"),
}
CONTROLLER_METHODS = {
    "Actor": {"impulse"},
    "Input": words("protocol/controller/input_object.c", "methods[]"),
    "World": words("protocol/controller/world_object.c", "methods[]"),
}
CONTROLLER_FIELDS = {
    "Self": TRAITS | SELF - CONTROLLER_METHODS["Actor"],
    "Input": INPUT - CONTROLLER_METHODS["Input"],
    "World": WORLD - CONTROLLER_METHODS["World"],
    "WorldSpawn": SPAWN,
    "WorldArea": words("protocol/controller/world_object.c", "int area("),
    "WorldRay": words("protocol/controller/world_object.c", "int ray("),
}
IN_THE_GAME_FILE = {"Game", "Size", "Players", "Round", "Kind", "Object"}


def annotated(name):
    """A class's fields, with those that it inherits, and the rest of each one's line."""
    parents, body = re.search(rf"^---@class tickbox\.{name}\b(.*)\n((?:---@field.*\n)*)", ANNOTATIONS, re.M).groups()
    fields = {}
    for parent in re.findall(r"tickbox\.(\w+)", parents):
        fields.update(annotated(parent))
    return {**fields, **dict(re.findall(r"@field (?:public )?(\w+)\?? (.*)", body))}


@pytest.mark.parametrize("name", FIELDS)
def test_the_annotations_have_the_servers_fields(name):
    assert set(annotated(name)) == FIELDS[name]


@pytest.mark.parametrize("name", METHODS)
def test_the_annotations_and_the_reference_have_the_servers_methods(name):
    assert set(re.findall(rf"^function {name}:(\w+)", ANNOTATIONS, re.M)) == METHODS[name]
    assert set(re.findall(rf"`{name.lower()}:(\w+)\(", REFERENCE)) == METHODS[name]


@pytest.mark.parametrize("name", CONTROLLER_FIELDS)
def test_the_annotations_and_the_reference_have_a_controllers_fields(name):
    assert set(annotated(name)) == CONTROLLER_FIELDS[name]
    assert CONTROLLER_FIELDS[name] - TRAITS - set(re.findall(r"`(?:\w+\.)?(\w+)`", CONTROLLERS)) == set()


@pytest.mark.parametrize("name, receiver", [("Actor", "self"), ("Input", "input"), ("World", "world")])
def test_the_annotations_and_the_reference_have_a_controllers_methods(name, receiver):
    assert set(re.findall(rf"^function {name}:(\w+)", ANNOTATIONS, re.M)) == CONTROLLER_METHODS[name]
    assert set(re.findall(rf"`{receiver}:(\w+)\(", CONTROLLERS)) == CONTROLLER_METHODS[name]


def test_the_annotations_offer_each_fields_choices():
    choices = names("protocol/motion/fields.h", r'ROW\((\w+), +CHOICE.*"(.*)"')
    for field, offered in choices:
        union = annotated("Kind")[field].split()[0].replace("boolean", "true|false")
        assert set(re.findall(r"\w+", union)) == set(offered.split())


def first_column(heading):
    table = re.search(rf"^## {heading}\n.*?^\| ---.*?\n(.*?)\n\n", REFERENCE, re.M | re.S).group(1)
    return {name for row in table.splitlines() for name in re.findall(r"`(\w+)`", row.split("|")[1])}


def test_the_references_tables_have_the_servers_names():
    assert first_column("Hooks") == HOOKS
    assert first_column("The match") == MATCH
    assert first_column("Entities") == ENTITY


def test_the_reference_mentions_every_key():
    keys = set().union(*(FIELDS[name] for name in FIELDS.keys() - IN_THE_GAME_FILE)) - TRAITS
    assert keys - set(re.findall(r"`(\w+)`", REFERENCE)) == set()


def test_events_and_results_have_the_fields_that_are_annotated(tmp_path):
    classes = {hook: re.search(r"event: tickbox\.(\w+)", line).group(1)
               for hook, line in annotated("Rules").items() if "event:" in line}
    preamble = """local function tell(what, fields)
        local keys = {}
        for key in pairs(fields) do table.insert(keys, key) end
        print(what, table.unpack(keys))
    end"""
    rules = "".join(f'{hook} = function(_, event) tell("{hook}", event) end, ' for hook in classes) + """
    enter = { playing = function(match, event)
        tell("enter", event)
        tell("ray", match:ray { x = 0, y = 105, dx = 500, dy = 0 })
        tell("point", match:spawn_points()[4])
    end }"""
    classes.update(enter="StateEvent", ray="RayHit", point="SpawnPoint")
    objects = [place("coin", 100, 100), place("door", 110, 50), place("spike", 200, 100, damage=3),
               place("spawn", 0, 0, name="last", team="green")]
    steps = [step(0, move=[1, 0], buttons=["jump"]), step(1, message="m", data=1), step(2, leave=True)]
    played = play(tmp_path, rules, ticks=3, players=["a", {"name": "b", "bot": True}], steps=steps, objects=objects,
                  teams=["red", "blue", "green"], preamble=preamble)
    told = {}
    for what, *keys in map(str.split, played.log):
        told.setdefault(what, set()).update(keys)
    assert told == {what: set(annotated(name)) for what, name in classes.items()}
    assert set().union(*told.values()) - {"entity", "player"} <= set(re.findall(r"`(\w+)`", REFERENCE))


def test_the_references_first_game_can_be_played(tmp_path):
    game = re.search(r"```lua\n(.*?)```", REFERENCE, re.S).group(1)
    spawns = 'objects = { { kind = "spawn", x = 0, y = 0 }, { kind = "spawn", x = 99, y = 0 } }, world ='
    script = {"players": ["a", "b"], "ticks": 20, "steps": [step(0, buttons=["fire"])]}
    outcome = simulate(tmp_path, write_game(tmp_path, game.replace("world =", spawns)), script)
    assert [(each["score"], each["alive"]) for each in outcome["entities"]] == [(1, True), (0, False)]
