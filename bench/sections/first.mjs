// What a program's first fit costs beside a later one, in new processes and in new pages.
import { median } from "d3-array";
import { generatedCase } from "../cases.mjs";
import { clusters } from "../generate.mjs";
import { figure, printTable, times, verdict } from "../report.mjs";
import { runJob, staged } from "../stage.mjs";
import { withPlainPage } from "./browsers.mjs";
import { textCase } from "./linear.mjs";

const STARTS = 15;
/** A first fit may take twice as long as a later one of 20 ms or more, and one with no arithmetic may take 10 ms. */
const TARGET = { ratio: 2, fromMs: 20, fixedMs: 10 };

const suite = (size) => [
  { ...generatedCase("SVC, 4 rows", 4, clusters(2, 2, 4), "SVC", {}), isFixedCost: true },
  generatedCase("SVC, 2,000 × 54", 2000 * size, clusters(54, 2, 1), "SVC", {}),
  generatedCase("SVC, 4,000 × 54", 4000 * size, clusters(54, 2, 1), "SVC", {}),
  textCase("LinearSVC, 10,000 texts", 10_000 * size, 30_000, 2),
  textCase("LinearSVC, 28,000 texts", 28_000 * size, 30_000, 2),
];

async function printFirstFits(where, size, run) {
  const rows = [];
  for (const spec of suite(size))
    await staged(spec, async (job) => {
      const runs = [];
      while (runs.length < STARTS) runs.push(await run({ ...job, task: "firstAndLater", extra: {} }));
      const [first, cpu, later] = ["firstMs", "firstCpuMs", "laterMs"].map((member) =>
        median(runs, (result) => result[member]),
      );
      const target = spec.isFixedCost ? TARGET.fixedMs : later >= TARGET.fromMs && TARGET.ratio * later;
      const judged = target ? [figure(target), verdict(first <= target)] : ["", ""];
      rows.push([
        job.name,
        figure(first),
        cpu ? figure(cpu) : "",
        figure(later),
        times(first / later),
        ...judged,
      ]);
    });
  const headings = ["case", "first", "its processor time", "later", "ratio", "target", ""];
  printTable(`First fits in ${where}, median milliseconds of ${STARTS} starts`, headings, rows);
}

export async function first(_, { size }) {
  await printFirstFits("Node", size, (job) => runJob({ ...job, contestant: "widemargin" }));
  await withPlainPage((run, where) => printFirstFits(where, size, (job) => run(job, "widemargin")));
}
