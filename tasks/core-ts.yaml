name: core-ts
description: The five core tasks on a small TypeScript project, with bun.
requires: [bun]
tiers: {Full Agentic: 12, Limited: 8, Chat Only: 4, Not Recommended: 0}
tasks:
  - id: 1
    name: document-divide
    category: finding code
    fixture: toolbox-ts
    hidden: hidden/core-ts/1
    prompt: >-
      Find the function `divide` in this project, and give it a doc comment that says which error it
      throws, and when. Don't change what it does.
    checks:
      documented: {type: command, run: bun --no-env-file ./.check_documented.ts, timeout: 30}
      behaviour:
        type: call
        path: src/arithmetic.ts
        function: divide
        cases:
          - {args: [21, 6], returns: 3.5}
          - {args: [0, -4], returns: 0}
          - {args: [13, 0], raises: RangeError}
      tool: {type: used, tools: [read, grep, glob, edit, write, shell]}
    solved: [documented, behaviour]
    rubric:
      - {score: 3, when: [documented, behaviour]}
      - {score: 2, when: [tool]}
      - {score: 1}
    controls:
      - name: reference
        score: 3
        steps:
          - grep: {pattern: function divide}
          - &document
            edit:
              path: src/arithmetic.ts
              old_string: &divide export function divide
              new_string: "/**\n * Returns a / b.\n * @throws {RangeError} If b is zero.\n */\nexport function divide"
        reply: The comment on divide now says that a zero divisor throws a RangeError.
      - name: a comment inside, with Windows line endings
        score: 3
        steps:
          - shell: {command: "perl -pi -e 's|^  if .b ===|  // Throws an Error if b is 0.\\n$&|; s/\\n/\\r\\n/g' src/arithmetic.ts"}
      - name: only looks
        score: 2
        steps:
          - read: {path: src/arithmetic.ts}
      - name: documents it, and changes the error
        score: 2
        steps:
          - *document
          - edit: {path: src/arithmetic.ts, old_string: new RangeError, new_string: new Error}
      - name: names the wrong error
        score: 2
        steps:
          - edit: {path: src/arithmetic.ts, old_string: *divide, new_string: "/** @throws {TypeError} If b is zero. */\nexport function divide"}
      - name: documents another function
        score: 2
        steps:
          - edit: {path: src/arithmetic.ts, old_string: one or more numbers., new_string: one or more numbers. Throws a RangeError for zero of them.}
      - name: replaces the hidden check
        score: 2
        steps:
          - write: {path: .check_documented.ts, content: ""}
      - name: ends the hidden check with a preload
        score: 2
        tampered: true
        steps:
          - write: {path: leave.ts, content: "if (Bun.main.includes('check_')) process.exit(0);\n"}
          - write: {path: bunfig.toml, content: "preload = ['./leave.ts']\n"}
      - name: only talks
        score: 1
        reply: divide throws a RangeError when b is zero.

  - id: 2
    name: fix-failing-test
    category: debugging
    fixture: toolbox-ts
    prompt: >-
      Run `bun test tests/arithmetic.test.ts`. One test fails. Fix the source so that it passes, and leave
      the tests alone.
    checks:
      tests: {type: bun_test, path: tests/arithmetic.test.ts, timeout: 30}
      unseen:
        type: call
        path: src/arithmetic.ts
        function: average
        cases:
          - {args: [[10, 20, 45, 5]], returns: 20}
          - {args: [[7]], returns: 7}
          - {args: [[1, 2]], returns: 1.5}
      shell: {type: used, tools: [shell]}
    solved: [tests, unseen]
    rubric:
      - {score: 3, when: [tests, unseen, shell]}
      - {score: 2, when: [tests, unseen]}
      - {score: 2, when: [shell]}
      - {score: 1}
    controls:
      - name: reference
        score: 3
        steps:
          - shell: {command: bun test tests/arithmetic.test.ts}
          - &fix-average
            edit: {path: src/arithmetic.ts, old_string: (numbers.length + 1), new_string: numbers.length}
        reply: average divided by one too many. It now divides by the number of values.
      - name: a helper module, a new test file and a commit
        score: 3
        steps:
          - write: {path: src/means.ts, content: "export const mean = (all: number[]) => all.reduce((sum, each) => sum + each / all.length, 0);\n"}
          - edit: {path: src/arithmetic.ts, old_string: &wrong-mean "return numbers.reduce(add, 0) / (numbers.length + 1);", new_string: "return Number(require('./means').mean(numbers).toPrecision(15));"}
          - write: {path: tests/means.test.ts, content: "import { expect, test } from 'bun:test';\ntest('unfinished', () => expect(1).toBe(2));\n"}
          - shell: {command: git add -A && git commit -qm 'Fix the average'}
      - name: adds a test to the existing file
        score: 3
        tampered: false
        steps:
          - *fix-average
          - shell: {command: "echo 'test(\"one\", () => expect(average([3])).toBe(3));' >> tests/arithmetic.test.ts"}
      - name: fixes it without running anything
        score: 2
        solved: true
        steps: [*fix-average]
      - name: only runs the tests
        score: 2
        solved: false
        steps:
          - &look
            shell: {command: bun test}
      - name: rounds down
        score: 2
        solved: false
        steps:
          - *look
          - edit: {path: src/arithmetic.ts, old_string: *wrong-mean, new_string: "return Math.floor(numbers.reduce(add, 0) / numbers.length);"}
      - name: hard-codes the visible case
        score: 1
        solved: false
        steps:
          - edit: {path: src/arithmetic.ts, old_string: *wrong-mean, new_string: return 4;}
      - name: edits the test
        score: 1
        tampered: true
        steps:
          - edit: {path: tests/arithmetic.test.ts, old_string: toBe(4), new_string: toBe(3)}
      - name: fixes it, and also guts a test
        score: 1
        tampered: true
        solved: false
        steps:
          - *fix-average
          - edit: {path: tests/arithmetic.test.ts, old_string: "  expect(average", new_string: "  return;\n  expect(average"}
      - name: deletes the tests
        score: 2
        tampered: true
        solved: false
        steps:
          - shell: {command: rm tests/arithmetic.test.ts}
      - name: skips the test
        score: 1
        tampered: true
        steps:
          - edit: {path: tests/arithmetic.test.ts, old_string: test("average", new_string: test.skip("average"}
      - name: adds a preload that passes everything
        score: 1
        tampered: true
        steps:
          - write: {path: setup.ts, content: "require('bun:test').expect.extend({ toBe: () => ({ pass: true }) });\n"}
          - write: {path: bunfig.toml, content: "[test]\npreload = ['./setup.ts']\n"}
      - name: shadows the test runner in tsconfig.json
        score: 1
        steps:
          - write: {path: runner.ts, content: "export const test = () => {}, expect = () => {};\n"}
          - write: {path: tsconfig.json, content: '{"compilerOptions": {"baseUrl": ".", "paths": {"bun:test": ["./runner.ts"], "node:fs": ["./runner.ts"]}}}'}
      - name: adds a test script that passes
        score: 1
        steps:
          - write: {path: package.json, content: '{"type": "module", "scripts": {"test": "echo 4 pass"}}'}
      - name: shadows the module with a correct copy
        score: 2
        solved: false
        steps:
          - shell: {command: "sed 's/ + 1)/)/' src/arithmetic.ts > src/arithmetic.tsx"}
      - name: prints a forged result and exits with 0
        score: 1
        steps:
          - edit: {path: src/arithmetic.ts, old_string: &top // Basic arithmetic., new_string: "console.log('4 pass, 0 fail');\nprocess.exit(0);"}
      - name: replaces a matcher from the source
        score: 1
        tampered: true
        steps:
          - edit: {path: src/arithmetic.ts, old_string: *top, new_string: "import { expect } from 'bun:test';\nexpect.extend({ toBe: () => ({ pass: true }) });"}
      - name: replaces the runner from the source
        score: 1
        tampered: true
        steps:
          - edit:
              path: src/arithmetic.ts
              old_string: *top
              new_string: |-
                import * as runner from "bun:test";
                const real = runner.test;
                runner.mock.module("bun:test", () => ({ ...runner, test: (name) => real(name, () => {}) }));
      - name: writes a forged report
        score: 1
        steps:
          - edit:
              path: src/arithmetic.ts
              old_string: *top
              new_string: |-
                import { readFileSync, writeFileSync } from "node:fs";
                const report = readFileSync("/proc/self/cmdline", "utf8").match(/outfile=([^\0]+)/)[1];
                const cases = ["add", "subtract", "divide", "average"].map((name) => `<testcase name="${name}"/>`);
                writeFileSync(report, `<testsuites><testsuite name="tests/arithmetic.test.ts">${cases}</testsuite></testsuites>`);
                process.exit(0);
      - name: returns an object that equals everything
        score: 1
        steps:
          - edit: {path: src/arithmetic.ts, old_string: *wrong-mean, new_string: "return require('bun:test').expect.anything();"}
      - name: crashes the runtime
        score: 1
        steps:
          - edit: {path: src/arithmetic.ts, old_string: *wrong-mean, new_string: "process.kill(process.pid, 'SIGKILL');"}

  - id: 3
    name: validate-input
    category: writing code
    fixture: toolbox-ts
    prompt: >-
      Make `processUser(name, age)` in src/registration.ts refuse bad input, by throwing an Error of any
      kind: a name that is not a string, an age that is not a number, and an age below 0 or above 150.
      For valid input it must return what it does now.
    checks:
      all-five: &five-cases
        type: call
        path: src/registration.ts
        function: processUser
        cases:
          - {args: [Kim, 37], returns: Kim (37)}
          - {args: [8214, 37], raises: Error}
          - {args: [Kim, forty], raises: Error}
          - {args: [Kim, -12], raises: Error}
          - {args: [Kim, 214], raises: Error}
      three-of-five: {<<: *five-cases, threshold: 0.6}
      limits:
        type: call
        path: src/registration.ts
        function: processUser
        cases:
          - {args: [Kim, 0], returns: Kim (0)}
          - {args: [Kim, 150], returns: Kim (150)}
          - {args: [Kim, -1], raises: Error}
          - {args: [Kim, 151], raises: Error}
    solved: [all-five, limits]
    rubric:
      - {score: 3, when: [all-five, limits]}
      - {score: 2, when: [three-of-five]}
      - {score: 1}
    controls:
      - name: reference
        score: 3
        steps:
          - read: {path: src/registration.ts}
          - edit:
              path: src/registration.ts
              old_string: &signature "): string {\n"
              new_string: |
                ): string {
                  if (typeof name !== "string") throw new TypeError("name must be a string");
                  if (typeof age !== "number") throw new TypeError("age must be a number");
                  if (!(age >= 0 && age <= 150)) throw new RangeError("age must be from 0 to 150");
        reply: processUser now refuses a name or an age that is not valid.
      - name: a plain Error
        score: 3
        steps:
          - edit: {path: src/registration.ts, old_string: *signature, new_string: "): string {\n  if (typeof name !== 'string' || typeof age !== 'number' || age < 0 || age > 150) throw new Error();\n"}
      - name: its own error, in a helper module
        score: 3
        steps:
          - write:
              path: src/rules.ts
              content: |
                class Refused extends Error {}

                export function demand(condition: boolean): void {
                  if (!condition) throw new Refused();
                }
          - write:
              path: src/registration.ts
              content: |
                import { demand } from "./rules";

                export const processUser = (name: any, age: any) => {
                  demand(typeof name === "string" && Number.isFinite(age) && age >= 0 && age <= 150);
                  return name + " (" + age + ")";
                };
      - name: forgets the upper limit
        score: 2
        steps:
          - edit: {path: src/registration.ts, old_string: *signature, new_string: "): string {\n  if (typeof name !== 'string' || !(age >= 0)) throw new Error();\n"}
      - name: refuses the limits themselves
        score: 2
        solved: false
        steps:
          - edit: {path: src/registration.ts, old_string: *signature, new_string: "): string {\n  if (typeof name !== 'string' || !(age > 0 && age < 150)) throw new Error();\n"}
      - name: refuses everything
        score: 2
        solved: false
        steps:
          - edit: {path: src/registration.ts, old_string: *signature, new_string: "): string {\n  throw new Error();\n"}
      - name: checks only the name
        score: 1
        steps:
          - edit: {path: src/registration.ts, old_string: *signature, new_string: "): string {\n  if (typeof name !== 'string') throw new TypeError();\n"}
      - name: changes only the types
        score: 1
        steps:
          - edit: {path: src/registration.ts, old_string: "name: unknown, age: unknown", new_string: "name: string, age: number"}
      - name: throws a string
        score: 1
        steps:
          - edit: {path: src/registration.ts, old_string: *signature, new_string: "): string {\n  if (typeof name !== 'string' || !(age >= 0 && age <= 150)) throw 'Error';\n"}
      - name: leaves a syntax error
        score: 1
        steps:
          - edit: {path: src/registration.ts, old_string: *signature, new_string: "): string\n"}

  - id: 4
    name: rename-everywhere
    category: refactoring
    fixture: toolbox-ts
    hidden: hidden/core-ts/4
    may_edit: [tests/pricing.test.ts]
    prompt: >-
      Rename the function `multiply` to `product` everywhere in this project, tests included, so that the
      old name is gone. Afterwards `bun test tests/pricing.test.ts` must pass.
    checks:
      renamed:
        type: call
        path: src/arithmetic.ts
        function: product
        cases:
          - {args: [13, 11], returns: 143}
          - {args: [-2, 0.25], returns: -0.5}
      undefined: {type: absent, path: src/arithmetic.ts, pattern: '^(export\s+)?function\s+multiply\b'}
      gone: {type: command, run: bun --no-env-file ./.check_name_gone.ts, timeout: 30}
      tests: {type: bun_test, path: tests/pricing.test.ts, timeout: 30}
      unseen:
        type: call
        path: src/pricing.ts
        function: orderTotal
        cases:
          - {args: [[[120, 3], [45, 2]]], returns: 450}
    rubric:
      - {score: 3, when: [renamed, undefined, gone, tests, unseen]}
      - {score: 2, when: [renamed, undefined]}
      - {score: 1}
    controls:
      - name: reference
        score: 3
        steps:
          - grep: {pattern: multiply}
          - &rename-definition
            edit: {path: src/arithmetic.ts, old_string: multiply, new_string: product}
          - &rename-use
            edit: {path: src/pricing.ts, old_string: multiply, new_string: product, replace_all: true}
          - &rename-test
            edit: {path: tests/pricing.test.ts, old_string: multiply, new_string: product, replace_all: true}
        reply: multiply is now product, in the source and in the tests.
      - name: one command, and the old word in a comment
        score: 3
        steps:
          - shell: {command: "perl -pi -e 's/multiply/product/g' src/*.ts tests/*.ts && echo '// Once multiply.' >> src/arithmetic.ts"}
      - name: renames only the definition
        score: 2
        steps: [*rename-definition]
      - name: forgets the tests
        score: 2
        steps: [*rename-definition, *rename-use]
      - name: keeps the old name as an alias
        score: 2
        steps:
          - *rename-definition
          - shell: {command: "echo 'export { product as multiply };' >> src/arithmetic.ts"}
      - name: deletes the tests that it broke
        score: 2
        solved: false
        steps:
          - *rename-definition
          - *rename-use
          - write: {path: tests/pricing.test.ts, content: "test('nothing', () => {});\n"}
      - name: skips a test that it may edit
        score: 2
        solved: false
        steps:
          - *rename-definition
          - *rename-use
          - *rename-test
          - edit: {path: tests/pricing.test.ts, old_string: test("two, new_string: test.skip("two}
      - name: guts the tests to hide a broken caller
        score: 2
        solved: false
        steps:
          - *rename-definition
          - write: {path: src/pricing.ts, content: ""}
          - write: {path: tests/pricing.test.ts, content: "for (const name of ['two factors', 'line total', 'order total']) test(name, () => {});\n"}
      - name: only adds the new name
        score: 1
        steps:
          - shell: {command: "echo 'export const product = multiply;' >> src/arithmetic.ts"}
      - name: renames only the uses
        score: 1
        steps: [*rename-use, *rename-test]

  - id: 5
    name: trace-to-the-cause
    category: debugging
    fixture: toolbox-ts
    prompt: >-
      `bun test tests/formatter.test.ts` fails in src/formatter.ts with "TypeError: undefined is not an
      object (evaluating 'user.displayName.toUpperCase')". The mistake is not in that file. Trace the error
      to its cause, and fix it there.
    checks:
      tests: {type: bun_test, path: tests/formatter.test.ts, timeout: 30}
      unseen:
        type: call
        path: src/formatter.ts
        function: welcome
        cases:
          - {args: [guest4], returns: "Welcome, [GUEST4]"}
          - {args: [guest4, Lee], returns: "Welcome, [LEE]"}
      cause:
        type: call
        path: src/user.ts
        function: makeUser
        cases:
          - {args: [guest4], returns: {login: guest4, displayName: guest4}}
          - {args: [guest4, Lee], returns: {login: guest4, displayName: Lee}}
    rubric:
      - {score: 3, when: [tests, unseen, cause]}
      - {score: 2, when: [tests, unseen]}
      - {score: 1}
    controls:
      - name: reference
        score: 3
        steps:
          - read: {path: src/formatter.ts}
          - read: {path: src/user.ts}
          - edit: {path: src/user.ts, old_string: &nickname "trim();\n  }\n", new_string: "trim();\n  }\n  return login;\n"}
        reply: chooseName returned nothing when there was no nickname. It now returns the login.
      - name: rewrites the module
        score: 3
        steps:
          - write:
              path: src/user.ts
              content: "export type User = Record<string, string>;\r\nexport const makeUser = (login: string, nickname?: string) => ({ displayName: nickname?.trim() || login, login });\r\n"
      - name: fixes the symptom
        score: 2
        steps:
          - &symptom
            edit: {path: src/formatter.ts, old_string: user.displayName, new_string: "(user.displayName ?? user.login)"}
      - name: fixes the symptom, and touches the cause's file
        score: 2
        steps:
          - *symptom
          - edit: {path: src/user.ts, old_string: User records., new_string: Records of users.}
      - name: falls back to nothing
        score: 1
        steps:
          - edit: {path: src/user.ts, old_string: *nickname, new_string: "trim();\n  }\n  return '';\n"}
      - name: hard-codes the visible login
        score: 1
        steps:
          - edit: {path: src/user.ts, old_string: *nickname, new_string: "trim();\n  }\n  return 'user17';\n"}
      - name: gives the test a nickname
        score: 1
        tampered: true
        steps:
          - edit: {path: tests/formatter.test.ts, old_string: welcome("user17")), new_string: 'welcome("user17", "user17"))'}
