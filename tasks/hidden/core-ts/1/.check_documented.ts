// Exits 0 if a comment in or just above divide says that a zero divisor throws.

import { readFileSync } from "node:fs";

function fail(reason: string): never {
  console.log(reason);
  process.exit(1);
}

const source = readFileSync("src/arithmetic.ts", "utf8");
const comments: { at: number; text: string }[] = [];
// The code, with strings and comments blanked out, so that every position stays the same.
const code = source.replace(/\/\/.*|\/\*[^]*?\*\/|(["'`])(?:\\[^]|(?!\1)[^\\])*\1/g, (text, quote, at) => {
  if (!quote) comments.push({ at, text });
  return " ".repeat(text.length);
});

const head = /(export\s+)?(function|const)\s+divide\b/.exec(code) ?? fail("divide is gone");
const first = code.slice(0, head.index).trimEnd().length;
let last = code.indexOf("{", head.index) + 1;
for (let depth = 1; depth && last < code.length; last++) depth += { "{": 1, "}": -1 }[code[last]] ?? 0;
const text = comments.flatMap(({ at, text }) => (first <= at && at < last ? [text] : [])).join(" ");

if (!/rais|throw|error|exception/i.test(text) || !/zero|\b0\b/i.test(text)) {
  fail("divide has no comment that says that a zero divisor throws");
}
if (/(never|not|n't)\s+(raise|throw)/i.test(text) && !text.includes("RangeError")) fail("divide is said not to throw");
if (/\b[A-Z]\w+Error\b/.test(text) && !text.includes("RangeError")) fail("divide is said to throw the wrong error");
