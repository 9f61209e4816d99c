import { availableParallelism, cpus } from "node:os";
import { parseArgs } from "node:util";
import { run } from "../scripts/shell.mjs";
import { chooseCases } from "./cases.mjs";
import { REPEAT } from "./measure.mjs";
import { chromium, firefox, plain } from "./sections/browsers.mjs";
import { budget } from "./sections/budget.mjs";
import { drawn } from "./sections/drawn.mjs";
import { explain } from "./sections/explain.mjs";
import { files } from "./sections/files.mjs";
import { first } from "./sections/first.mjs";
import { grid } from "./sections/grid.mjs";
import { hard } from "./sections/hard.mjs";
import { kernel } from "./sections/kernel.mjs";
import { large } from "./sections/large.mjs";
import { linear } from "./sections/linear.mjs";
import { scale, sparse } from "./sections/scale.mjs";
import { small } from "./sections/small.mjs";
import { speed } from "./sections/speed.mjs";
import { tables } from "./sections/tables.mjs";
import { text } from "./sections/text.mjs";
import { workers } from "./sections/workers.mjs";

const page = () => run(process.execPath, ["bench/page.mjs"]);
const SECTIONS = {
  drawn,
  speed,
  large,
  budget,
  linear,
  text,
  hard,
  kernel,
  grid,
  explain,
  workers,
  small,
  first,
  scale,
  sparse,
  files,
  tables,
  chromium,
  firefox,
  plain,
  page,
};

const USAGE = `Usage: npm run bench -- [SECTION...] [CASE...] [options]

Sections: ${Object.keys(SECTIONS).join(", ")}.
Default: all of them, or speed if cases are named. Cases choose what speed, large, grid, chromium, firefox and plain run.

  --cases FOLDER  use the cases of a folder (see bench/cases.mjs), not generated ones
  --native        also run scikit-learn, its Intel extension, shap and pandas, installed from conda-forge
  --size SHARE    multiply the rows of generated data, such as by 0.1 for a quick look
  --seed NUMBER   draw other problems for the section "drawn" (default 1)
  --cap SECONDS   stop a peer after this long on one case, and print its time as "> …" (default 60)

Tables go to stdout as Markdown, and progress to stderr. The exit code is 1 if answers differ.`;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    cases: { type: "string" },
    native: { type: "boolean" },
    size: { type: "string", default: "1" },
    seed: { type: "string", default: "1" },
    cap: { type: "string", default: "60" },
    help: { type: "boolean", short: "h" },
  },
});
const [size, cap, seed] = [values.size, values.cap, values.seed].map(Number);
if (values.help || !(size > 0 && cap > 0 && Number.isInteger(seed))) {
  console.log(USAGE);
  process.exit(values.help ? 0 : 1);
}

const sections = positionals.filter((word) => Object.hasOwn(SECTIONS, word));
const names = positionals.filter((word) => !sections.includes(word));
if (sections.length === 0) sections.push(...(names.length > 0 ? ["speed"] : Object.keys(SECTIONS)));
const cases = chooseCases({ folder: values.cases, names, size });

console.log(`${cpus()[0].model}, ${availableParallelism()} cores, Node ${process.versions.node}.`);
console.log(
  `Unless a table says otherwise, each time is the best of up to ${REPEAT.runs} runs, repeated until ` +
    `${REPEAT.budgetMs / 1000} s are spent (so slower work is timed once), with tol 0.001 and a 500 MB cache.`,
);
for (const section of sections)
  await SECTIONS[section](cases, { names, size, cap, seed, native: values.native });
