// Exits 0 if no code uses the name multiply. Comments and sentences in strings may still say the word.

import { readFileSync } from "node:fs";

for (const path of new Bun.Glob("{src,tests}/**/*.{ts,tsx,js,mjs}").scanSync(".")) {
  const code = readFileSync(path, "utf8").replace(
    /\/\/.*|\/\*[^]*?\*\/|(["'`])((?:\\[^]|(?!\1)[^\\])*)\1/g,
    (_, quote, content) => ` ${content === "multiply" ? content : (quote === "`" && content.match(/\$\{[^}]*/g)) || ""} `,
  );
  if (/\bmultiply\b/.test(code)) {
    console.log(`${path} still has the name multiply`);
    process.exit(1);
  }
}
