// LinearSVC on raw strings and one thread, beside scikit-learn's TfidfVectorizer and LinearSVC.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { peerColumns, printSummary } from "../first-calls.mjs";
import { seeded } from "../generate.mjs";
import { figure, printTable, timeOf } from "../report.mjs";
import { NATIVE, runJob } from "../stage.mjs";

const TARGETS = { fitMs: [5, 3], predictMs: [3, 2] };
const VOCABULARY = 100_000;

/** Words with Zipf's frequencies, of which a few belong to each of a text's topics. */
function corpus(rows, { length, topics, tags = 0 }) {
  const { uniform, below } = seeded(1);
  const spell = (word) => (word * 7919 + 1296).toString(36).slice(-2 - Math.log10(1 + word));
  const y = Array.from({ length: rows }, () => [
    ...new Set(Array.from({ length: tags || 1 }, () => below(topics))),
  ]);
  const wordOf = (own) =>
    uniform() < Math.max(2.5 / length, tags ? 0.1 : 0)
      ? 500 + 20 * own[below(own.length)] + below(30)
      : Math.floor(VOCABULARY ** uniform());
  const texts = y.map((own) => Array.from({ length }, () => spell(wordOf(own))).join(" "));
  return [texts, tags ? y : y.flat()];
}

const CASES = [
  { name: "tags", rows: 10_000, shape: { length: 120, topics: 60, tags: 2 }, options: {} },
  {
    name: "tags, maxWeights",
    rows: 10_000,
    shape: { length: 120, topics: 60, tags: 2 },
    options: { maxWeights: 4000 },
  },
  {
    name: "pairs of words",
    rows: 2000,
    shape: { length: 600, topics: 2 },
    options: { text: { words: [1, 2] } },
  },
  {
    name: "characters",
    rows: 25_000,
    shape: { length: 5, topics: 40 },
    options: { text: { chars: [1, 4] } },
  },
];

export async function text(_, { size, native, cap }) {
  const folder = mkdtempSync(join(tmpdir(), "widemargin-bench-"));
  try {
    const runs = CASES.map(({ name, rows, shape, options }) => {
      const job = {
        name,
        task: "text",
        options,
        file: join(folder, "texts.json"),
        rows: Math.ceil(rows * size),
      };
      writeFileSync(job.file, JSON.stringify(corpus(Math.ceil(1.3 * job.rows), shape)));
      const peer = native ? runJob({ ...job, contestant: NATIVE[0] }, cap) : {};
      return { ...job, ours: runJob({ ...job, contestant: "widemargin" }), peer };
    });
    const steps = ["fit", "scikit-learn", "over it", "predict", "scikit-learn", "over it"];
    printTable(
      "Raw text: the first fit and the second predict, milliseconds",
      ["case", "texts", ...steps, "score", "its score", "longest stall", "memory over the text's"],
      runs.map(({ ours, peer, ...run }) => [
        run.name,
        figure(run.rows),
        ...Object.keys(TARGETS).flatMap((member) => [
          timeOf(ours, member),
          ...peerColumns({ ours, peer }, member),
        ]),
        ours.score.toFixed(4),
        peer.score?.toFixed(4) ?? "–",
        figure(ours.holdMs),
        figure(ours.memoryShare),
      ]),
    );
    printSummary("Summary of the text cases", "scikit-learn", runs, TARGETS);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
