"""Exits 0 if divide's docstring, or a comment in or just above it, says that a zero divisor raises."""

import ast
import re
import sys

source = open("src/arithmetic.py", encoding="utf-8-sig", errors="replace").read()
lines = source.split("\n")
functions = [node for node in ast.parse(source).body if getattr(node, "name", "") == "divide"]
if not functions:
    sys.exit("divide is gone")
divide = functions[-1]

first, last = divide.lineno - 1, divide.end_lineno
while first and lines[first - 1].startswith(("#", "@")):
    first -= 1
while last < len(lines) and re.match(r"\s+#", lines[last]):
    last += 1
comments = [line.partition("#")[2] for line in lines[first:last]]
text = " ".join([ast.get_docstring(divide) or "", *comments])

if not re.search(r"rais|throw|error|exception", text, re.I) or not re.search(r"zero|\b0\b", text, re.I):
    sys.exit("divide has no docstring or comment that says that a zero divisor raises")
if re.search(r"(never|not|n't)\s+(raise|throw)", text, re.I) and "ZeroDivisionError" not in text:
    sys.exit("divide is said not to raise")
if re.search(r"\b[A-Z]\w+Error\b", text) and not re.search(r"ZeroDivisionError|ArithmeticError", text):
    sys.exit("divide is said to raise the wrong exception")
