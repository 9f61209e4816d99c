// Large kernel fits and their predictions, each a first call on every core, beside Intel's extension.
import { generatedCase } from "../cases.mjs";
import { peerColumns, printSummary } from "../first-calls.mjs";
import { chessboard, clusters, friedman, pictures } from "../generate.mjs";
import { agreement, printTable, shape, timeOf, times } from "../report.mjs";
import { NATIVE, runJob, staged } from "../stage.mjs";

const SUITE = [
  ["embeddings", 10_000, clusters(768, 2, 3), "SVC", { C: 2, gamma: 1 / 1536 }],
  ["pictures", 20_000, pictures(28, 10), "SVC", { C: 10, gamma: 0.01 }],
  ["regression", 50_000, friedman(10), "SVR", { C: 10, gamma: 0.5, epsilon: 0.02 }],
  ["chessboard", 100_000, chessboard(0.1), "SVC", { C: 1, gamma: 4 }],
];
const TARGETS = { fitMs: [4, 2], predictMs: [2, 1] };

export const largeCases = (cases, { names, size }) =>
  names.length > 0 ? cases : SUITE.map(([name, rows, ...rest]) => generatedCase(name, rows * size, ...rest));

export async function large(cases, settings) {
  const { native, cap } = settings;
  const runs = [];
  for (const spec of largeCases(cases, settings))
    await staged(spec, (job) => {
      const run = (contestant, extra) => runJob({ ...job, task: "large", contestant, extra }, cap);
      const [alone, ours] = [run("widemargin", { workers: 0 }), run("widemargin", {})];
      if (alone.digest !== ours.digest) process.exitCode = 1;
      runs.push({ ...job, alone, ours, peer: native ? run(NATIVE[1]) : {} });
    });

  const columns = (run, member) => [
    timeOf(run.ours, member),
    times(run.alone[member] / run.ours[member]),
    ...peerColumns(run, member),
  ];
  const headings = (step) => [step, "over workers: 0", "Intel", "over Intel"];
  printTable(
    "Large cases on every core, milliseconds",
    ["case", "rows × columns", ...headings("fit"), ...headings("predictAsync"), "same bits", "Intel agrees"],
    runs.map((run) => [
      run.name,
      shape(run),
      ...Object.keys(TARGETS).flatMap((member) => columns(run, member)),
      run.alone.digest === run.ours.digest ? "yes" : "**no**",
      agreement(run.estimator, run.ours, run.peer),
    ]),
  );
  printSummary("Summary of the large cases", "Intel's extension", runs, TARGETS);
}
