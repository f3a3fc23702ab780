"""Exits 0 if no code uses the name multiply. Comments and docstrings may still say the word."""

import ast
import sys
from pathlib import Path

for path in (*Path("src").rglob("*.py"), *Path("tests").rglob("*.py")):
    for node in ast.walk(ast.parse(path.read_bytes(), str(path))):
        if "multiply" in (getattr(node, field, None) for field in ("id", "name", "asname", "attr", "value")):
            sys.exit(f"{path}:{node.lineno} still has the name multiply")
