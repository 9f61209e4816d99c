// Shapley values, beside shap's KernelExplainer at its defaults. Each explains its own fit of the same problem.
import { generatedCase } from "../cases.mjs";
import { friedman } from "../generate.mjs";
import { figure, printTable, timeOf, times, verdict } from "../report.mjs";
import { runJob, staged } from "../stage.mjs";

const TARGET = { rowMs: 5, speedUp: 100 };
const JOB = { task: "explain", backgroundRows: 20, batchRows: 32 };

/** The largest difference between two rows of effects, as a share of the largest effect. */
const differenceOf = (ours, theirs) =>
  Math.max(...ours.map((effect, j) => Math.abs(effect - theirs?.[j]))) / Math.max(...ours.map(Math.abs));

export async function explain(_, { size, cap, native }) {
  const rows = [];
  for (const [name, columns, options] of [
    ["RBF", 10, { gamma: 0.5 }],
    ["RBF", 50, { gamma: 0.1 }],
    ["cubic, sampled", 10, { kernel: "poly", gamma: 0.1, coef0: 1 }],
  ]) {
    // With no tube, every row is a support vector.
    const spec = generatedCase(name, 3000 * size, friedman(columns), "SVR", { ...options, epsilon: 0 });
    await staged(spec, (job) => {
      const run = (contestant) => runJob({ ...job, ...JOB, contestant }, cap);
      const [ours, theirs] = [run("widemargin"), native ? run("shap") : undefined];
      const ratio = theirs?.ms / ours.batchRowMs;
      const hasTarget = rows.length === 0;
      rows.push([
        name,
        `${figure(ours.supportVectors)} × ${columns}`,
        timeOf(ours),
        timeOf(ours, "batchRowMs"),
        timeOf(theirs),
        times(ratio, theirs?.bound),
        figure(100 * differenceOf(ours.effects, theirs?.effects)),
        hasTarget ? verdict(ours.batchRowMs <= TARGET.rowMs && !(ratio < TARGET.speedUp)) : "–",
      ]);
    });
  }
  printTable(
    `Explaining a row against ${JOB.backgroundRows} background rows, on one thread, milliseconds`,
    [
      "kernel",
      "support vectors × columns",
      "alone",
      `each of ${JOB.batchRows}`,
      "shap",
      "ratio",
      "effects differ by, %",
      `target ${TARGET.rowMs} ms and ${TARGET.speedUp}×`,
    ],
    rows,
  );
}
