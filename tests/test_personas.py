"""Persona files, as people save them."""

import json
import random
import re

import pytest
from conftest import FIX
from fake_server import Say, call, steps

from agentbench.errors import UsageError
from agentbench.subjects.persona import command_persona, load_persona, persona_names

CLEAN = "---\nname: reader\ntools: [read, grep]\n---\nRead first.\n\n---\n\nThen répondez.\n"
SAVED = {
    "on Windows": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "with blank lines and trailing spaces": f"\n\n{CLEAN}\n\n".replace("---\nname", "---  \n\nname").encode(),
    "with tools in a row": CLEAN.replace("[read, grep]", "read, grep").encode(),
    "with tools as a list": CLEAN.replace("[read, grep]", "\n  - read\n  - grep  # to search").encode(),
    "with capitals": CLEAN.replace("[read, grep]", "Read, Grep").encode(),
    "without its name": CLEAN.replace("name: reader\n", "").rstrip().encode(),
}


def load(tmp_path, content):
    path = tmp_path / "reader.md"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_persona(str(path))


@pytest.mark.parametrize("how", SAVED)
def test_it_reads_the_same_however_it_was_saved(tmp_path, how):
    persona = load(tmp_path, SAVED[how])
    assert (persona.name, persona.tools) == ("reader", ["read", "grep"])
    assert persona.prompt == "Read first.\n\n---\n\nThen répondez."


@pytest.mark.parametrize("front", ["", "---\n---\n", "---\n# nothing yet\n---\n"])
def test_a_prompt_alone_gets_every_tool(tmp_path, front):
    persona = load(tmp_path, f"{front}# Role\nBe brief.")
    assert (persona.prompt, len(persona.tools)) == ("# Role\nBe brief.", 6)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("\n---\nname: a\ntool: read\n---\nHi", "reader.md:4: unknown key `tool`. Did you mean tools"),
        ("---\ntools: [read, browse]\n---\nHi", "reader.md:2: `tools`"),
        ("---\ntools: [read]\nHi", "never closed"),
        ("---\ntools: [read]\n---\n", "has no prompt"),
        ("---\nprompt: One\n---\nTwo", "Keep one"),
        ("---\ncommand: a\nfiles: gone.py\n---\n", "reader.md:3: there is no"),
        ("---\ncommand: a\nenv: {A=B: c}\n---\n", "reader.md:3: `A=B` is no name"),
        ("---\nrequires: aider\n---\nHi", "reader.md:2: `requires` is for another agent"),
        ("tools: [read]\n---\nHi", "reader.md:1: the front matter is never opened"),
        ("Café".encode("cp1252"), "not UTF-8"),
        ("x" * (2**20 + 1), "limit of 1 MiB"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_mistake_is_named(tmp_path, content, cause):
    with pytest.raises(UsageError, match=re.escape(cause)):
        load(tmp_path, content)


def test_a_damaged_file_is_read_or_refused_in_a_line(tmp_path):
    chance, refused = random.Random(5), 0
    for _ in range(500):
        at = chance.randrange(len(CLEAN))
        damage = chance.choice(["", "\n", "---\n", ":", "[", "\t", "\0", "&a", "*a", "- ", "7"])
        try:
            assert load(tmp_path, CLEAN[:at] + damage + CLEAN[at + chance.randrange(5) :]).prompt
        except UsageError as error:
            refused += 1
            assert "reader.md" in str(error)
    assert 100 < refused < 500


def test_the_bundled_personas_load():
    personas = {name: load_persona(name) for name in persona_names()}
    assert [name for name, persona in personas.items() if persona.command] == ["mini-swe-agent", "opencode"]
    assert all(persona.name == name and persona.description for name, persona in personas.items())
    config = json.loads(re.sub(r"\{env:\w+\}", "1", personas["opencode"].env["OPENCODE_CONFIG_CONTENT"]))
    assert (config["autoupdate"], config["share"], config["enabled_providers"]) == (False, "disabled", ["local"])


def test_a_command_needs_the_interpreter_that_its_script_asks_for(tmp_path):
    script = tmp_path / "agent"
    script.write_text("#!/usr/bin/env -S node --quiet\n")
    script.chmod(0o755)
    persona = command_persona(f"{script} --yes")
    assert (persona.requires, persona.files) == (["node"], [str(script)])


def test_the_model_gets_the_persona_s_prompt_and_only_its_tools(cli, serve):
    cli.write("reader.md", SAVED["on Windows"])
    server = serve(steps(call("edit", **FIX), Say("Done.")))
    (trial,) = cli.run(server, "--agent", "reader.md")["trials"]
    first, second = server.chats
    assert first["messages"][0]["content"].startswith("Read first.\n\n")
    assert [tool["function"]["name"] for tool in first["tools"]] == ["read", "grep"]
    assert "there is no tool `edit`" in second["messages"][-1]["content"]
    assert (trial["agent"], trial["solved"]) == ("reader", False)


def test_an_unknown_persona_is_refused_with_a_near_one(cli):
    assert "Did you mean opencode" in cli.refuses("--models", "builtin/solver", "--agent", "open-code")
