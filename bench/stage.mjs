// Runs each contestant in a process of its own, so that none inherits another's heap, and each can be stopped.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { ensurePrograms } from "../scripts/toolchain.mjs";
import { REPEAT } from "./measure.mjs";

export const NATIVE = ["scikit-learn", "scikit-learn-intelex"];

const here = (file) => fileURLToPath(new URL(file, import.meta.url));

function commandFor(contestant) {
  const own = { pandas: "interop", shap: "shap" }[contestant];
  if (!NATIVE.includes(contestant) && !own) return [process.execPath, ["--expose-gc", here("child.mjs")]];
  // Where Intel's extension is not built, its runs fail and are reported so.
  const bin = ensurePrograms(own ?? "intel") || ensurePrograms("interop");
  if (!bin) throw new Error("The native peers come from conda-forge. Install micromamba, mamba or conda.");
  return [join(bin, "python"), [here("native.py")]];
}

/** Without the settings that would hold a native peer to fewer cores, or to another processor's code. */
const unrestricted = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(OPENBLAS_|(OMP|MKL)_NUM_THREADS)/.test(name)),
);

/**
 * The result of one job, or `{ failed: true }` if a peer failed. For a peer that ran past `capSeconds`,
 * `bound` names the time that is only a lower bound.
 */
export function runJob(job, capSeconds) {
  console.error(`${job.name ?? job.task}: ${job.contestant}`);
  const isPeer = job.contestant !== "widemargin";
  const command = commandFor(job.contestant);
  const deadline = Date.now() + 1000 * capSeconds;
  const { stdout, stderr, status, error } = spawnSync(...command, {
    input: JSON.stringify({ ...job, repeat: REPEAT }),
    encoding: "utf8",
    env: unrestricted,
    timeout: isPeer ? 1000 * capSeconds : undefined,
    killSignal: "SIGKILL",
    maxBuffer: 2 ** 28,
  });
  const reports = stdout?.match(/^\{.*\}$/gm) ?? [];
  const { timing, since, ...result } = JSON.parse(reports.at(-1) ?? "{}");
  if (status === 0) return result;
  // The run that was stopped began within the budget for repeats.
  const leastMs = deadline - since - REPEAT.budgetMs;
  if (error?.code === "ETIMEDOUT" && leastMs > REPEAT.budgetMs)
    return { ...result, [timing]: leastMs, bound: timing };
  const failure = `${job.contestant} failed on ${job.name ?? job.task}:\n${error?.message ?? stderr.slice(-1500)}`;
  if (!isPeer) throw new Error(failure);
  console.error(failure);
  return { failed: true };
}

/** Writes a case's arrays as raw doubles, gives `use` the job that describes them, and removes them after. */
export async function staged({ name, estimator, options, load }, use) {
  const folder = mkdtempSync(join(tmpdir(), "widemargin-bench-"));
  try {
    const data = load();
    const arrays = [];
    for (const [part, { columns: _, ...members }] of Object.entries(data))
      for (const [member, values] of Object.entries(members)) {
        arrays.push(`${part}.${member}`);
        writeFileSync(join(folder, arrays.at(-1)), values);
      }
    return await use({
      name,
      estimator,
      options,
      folder,
      arrays,
      columns: data.train.columns,
      rows: data.train.y.length,
    });
  } finally {
    rmSync(folder, { recursive: true });
  }
}
