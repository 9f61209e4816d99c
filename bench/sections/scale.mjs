// The largest fits: their time, their memory, and how they share the event loop.
import { generatedCase } from "../cases.mjs";
import { clusters, documents, plane } from "../generate.mjs";
import { figure, printTable, shape, timeOf, times, verdict } from "../report.mjs";
import { runJob, staged } from "../stage.mjs";

const MB = 2 ** 20;
const CACHE_MB = 500;
/** The event loop is never held this long, nor an abort kept waiting. */
const HOLD_MS = 100;

export async function scale(_, { size }) {
  const linear = (rows) => generatedCase("linear", rows * size, plane(20, 0.5), "SVC", { kernel: "linear" });
  const rbf = generatedCase("RBF", 100_000 * size, clusters(20, 2, 4), "SVC", { gamma: 0.05 });
  const million = (name, ...rest) => generatedCase(name, 1_000_000 * size, plane(20, 0.5), ...rest);
  const others = [
    million("RBF, a budget of 100", "SVC", { maxSupportVectors: 100 }),
    million("LinearSVC", "LinearSVC", {}),
  ];
  const runs = [];
  for (const spec of [rbf, linear(100_000), linear(1_000_000), ...others])
    await staged(spec, (job) =>
      runs.push({ ...job, ...runJob({ ...job, task: "scale", contestant: "widemargin" }) }),
    );
  printTable(
    "Scale and memory, once, with workers: 0",
    ["fit", "rows × columns", "support vectors", "milliseconds", "peak MB added", "cache + 3 × data", ""],
    runs.map((run) => {
      const [used, allowed] = [run.bytes / MB, CACHE_MB + (3 * 8 * run.rows * run.columns) / MB];
      const figures = [run.supportVectors, run.ms, used, allowed].map(figure);
      return [run.name, shape(run), ...figures, verdict(used <= allowed)];
    }),
  );
  printTable(
    "The event loop during those fits, milliseconds",
    ["fit", "rows × columns", "longest hold", "longest of three abort delays", `target ${HOLD_MS}`],
    runs.map((run) => {
      const met = verdict(Math.max(run.holdMs, run.abortMs) < HOLD_MS);
      return [run.name, shape(run), figure(run.holdMs), figure(run.abortMs), met];
    }),
  );
}

export async function sparse(_, { size, cap, native }) {
  const load = () => ({ train: documents(Math.ceil(20_000 * size), 50_000) });
  await staged({ name: "documents", estimator: "SVC", options: { kernel: "linear" }, load }, (job) => {
    const run = (contestant) => runJob({ ...job, task: "fit", contestant, extra: { workers: 0 } }, cap);
    const [ours, theirs] = [run("widemargin"), native ? run("scikit-learn") : undefined];
    const ratio = theirs?.ms / ours.ms;
    const met = ratio >= 15 || (Number.isFinite(ratio) && !theirs.bound) ? verdict(ratio >= 15) : "–";
    printTable(
      "A linear fit on wide, sparse rows, milliseconds",
      ["rows × columns", "widemargin", "scikit-learn", "ratio", "target 15×"],
      [[shape(job), timeOf(ours), timeOf(theirs), times(ratio, theirs?.bound), met]],
    );
  });
}
