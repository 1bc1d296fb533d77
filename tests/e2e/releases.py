"""The released versions in tests/release, for tests that run once for each."""

import json
import subprocess

import pytest

from programs import ROOT

FIXTURES = ROOT / "tests" / "release"
VERSIONS = sorted(archive.parent.name for archive in FIXTURES.glob("*/source.tar.xz"))
assert VERSIONS


class Release:
    def __init__(self, version, folder):
        self.source, self.recording = folder, FIXTURES / version / "recorded.json"
        subprocess.run(["tar", "-xf", FIXTURES / version / "source.tar.xz", "-C", folder], check=True)
        self.include, self.games = folder / "client-sdk/include", folder / "server/games"

    @property
    def recorded(self):
        return json.loads(self.recording.read_text(encoding="utf-8"))


@pytest.fixture(scope="module", params=VERSIONS, name="release")
def each_release(request, tmp_path_factory):
    return Release(request.param, tmp_path_factory.mktemp("release"))


def differences(old, new, path=""):
    """Where `new` lacks or has changed a part of `old`. It may have more keys."""
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        old, new = dict(enumerate(old)), dict(enumerate(new))
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return [] if old == new else [f"{path} was {old!r}, and is {new!r}"]
    return [found for key in old for found in
            (differences(old[key], new[key], f"{path}[{key}]") if key in new else [f"{path}[{key}] is gone"])]
