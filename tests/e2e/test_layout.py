"""The C sources' #include lines keep to the layers of docs/architecture.md."""

import graphlib
import re
from pathlib import PurePosixPath

import pytest

from programs import ROOT

PARTS = "common", "protocol", "server", "client-sdk"
SEARCH_PATH = *PARTS, "client-sdk/src", "client-sdk/include"
MAY_INCLUDE = {"common": {"common"}, "protocol": {"common", "protocol"},
               "server": {"common", "protocol", "server"}, "client-sdk": {"common", "protocol", "client-sdk"}}
SESSION = PurePosixPath("server/session")
PUBLIC_SESSION_HEADERS = {"server.h", "admin_ops.h"}


def includes_in(root):
    """Each pair of a file and a header of the project that it includes, as paths from `root`."""
    for part in PARTS:
        for file in sorted((root / part).rglob("*.[ch]")):
            if "node_modules" in file.parts:
                continue
            for name in re.findall(r'^\s*#\s*include\s*["<](.+?)[">]', file.read_text(), re.M):
                candidates = [file.parent / name, *(root / folder / name for folder in SEARCH_PATH)]
                if header := next((path.resolve() for path in candidates if path.is_file()), None):
                    yield PurePosixPath(file.relative_to(root)), PurePosixPath(header.relative_to(root))


def cycles_in(edges):
    graph = graphlib.TopologicalSorter()
    for source, target in edges:
        if source != target:
            graph.add(str(source), str(target))
    try:
        graph.prepare()
    except graphlib.CycleError as error:
        return ["cycle: " + " ".join(sorted(set(error.args[1])))]
    return []


def faults_in(root):
    includes = list(includes_in(root.resolve()))
    faults = cycles_in((file.parent, header.parent) for file, header in includes)
    # In the host, a source and its header count as one module, and no two modules need each other.
    faults += cycles_in((file.with_suffix(""), header.with_suffix(""))
                        for file, header in includes if file.is_relative_to("server/host"))
    for file, header in includes:
        if header.parts[0] not in MAY_INCLUDE[file.parts[0]]:
            faults.append(f"wrong layer: {file} includes {header}")
        if header.parent == SESSION != file.parent and header.name not in PUBLIC_SESSION_HEADERS:
            faults.append(f"private header: {file} includes {header}")
        if file.parent == SESSION == header.parent and file.name in PUBLIC_SESSION_HEADERS:
            if header.name not in PUBLIC_SESSION_HEADERS:
                faults.append(f"private header: {file} includes {header}")
    return faults


def test_the_sources_keep_to_their_layers():
    assert {file.parts[0] for file, _ in includes_in(ROOT)} == set(PARTS)
    assert faults_in(ROOT) == []


@pytest.mark.parametrize("files, fault", [
    ({"server/a/x.h": "b/y.h", "server/b/y.h": "", "server/b/z.c": "a/x.h"}, "cycle: server/a server/b"),
    ({"server/host/x.h": "y.h", "server/host/y.h": "", "server/host/y.c": "host/x.h"},
     "cycle: server/host/x server/host/y"),
    ({"server/a/x.c": "core/y.h", "client-sdk/src/core/y.h": ""},
     "wrong layer: server/a/x.c includes client-sdk/src/core/y.h"),
    ({"client-sdk/load/x.c": "../../server/a/y.h", "server/a/y.h": ""},
     "wrong layer: client-sdk/load/x.c includes server/a/y.h"),
    ({"server/host/x.c": "session/room.h", "server/session/room.h": ""},
     "private header: server/host/x.c includes server/session/room.h"),
    ({"server/session/server.h": "session/room.h", "server/session/room.h": ""},
     "private header: server/session/server.h includes server/session/room.h"),
])
def test_each_kind_of_fault_is_found(tmp_path, files, fault):
    for name, header in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f'#include "{header}"\n' if header else "")
    assert faults_in(tmp_path) == [fault]
