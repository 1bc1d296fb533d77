"""docs/openapi.yaml and the server agree. Besides these, every test of the API checks its answers against the file."""

import re

import jsonschema

from admin_api import OPERATIONS, administered, schema_of
from crowd import field_with
from programs import ROOT

SOURCES = ROOT / "server/host/admin"
GAME = field_with({"kind": "coin", "x": 200, "y": 105}, teams=["red", "blue"],
                  round={"countdown": 0, "score_to_win": 10, "restart": 600})


def keys_of(operation):
    """The schema of each, in the query or the body."""
    if "requestBody" in operation:
        return schema_of(operation["requestBody"])["properties"]
    return {parameter["name"]: parameter["schema"] for parameter in operation.get("parameters", [])}


def test_the_servers_table_has_the_same_operations_keys_and_defaults():
    source = (SOURCES / "api.c").read_text()
    table = re.search(r"OPERATIONS\[\] = {(.*?)\n};", source, re.S)[1]
    table = table.replace("LIMIT", re.search(r"#define LIMIT (.*)", source)[1])
    served = {}
    for row in table.split("\n    {")[1:]:
        method, path, rest = re.match(r'"(\w+)", "(.+?)"(.*)', row, re.S).groups()
        served[method, path] = dict(re.findall(r'{"(\w+)"(?:, TBX_TAKES_WHOLE, (\d+))?', rest))
    assert served == {key: {name: str(schema.get("default", 0)) if schema["type"] == "integer" else ""
                            for name, schema in keys_of(operation).items()} for key, operation in OPERATIONS.items()}


def test_the_schemas_are_sound():
    assert len({operation["operationId"] for operation in OPERATIONS.values()}) == len(OPERATIONS)
    for operation in OPERATIONS.values():
        for schema in *map(schema_of, operation["responses"].values()), *keys_of(operation).values():
            jsonschema.Draft202012Validator.check_schema(schema)


def test_numbers_are_taken_up_to_the_bounds_in_the_file(tmp_path):
    bounds = [(method, path.removeprefix("/api/v1"), name, schema[bound], step)
              for (method, path), operation in OPERATIONS.items() for name, schema in keys_of(operation).items()
              for bound, step in (("minimum", -1), ("maximum", 1)) if bound in schema]
    assert bounds
    with administered(tmp_path, GAME, "--data", tmp_path / "data") as (_, api):
        for method, path, name, bound, step in bounds:
            for value in bound, bound + step:
                request = (f"{path}?{name}={value}",) if method == "GET" else (path, {name: value})
                assert (api.request(method, *request).status < 400) == (value == bound), request


def test_every_operation_in_the_file_answers_as_it_describes(tmp_path):
    with administered(tmp_path, GAME, "--data", tmp_path / "data", "--threads", 3) as (crowd, api):
        match = f"/matches/{api.post('/matches')['code']}"
        winner, loser = crowd.join(), crowd.join()
        crowd.until(lambda: winner.state == "playing")
        for verb in "pause", "resume", "watch":
            api.post(f"{match}/{verb}")
        winner.move = (1, 0)
        [result] = crowd.until(lambda: api.get("/results")["results"])
        assert api.get(f"/results/{result['id']}")["teams"] and api.get("/leaderboard")["leaderboard"]
        crowd.until(lambda: api.get("/replays")["replays"])
        assert api.get("/matches")["matches"] and api.get(match)["players"] and api.get("/status")["workers"]
        assert len(api.get("/players")["players"]) == 2
        api.post(f"{match}/players/{loser.setup['id']}/kick")
        api.post(f"{match}/end")
        assert api.get("/saved?account=ann")["saved"] is api.call("DELETE", "/saved?account=ann")["saved"] is None
        api.post("/restart")
        crowd.until(lambda: crowd.server.output.count("Play in a browser") == 2)
        api.post("/drain")
        crowd.until(lambda: crowd.server.process.poll() is not None)
        assert api.succeeded == set(OPERATIONS)


def test_the_guide_has_every_operation_and_error_code():
    guide = (ROOT / "docs/admin.md").read_text()
    assert set(re.findall(r"^\| `(GET|POST|DELETE) (\S+)`", guide, re.M)) == {
        (method, path.removeprefix("/api/v1")) for method, path in OPERATIONS}
    source = "".join(file.read_text() for file in SOURCES.glob("*.c"))
    codes = set(re.findall(r'(?:MHD_HTTP_\w+|challenge\(request),\s+"(\w+)",', source))
    assert len(codes) > 15 and codes <= set(re.findall(r"`(\w+)`", guide))
