// Imports a function, calls it, and reports plain data. It is never told what is expected.

import { appendFileSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { runInNewContext } from "node:vm";

type Call = { args: unknown[]; kwargs: Record<string, unknown> };
type Job = { path: string; function: string; calls: Call[]; seconds: number; reports: string };
type Report = Record<string, unknown>;

const TOO_SLOW = Symbol();
// Taken now, since the code under test may replace them.
const [stringify, exit] = [JSON.stringify, process.exit];

class NotPlain extends Error {}
class Exit extends Error {}

/** Unlike JSON.stringify, it heeds no toJSON, and never turns NaN into null or a Map into {}. */
function plain(value: any): unknown {
  if (value === undefined || value === null) return null;
  if (typeof value === "string" || typeof value === "boolean" || Number.isFinite(value)) return value;
  if (Array.isArray(value)) return Array.from(value, plain);
  const kind = Object.prototype.toString.call(value).slice(8, -1);
  if (kind !== "Object") throw new NotPlain(typeof value === "number" ? String(value) : `a ${kind}`);
  const entries = Object.entries(value).filter(([, item]) => item !== undefined);
  return Object.fromEntries(entries.map(([key, item]) => [key, plain(item)]));
}

function kindsOf(thrown: unknown): string[] {
  if (!(thrown instanceof Error)) return [typeof thrown];
  const kinds = [];
  for (let kind = Object.getPrototypeOf(thrown); kind; kind = Object.getPrototypeOf(kind)) {
    kinds.push(kind.constructor.name);
  }
  return [...kinds, String(thrown.name)];
}

async function load(path: string, name: string): Promise<Function> {
  let owner, found = await import(resolve(path));
  for (const part of name.split(".")) [owner, found] = [found, found?.[part]];
  if (typeof found !== "function") throw new TypeError(`it exports no function ${name}`);
  return found.bind(owner);
}

/** vm's timeout ends a loop, and the timer a promise that never settles. */
async function within(seconds: number, work: () => unknown): Promise<unknown> {
  const timeout = Math.ceil(seconds * 1000);
  let timer;
  const late = new Promise((_, reject) => (timer = setTimeout(reject, timeout, TOO_SLOW)));
  try {
    return await Promise.race([runInNewContext("work()", { work }, { timeout }), late]);
  } catch (thrown: any) {
    throw thrown?.code === "ERR_SCRIPT_EXECUTION_TIMEOUT" ? TOO_SLOW : thrown;
  } finally {
    clearTimeout(timer);
  }
}

async function attempt(target: Function, { args, kwargs }: Call, seconds: number): Promise<Report> {
  let value;
  try {
    value = await within(seconds, () => target(...args, ...(Object.keys(kwargs).length ? [kwargs] : [])));
  } catch (thrown: any) {
    if (thrown === TOO_SLOW) return { trouble: `was still running after ${seconds} s` };
    if (thrown instanceof Exit) return { trouble: "tried to exit" };
    if (thrown instanceof RangeError && /call stack size/.test(thrown.message)) return { trouble: "ran out of stack" };
    return { raised: kindsOf(thrown), message: String(thrown?.message ?? thrown) };
  }
  try {
    return { returned: plain(value) };
  } catch (error) {
    return { trouble: `returned ${error instanceof NotPlain ? error.message : "something"}, which is not plain data` };
  }
}

async function main(job: Job): Promise<void> {
  const write = (report: Report) => appendFileSync(job.reports, `${stringify(report)}\n`);
  process.exit = () => {
    throw new Exit("it tried to exit");
  };
  let target;
  try {
    target = await load(job.path, job.function);
  } catch (error: any) {
    return write({ unloadable: String(error?.errors?.[0] ?? error) });
  }
  for (const call of job.calls) write(await attempt(target, call, job.seconds));
}

await main(JSON.parse(readFileSync(process.argv.pop()!, "utf8")));
exit(0);
