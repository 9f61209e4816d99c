// Problems on which SMO zigzags, beside scikit-learn. A refusal is timed, but beats no peer that gave a model.
import { generatedCase } from "../cases.mjs";
import { clusters } from "../generate.mjs";
import { printTable, shape, timeOf, times, verdict } from "../report.mjs";
import { NATIVE, runJob, staged } from "../stage.mjs";

/** scikit-learn has no hard margin. */
const HUGE_C = 1e10;

const CASES = [
  ["default-nu", 6000, clusters(4, 2, 1), "NuSVC", {}],
  ["small-nu", 3000, clusters(4, 2, 1), "NuSVC", { nu: 0.1 }],
  ["small-nu-wider", 3000, clusters(10, 2, 1), "NuSVC", { nu: 0.1 }],
  ["small-nu-linear", 3000, clusters(10, 2, 1), "NuSVC", { kernel: "linear", nu: 0.3 }],
  ["large-c", 3000, clusters(4, 2, 1), "SVC", { C: 1e4 }],
  ["huge-c", 3000, clusters(4, 2, 1), "SVC", { C: 1e6 }],
  ["huge-c-plane", 3000, clusters(2, 2, 1), "SVC", { C: 1e6 }],
  ["hard-margin-plane", 3000, clusters(2, 2, 1), "SVC", { C: HUGE_C }],
  ["hard-margin", 3000, clusters(12, 2, 1), "SVC", { C: HUGE_C }],
  ["tiny-nu-one-class", 3000, clusters(4, 1, 1), "OneClassSVM", { nu: 1e-4, gamma: 2 }],
];

export async function hard(_, { size, cap, native }) {
  const rows = [];
  for (const [name, count, ...rest] of CASES)
    await staged(generatedCase(name, count * size, ...rest), (job) => {
      const hardMargin = job.options.C === HUGE_C;
      const ours = runJob({ ...job, task: "end", contestant: "widemargin", hardMargin });
      const theirs = native ? runJob({ ...job, task: "fit", contestant: NATIVE[0] }, cap) : undefined;
      const ratio = ours.end === "optimal" ? theirs?.ms / ours.ms : NaN;
      rows.push([
        name,
        shape(job),
        ours.end,
        timeOf(ours),
        timeOf(theirs),
        times(ratio, theirs?.bound),
        ratio && !(theirs.bound && ratio < 1) ? verdict(ratio >= 1) : "–",
      ]);
    });
  printTable(
    "Hard problems on one thread, milliseconds. The target is scikit-learn's time",
    ["case", "rows × columns", "ends as", "widemargin", NATIVE[0], "speed-up", ""],
    rows,
  );
}
