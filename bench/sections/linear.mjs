// LinearSVC on one thread, each a first call, beside LIBLINEAR and beside SVC with the linear kernel.
import { generatedCase } from "../cases.mjs";
import { peerColumns, printSummary } from "../first-calls.mjs";
import { clusters, documents, pictures, plane, unitLength } from "../generate.mjs";
import { printTable, shape, timeOf } from "../report.mjs";
import { NATIVE, runJob, staged } from "../stage.mjs";

const TARGETS = { fitMs: [8, 2], predictMs: [1, 0.5] };
/** How far our held-out accuracy may fall below the peer's. */
const ALLOWANCE = 0.003;

export function textCase(name, rows, columns, topics) {
  const load = () => ({
    train: documents(Math.ceil(rows), columns, { topics }),
    test: documents(Math.ceil(rows / 4), columns, { topics, skip: Math.ceil(rows) }),
  });
  return { name, estimator: "LinearSVC", options: { C: 1 }, load };
}

const suite = (size) => [
  textCase("topics", 10_000 * size, 30_000, 20),
  textCase("two topics", 50_000 * size, 400_000, 2),
  generatedCase("embeddings", 20_000 * size, unitLength(clusters(384, 15, 6)), "LinearSVC", { C: 1 }),
  generatedCase("pictures", 20_000 * size, pictures(28, 10), "LinearSVC", { C: 0.01 }),
  generatedCase("long table", 1_000_000 * size, plane(16, 0.5), "LinearSVC", { C: 1 }),
];

export async function linear(_, { size, native, cap }) {
  const runs = [];
  for (const spec of suite(size))
    await staged(spec, (job) => {
      const run = (contestant, others) => runJob({ ...job, task: "scored", contestant, ...others }, cap);
      const peers = native ? [true, false].map((dual) => run(NATIVE[0], { dual })) : [];
      const [peer = {}] = peers.filter(({ fitMs }) => fitMs).sort((a, b) => a.fitMs - b.fitMs);
      const svc = run("widemargin", { estimator: "SVC", options: { ...job.options, kernel: "linear" } });
      runs.push({ ...job, ours: run("widemargin"), svc, peer });
    });

  const columns = (run, member) => [
    timeOf(run.ours, member),
    ...peerColumns(run, member),
    timeOf(run.svc, member),
  ];
  const accuracy = ({ ours, peer }) => {
    const isBehind = ours.score < peer.score - ALLOWANCE;
    if (isBehind) process.exitCode = 1;
    return [ours.score.toFixed(4) + (isBehind ? ", **behind**" : ""), peer.score?.toFixed(4) ?? "–"];
  };
  const headings = (step) => [step, "LIBLINEAR", "over LIBLINEAR", "SVC"];
  printTable(
    "LinearSVC with workers: 0, beside the faster of LIBLINEAR's solvers, milliseconds",
    ["case", "rows × columns", ...headings("fit"), ...headings("predict"), "accuracy", "LIBLINEAR"],
    runs.map((run) => [
      run.name,
      shape(run),
      ...Object.keys(TARGETS).flatMap((member) => columns(run, member)),
      ...accuracy(run),
    ]),
  );
  printSummary("Summary of the linear cases", "LIBLINEAR", runs, TARGETS);
}
