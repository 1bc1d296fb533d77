"""Flags from the environment, and the log's formats."""

import json
import os
import re

import pytest

from crowd import FIELD, hosted
from programs import run, tickbox


def test_a_variable_sets_a_flag_and_the_command_line_overrules_it(tmp_path, monkeypatch):
    monkeypatch.setenv("TICKBOX_BOTS", "2")
    monkeypatch.setenv("TICKBOX_PORT", "tcp://not.a.port")
    monkeypatch.setenv("TICKBOX_REQUIRE_ENCRYPTION", "False")
    monkeypatch.setenv("TICKBOX_THREADS", "")
    with hosted(tmp_path, FIELD) as crowd:
        client = crowd.join()
        crowd.until(lambda: len(client.all_of("player")) == 3)


@pytest.mark.parametrize("command, prefix", [(["tickbox", "serve"], "TICKBOX_"), (["tickbox-load"], "TICKBOX_LOAD_")])
def test_every_number_and_switch_has_its_variable(command, prefix):
    flags = re.findall(r"^  --([a-z0-9-]+)(?: (?:N|S|MS|BYTES|PERCENT))?(?:  |$)", run(*command, "--help").stdout, re.M)
    assert len(flags) > 15
    for variable in {prefix + flag.upper().replace("-", "_") for flag in flags if flag != "help"}:
        assert f"{variable}: expected" in run(*command, "x", env=os.environ | {variable: "?"}, status=2).stderr


def test_a_json_log_has_an_object_a_line_and_names_stay_text(tmp_path):
    name = '"},{"level":"error'
    with hosted(tmp_path, FIELD, "--log-format", "json") as crowd:
        code = crowd.join(name=name).welcome["match"]
        crowd.until_logged("joined")
    entries = [json.loads(line) for line in crowd.server.log.splitlines()]
    joined = next(entry for entry in entries if "joined" in entry["message"])
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z", joined.pop("time"))
    assert joined == {"level": "info", "topic": "match", "match": code, "message": f'"{name}" joined'}


def test_an_unknown_log_format_is_refused():
    assert "text or json" in tickbox("serve", "coins", "--log-format", "xml", status=2).stderr
