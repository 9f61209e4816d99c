import { expose, type Remote, releaseProxy } from "comlink";
import type { Outcome } from "../common/types.ts";
import { overview } from "./dataset.ts";
import { exportLibsvm, sortFiles } from "./model-files.ts";
import { open } from "./open.ts";
import { predict } from "./predict.ts";
import { problemOf } from "./problem.ts";
import { reasons } from "./reasons.ts";
import { slice } from "./slice.ts";
import { announceSpawning } from "./spawning.ts";
import { exportRows } from "./split.ts";
import { refit, tune, type Update } from "./tune.ts";

/** Everything that the page asks of a worker. */
const jobs = { open, sortFiles, overview, tune, refit, slice, predict, reasons, exportLibsvm, exportRows };

export type Jobs = typeof jobs;

/** Comlink would keep only an error's message, so a failure comes back as a value. */
async function attempt(
  job: keyof Jobs,
  input: unknown,
  report: Remote<(update: Update) => void>,
): Promise<Outcome<unknown>> {
  let reported: unknown;
  const onUpdate = (update: Update) => {
    reported = report(update);
  };
  try {
    return { value: await jobs[job](input as never, onUpdate) };
  } catch (error) {
    return { problem: problemOf(error) };
  } finally {
    // Updates have a channel of their own, and must arrive before the outcome.
    await reported;
    report[releaseProxy]();
  }
}

// The job that such a promise belonged to may never end. As an error, it reaches the page.
addEventListener("unhandledrejection", ({ reason }) => reportError(reason));
announceSpawning();
expose(attempt);
