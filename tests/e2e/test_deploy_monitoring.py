"""The alerts and the dashboard, against a real Prometheus that scrapes a loaded server."""

import json
import math
import re
import shutil
import time
from urllib.parse import urlencode

import pytest
import yaml

from crowd import FIELD, Crowd
from deploying import DEPLOY, daemon, fetch, free_port, read_yaml, tool
from loading import loading
from programs import write_game
from sdk import output_of
from serving import Server, wait_until

pytestmark = pytest.mark.slow

DASHBOARD = json.loads((DEPLOY / "grafana" / "dashboard.json").read_text())
ALERTS = [rule["expr"] for group in read_yaml("prometheus/alerts.yml")["groups"] for rule in group["rules"]]


def test_promtool_accepts_the_configuration_and_the_alerts_fire_when_they_should():
    output_of(tool("promtool"), "check", "config", DEPLOY / "prometheus" / "prometheus.yml")
    output_of(tool("promtool"), "test", "rules", DEPLOY / "prometheus" / "alerts_test.yml")


def dashboard_queries():
    variable = DASHBOARD["templating"]["list"][1]
    queries = [target["expr"].replace("$instance", variable["allValue"]).replace("$__rate_interval", "1m")
               for panel in DASHBOARD["panels"] for target in panel["targets"]]
    return [*queries, re.fullmatch(r"label_values\((\w+), instance\)", variable["query"])[1]]


def alert_queries():
    """Each selector, and each alert with its thresholds made true, which shows that its labels line up."""
    selectors = re.findall(r"\b(?:up|tickbox_\w+|process_\w+)\b(?:{.*?})?", " ".join(ALERTS))
    return [*selectors, *(re.sub(r"(?<=\s)(>=|>|==) ", r"\1 bool ", alert) for alert in ALERTS)]


def write_configuration(folder, port):
    configuration = read_yaml("prometheus/prometheus.yml")
    configuration["global"] = {"scrape_interval": "500ms"}
    configuration["scrape_configs"][0]["static_configs"][0]["targets"] = [f"127.0.0.1:{port}"]
    (folder / "prometheus.yml").write_text(yaml.dump(configuration))
    shutil.copy(DEPLOY / "prometheus" / "alerts.yml", folder)


def test_every_query_returns_data_from_a_loaded_server(tmp_path):
    def has_data(query):
        series = json.loads(fetch(f"http://{address}/api/v1/query?{urlencode({'query': query})}"))["data"]["result"]
        return series and all(math.isfinite(float(each["value"][1])) for each in series)

    def refuse_one():
        assert crowd.refusal(match="NOSUCH")[0] == "no_such_match"
        time.sleep(0.2)

    def all_have_data():
        empty[:] = [query for query in empty if not has_data(query)]
        return not empty

    address, empty = f"127.0.0.1:{free_port()}", dashboard_queries() + alert_queries()
    game = write_game(tmp_path / "game", FIELD)
    with Server(game, "--threads", 2, "--max-load", 100) as server, Crowd(server) as crowd:
        write_configuration(tmp_path, server.http_port)
        command = [tool("prometheus"), "--config.file=prometheus.yml", "--storage.tsdb.path=data",
                   f"--web.listen-address={address}"]
        with daemon(tmp_path, *command) as read_log, loading(server.address, "--players", 24):
            wait_until(lambda: "ready to receive" in read_log())
            wait_until(all_have_data, lambda: empty, refuse_one)
            assert not has_data("tickbox_no_such_metric")
            output_of(tool("promtool"), "check", "metrics", input=fetch(f"http://127.0.0.1:{server.http_port}/metrics"))
