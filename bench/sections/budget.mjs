// Fits under maxSupportVectors, beside scikit-learn's Nystroem features with a linear model.
import { generatedCase } from "../cases.mjs";
import { chessboard, clusters, friedman } from "../generate.mjs";
import {
  figure,
  printTable,
  SUMMARY_HEADINGS,
  shape,
  summaryRow,
  timeOf,
  times,
  verdict,
} from "../report.mjs";
import { runJob, staged } from "../stage.mjs";

const MB = 2 ** 20;
const TARGET = { speedUp: [8, 1], scoreLoss: 0.003, megabytes: 500, tenfoldTime: 12 };

const board = (rows) =>
  generatedCase("chessboard", rows, chessboard(0.05), "SVC", { C: 1, gamma: 4, maxSupportVectors: 300 });

/** Accuracy, or R². */
function scoreOf({ estimator, load }, predictions) {
  const { y } = load().test;
  const total = (term) => y.reduce((sum, value, row) => sum + term(value, predictions?.[row] ?? NaN), 0);
  if (estimator === "SVC")
    return predictions ? total((value, given) => Number(value === given)) / y.length : NaN;
  const mean = total((value) => value) / y.length;
  return 1 - total((value, given) => (value - given) ** 2) / total((value) => (value - mean) ** 2);
}

async function besidePeer({ size, cap, native }) {
  const cases = [
    board(200_000 * size),
    generatedCase("friedman", 200_000 * size, friedman(10), "SVR", {
      C: 10,
      gamma: 0.5,
      maxSupportVectors: 1000,
    }),
    generatedCase("ten classes", 50_000 * size, clusters(50, 10, 4), "SVC", {
      C: 1,
      gamma: 0.02,
      maxSupportVectors: 500,
    }),
  ];
  const [rows, comparisons] = [[], []];
  for (const spec of cases)
    await staged(spec, (job) => {
      const run = (contestant) => runJob({ ...job, task: "large", contestant, extra: {} }, cap);
      const [ours, theirs] = [run("widemargin"), native ? run("scikit-learn") : undefined];
      const [ratio, isBound] = [theirs?.fitMs / ours.fitMs, theirs?.bound === "fitMs"];
      const scores = [ours, theirs].map((result) => scoreOf(spec, result?.predictions));
      comparisons.push({ name: spec.name, ratio, isBound });
      rows.push([
        spec.name,
        shape(job),
        figure(spec.options.maxSupportVectors),
        timeOf(ours, "fitMs"),
        timeOf(theirs, "fitMs"),
        times(ratio, isBound),
        ...scores.map((score) => (Number.isNaN(score) ? "–" : score.toFixed(4))),
        Number.isNaN(scores[1]) ? "–" : verdict(scores[0] >= scores[1] - TARGET.scoreLoss),
      ]);
    });
  const headings = [
    "case",
    "rows × columns",
    "budget",
    "widemargin",
    "Nystroem",
    "ratio",
    "score",
    "its score",
    "no loss",
  ];
  printTable("Fits under a budget, on every core, milliseconds", headings, rows);
  printTable("Speed-up under a budget", SUMMARY_HEADINGS, [
    summaryRow("Nystroem", comparisons, TARGET.speedUp),
  ]);
}

async function growth({ size }) {
  const runs = [];
  for (const rows of [100_000, 1_000_000])
    await staged(board(rows * size), (job) =>
      runs.push({ ...job, ...runJob({ ...job, task: "scale", contestant: "widemargin" }) }),
    );
  printTable(
    "Ten times the rows under a budget, once, with workers: 0",
    [
      "rows × columns",
      "milliseconds",
      "ratio",
      `target ${TARGET.tenfoldTime}×`,
      "peak MB added",
      `target ${TARGET.megabytes}`,
    ],
    runs.map((run) => {
      const [ratio, megabytes] = [run.ms / runs[0].ms, run.bytes / MB];
      const [quick, small] = [ratio <= TARGET.tenfoldTime, megabytes <= TARGET.megabytes];
      return [shape(run), figure(run.ms), times(ratio), verdict(quick), figure(megabytes), verdict(small)];
    }),
  );
}

export async function budget(_, settings) {
  await besidePeer(settings);
  await growth(settings);
}
