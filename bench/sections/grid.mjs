// The grid of LIBSVM's practical guide, beside GridSearchCV on every core, with the same folds. Ours is a
// first call, which compiles the solver and starts the workers.
import { generatedCase } from "../cases.mjs";
import { clusters } from "../generate.mjs";
import { printTable, shape, timeOf, times, verdict } from "../report.mjs";
import { runJob, staged } from "../stage.mjs";

const powersOfTwo = (from, to) => Array.from({ length: (to - from) / 2 + 1 }, (_, i) => 2 ** (from + 2 * i));
export const GRID_JOB = {
  task: "grid",
  grid: { C: powersOfTwo(-5, 15), gamma: powersOfTwo(-15, 3) },
  folds: 5,
};
export const gridCase = (size) =>
  generatedCase("clusters", Math.max(100, 1000 * size), clusters(10, 2, 4), "SVC", {});

const fourClasses = (size) =>
  generatedCase("four classes", Math.max(100, 650 * size), clusters(18, 4, 3), "SVC", {});

export async function grid(cases, { names, size, native, cap }) {
  const specs = names.length > 0 ? cases : [gridCase(size), fourClasses(size)];
  const runAll = async (contestant) => {
    const runs = [];
    for (const spec of specs)
      await staged(spec, (job) =>
        runs.push([runJob({ ...job, ...GRID_JOB, contestant, runs: 1 }, cap), job]),
      );
    return runs;
  };
  // All of ours go first, since the peer's pool of processes takes a while to wind down.
  const [own, peers] = [await runAll("widemargin"), native ? await runAll("scikit-learn") : []];
  const rows = own.map(([ours, job], number) => {
    const theirs = peers[number]?.[0];
    const ratio = theirs?.ms / ours.ms;
    // Two rows within `tol` of a boundary may go either way.
    const met = ratio >= 15 && Math.abs(ours.score - theirs.score) <= 2 / job.rows;
    const scores = [ours, theirs].map((result) => result?.score?.toFixed(4) ?? "–");
    const columns = [timeOf(ours), timeOf(theirs), times(ratio, theirs?.bound), ...scores];
    return [job.name, shape(job), ...columns, theirs?.score !== undefined ? verdict(met) : "–"];
  });
  printTable(
    "Grid search as a first call: 11 values of C, 10 of γ and five folds, milliseconds",
    [
      "case",
      "rows × columns",
      "widemargin",
      "GridSearchCV",
      "ratio",
      "our best score",
      "its best score",
      "target 15×",
    ],
    rows,
  );
}
