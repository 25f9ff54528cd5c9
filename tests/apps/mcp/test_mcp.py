"""`freshet mcp`, as the official client sees it, and on what that client would never send."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from conftest import ROOT

PYTHON = Path(os.environ.get("FRESHET_MCP_PYTHON", ROOT / "build-python" / "bin" / "python"))
LONG = "Zürich lies by a lake. " * 1500


@pytest.fixture
def store(freshet, tmp_path):
    records = [{"id": 1, "title": "Otter", "text": "Otters catch fish."}, {"id": 2, "title": "Long", "text": LONG}]
    freshet.ingest(tmp_path / "store", records, "--no-settle")
    return tmp_path / "store"


def test_the_official_client_searches_reads_and_sees_another_processs_edit(freshet, store):
    if not PYTHON.exists():
        pytest.skip("the official client is absent; run scripts/install python")
    command = [PYTHON, Path(__file__).with_name("client.py"), freshet.path, "mcp", store]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as client:

        def call(tool, fails=False, **arguments):
            print(json.dumps([tool, arguments]), file=client.stdin, flush=True)
            result = json.loads(client.stdout.readline())
            assert (
                result["isError"] == fails and json.loads(result["content"][0]["text"]) == result["structuredContent"]
            )
            return result["structuredContent"]

        tools = {tool["name"]: tool for tool in json.loads(client.stdout.readline())["tools"]}
        assert {"search", "show", "tags", "neighbors", "related"} <= set(tools)
        assert all(tool["annotations"]["readOnlyHint"] for tool in tools.values())
        assert tools["search"]["inputSchema"]["required"] == ["text"]
        assert call("search", text="otter")["results"][0]["passages"][0]["text"] == "Otters catch fish."
        assert call("show", fails=True, title="Oter")["suggestions"] == ["Otter"]
        assert call("search", fails=True, query="otter")["code"] == "usage"

        parts = [call("show", id=2)]
        while "next_start" in parts[-1]:
            parts.append(call("show", id=2, start=parts[-1]["next_start"]))
        assert len(parts) == 3 and "".join(part["text"] for part in parts) == LONG

        assert not call("search", text="kelp")["results"]
        freshet.ingest(store, [{"id": 1, "title": "Otter", "text": "Otters sleep in kelp."}], "--no-settle")
        assert call("search", text="kelp")["results"][0]["snippet"] == "Otters sleep in kelp."
    assert client.returncode == 0


def test_a_bad_message_gets_its_error_and_the_next_is_answered(freshet, store):
    def request(method, **params):
        return json.dumps({"jsonrpc": "2.0", "id": "a", "method": method, "params": params})

    lines = {
        "{": -32700,
        "7": -32600,
        "[]": -32600,
        '{"id":' + "[" * 100_000 + "]" * 100_000 + "}": -32600,
        request("resources/list"): -32601,
        request("tools/call", name="ingest"): -32602,
        request("tools/call", name="info", arguments=[]): -32602,
        request("initialize", protocolVersion="1999-01-01"): None,
    }
    sent = '{"jsonrpc": "2.0", "method": "notifications/initialized"}\r\n\n' + "\n".join(lines)
    replies = [json.loads(line) for line in freshet.run("mcp", store, stdin=sent).stdout.splitlines()]
    assert [reply.get("error", {}).get("code") for reply in replies] == list(lines.values())
    assert (replies[-1]["id"], replies[-1]["result"]["protocolVersion"]) == ("a", "2025-11-25")
