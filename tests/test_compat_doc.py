"""The compatibility doc keeps what is in it, and takes only whole, real results."""

import shutil

from conftest import FIX
from fake_server import Raw, Say, call, steps

SOLVES = steps(call("edit", **FIX), Say("Fixed."))
DOC = ("--compat-doc", "doc.md")


def rows(text):
    """Of the results table, as dictionaries."""
    table = text.partition("agentbench:results")[2].splitlines()
    header, _, *body = ([cell.strip() for cell in line.split("|")[1:-1]] for line in table if line.startswith("|"))
    return [dict(zip(header, row, strict=True)) for row in body]


def test_a_bundled_suite_writes_it_by_default_but_not_for_scripts_or_parts(cli, serve):
    server, doc = serve(), cli.folder / "docs" / "model-compatibility.md"
    cli.run(server, "--suite", "core", "--tasks", "3")
    cli.run(server)
    assert not doc.exists()
    cli.run(server, "--suite", "core", "--models", "m,builtin/chatter")
    (row,) = rows(doc.read_text())
    assert [row[name] for name in ("Model", "Quantisation", "Persona", "Context", "Score", "Tier", "Memory")] == [
        *("m", "Q4_K_M", "build", "16384", "5/15", "Chat Only", "3.0 GiB")
    ]
    assert "no_tool_calls" in row["Findings"]
    assert "127.0.0.1" not in doc.read_text()


def test_rows_are_merged_and_peoples_text_is_kept(cli, serve):
    server, doc = serve(models=["a", "b"]), cli.write("doc.md", "\ufeff# Ours\r\n\r\nCafé notes.\r\n")
    cli.run(server, "--models", "a,b", *DOC)
    edited = doc.read_bytes().decode().replace("|  |\r\n", "| my note |\r\n", 1)
    doc.write_bytes(
        edited.replace("<!-- agentbench:end -->", "A remark inside.\r\n<!-- agentbench:end -->").encode()
        + b"The end.\r\n"
    )
    shutil.rmtree(cli.folder / "results")
    server.script = SOLVES
    cli.run(server, "--models", "a", "--context", "4096,16384", *DOC)
    text = doc.read_bytes().decode()
    assert sorted((row["Model"], row["Context"], row["Score"], row["Notes"]) for row in rows(text)) == [
        ("a", "16384", "1/1", "my note"),
        ("a", "4096", "1/1", ""),
        ("b", "16384", "0/1", ""),
    ]
    assert text.startswith("\ufeff# Ours\r\n\r\nCafé notes.\r\n")
    assert text.endswith("The end.\r\n")
    assert (text.count("A remark inside."), text.count("\n")) == (2, text.count("\r\n"))
    assert "| 4 GiB or more | a |" in text


def test_a_partial_run_never_replaces_a_whole_ones_row(cli, serve):
    server = serve(SOLVES)
    cli.suite({}, {})
    cli.run(server, *DOC)
    whole = (cli.folder / "doc.md").read_text()
    server.script = steps(Say("No."))
    cli.run(server, "--tasks", "1", *DOC)
    server.script = steps(Raw(["bad request"], 400))
    cli.run(server, *DOC, code=3)
    assert (cli.folder / "doc.md").read_text() == whole


def test_a_doc_that_cannot_be_merged_is_refused_before_the_run(cli, serve):
    server = serve()
    cli.suite()
    cli.write("doc.md", "<!-- agentbench:results format 1 -->\nhalf of it\n")
    assert "agentbench:end" in cli.refuses("--base-url", server.url, "--models", "m", "--suite", "suite.yaml", *DOC)
    assert not server.chats
