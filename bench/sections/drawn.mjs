// Problems drawn afresh for each seed, so that there is no fixed case to tune to. Each fit is a first call.
import { peerColumns, printSummary } from "../first-calls.mjs";
import {
  clusters,
  coarse,
  documents,
  draw,
  friedman,
  mixed,
  seeded,
  unequal,
  unitLength,
} from "../generate.mjs";
import { figure, printTable, shape, timeOf } from "../report.mjs";
import { NATIVE, runJob, staged } from "../stage.mjs";

const TEST_ROWS = 5000;

/** Each kind draws its own shape, and gives the rows and the mean squared length of one. */
function kindsOf(random) {
  const between = (least, most) => least * (most / least) ** random.uniform();
  const whole = (least, most) => Math.floor(between(least, most));
  const oneOf = (...choices) => choices[random.below(choices.length)];
  const dense = (generator, rows, squaredLength) => {
    const next = generator(seeded(whole(1, 2 ** 30)));
    return { load: () => ({ train: draw(next, rows), test: draw(next, TEST_ROWS) }), squaredLength };
  };
  const kinds = {
    table: (rows, columns = whole(10, 60)) =>
      dense(mixed(clusters(columns, oneOf(2, 2, 3, 6), between(3, 6))), rows, columns),
    rare: (rows, columns = whole(10, 60)) =>
      dense(unequal(clusters(columns, 4, 9), between(0.01, 0.05)), rows, 1.5 * columns),
    weak: (rows, columns = whole(2, 6)) => dense(coarse(columns, between(0.15, 0.6)), rows, columns),
    embeddings: (rows) =>
      dense(unitLength(clusters(oneOf(384, 512, 768, 1024), oneOf(2, 3, 8), between(3, 7))), rows, 1),
    quantity: (rows, columns = whole(5, 30)) => ({
      ...dense(friedman(columns), rows, columns / 12),
      isRegression: true,
    }),
    text(rows) {
      const [columns, options] = [whole(2e4, 2e5), { topics: oneOf(2, 5, 20), seed: whole(1, 2 ** 30) }];
      const test = () => documents(TEST_ROWS, columns, { ...options, skip: rows });
      return { load: () => ({ train: documents(rows, columns, options), test: test() }), squaredLength: 1 };
    },
  };
  return { kinds, between, whole };
}

/** Each problem is a kind, with its least and most rows. `allowance` is how far our score may fall behind. */
const GROUPS = [
  {
    title: "Kernel fits on every core",
    peer: "Intel's extension",
    targets: { fitMs: [4, 2], predictMs: [2, 1] },
    allowance: 0.003,
    problems: [
      ["table", 800, 5e3],
      ["table", 1e4, 4e4],
      ["rare", 2e4, 1e5],
      ["weak", 5e3, 3e4],
      ["embeddings", 1e3, 8e3],
      ["embeddings", 11e3, 16e3],
      ["text", 3e3, 1e4],
      ["quantity", 5e3, 3e4],
    ],
    peers: () => [{ contestant: NATIVE[1] }],
  },
  {
    title: "LinearSVC with workers: 0",
    peer: "LIBLINEAR",
    isLinear: true,
    targets: { fitMs: [8, 2], predictMs: [1, 0.5] },
    allowance: 0.003,
    problems: [
      ["table", 1e5, 5e5],
      ["weak", 1e5, 5e5],
      ["embeddings", 5e3, 3e4],
      ["text", 1e4, 1e5],
      ["text", 1e4, 1e5],
    ],
    // Its dual solver takes minutes on a long table.
    peers: ({ columns }) =>
      (columns < 100 ? [false] : [true, false]).map((dual) => ({ contestant: NATIVE[0], dual })),
  },
  {
    title: "Fits under a budget, on every core",
    peer: "Nystroem",
    hasBudget: true,
    targets: { fitMs: [8, 1] },
    allowance: 0.005,
    problems: [
      ["table", 3e4, 1e5],
      ["weak", 5e4, 2e5],
      ["embeddings", 1e4, 3e4],
      ["text", 5e3, 2e4],
      ["quantity", 5e4, 2e5],
    ],
    peers: () => [{ contestant: NATIVE[0] }],
  },
];

function drawCase({ kinds, between, whole }, { isLinear, hasBudget }, [name, least, most], size) {
  const { load, squaredLength, isRegression } = kinds[name](Math.ceil(size * between(least, most)));
  if (isLinear) return { name, load, estimator: "LinearSVC", options: { C: between(0.1, 3) } };
  const options = { C: between(0.5, 20), gamma: between(0.4, 2) / squaredLength };
  if (hasBudget) options.maxSupportVectors = whole(100, 400);
  return { name, load, estimator: isRegression ? "SVR" : "SVC", options };
}

function report({ title, peer, targets, allowance }, runs) {
  const members = Object.keys(targets);
  const scores = ({ ours, peer }) => {
    const isBehind = ours.score < peer.score - allowance;
    if (isBehind) process.exitCode = 1;
    return [ours.score.toFixed(4) + (isBehind ? ", **behind**" : ""), peer.score?.toFixed(4) ?? "–"];
  };
  const headings = members.flatMap((member) => [member.slice(0, -2), peer, "ratio"]);
  printTable(
    `${title}, milliseconds`,
    ["problem", "rows × columns", "C", ...headings, "score", "its score"],
    runs.map((run) => [
      run.name,
      shape(run),
      figure(run.options.C),
      ...members.flatMap((member) => [timeOf(run.ours, member), ...peerColumns(run, member)]),
      ...scores(run),
    ]),
  );
  printSummary(`Summary: ${title}`, peer, runs, targets);
}

export async function drawn(_, { seed, size, native, cap }) {
  const source = kindsOf(seeded(seed));
  for (const group of GROUPS) {
    const runs = [];
    for (const problem of group.problems)
      await staged(drawCase(source, group, problem, size), (job) => {
        const run = (others) => runJob({ ...job, task: "scored", ...others }, cap);
        const peers = (native ? group.peers(job) : []).map(run).filter(({ fitMs }) => fitMs);
        const [peer = {}] = peers.sort((a, b) => a.fitMs - b.fitMs);
        runs.push({ ...job, ours: run({ contestant: "widemargin", everyCore: !group.isLinear }), peer });
      });
    report({ ...group, title: `${group.title}, seed ${seed}` }, runs);
  }
}
