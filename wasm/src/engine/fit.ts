import { collectMachines, newTrainer } from "./batches.ts";
import type { CompiledModule } from "./compile.ts";
import { type HelperLink, help } from "./helper-link.ts";
import {
  heapBytes,
  type Instance,
  instantiate,
  isOutOfMemory,
  keepIdle,
  nativeFailure,
  takeIdle,
} from "./instance.ts";
import type { MachineBatch, Progress, TrainingResult, TrainingSpec } from "./native.ts";
import { nextTurn } from "./slices.ts";

/** One run of the solver, on the calling thread or in a worker. */
export interface FitRequest {
  readonly module: CompiledModule;
  readonly spec: TrainingSpec;
  readonly timeLimitMs: number;
  /** Makes this a helper, until it is stopped, of the fit at the port's other end. `spec` then has no pairs. */
  readonly helps?: MessagePort;
}

export interface FitResult extends TrainingResult {
  /** For each outcome. */
  readonly machines: readonly (readonly MachineBatch[])[];
  readonly timedOut: boolean;
}

export interface Watcher {
  /** Once true, the fit ends without a result. */
  stopped(): boolean;
  progress(progress: Progress): void;
  heap?(bytes: number): void;
  /** Helpers may join it while it runs. */
  readonly link?: HelperLink;
}

/** Each running fit has an instance to itself, so that one that runs out of heap takes no other with it. */
const MOST_RUNNING = 4;
const STEP_MS = 2;
const MOST_WORK = 2e7;
const REPORT_MS = 30;

let running = 0;
const queue: (() => void)[] = [];

async function train(
  instance: Instance,
  { spec, helps }: FitRequest,
  deadline: number,
  watcher: Watcher,
): Promise<FitResult | undefined> {
  const trainer = await newTrainer(instance.native, spec);
  let [work, timedOut, reported] = [1e6, false, performance.now()];
  let result: FitResult | undefined;
  const isWanted = (): boolean => {
    if (performance.now() - reported >= REPORT_MS) {
      watcher.progress(trainer.progress());
      reported = performance.now();
    }
    return !watcher.stopped();
  };
  while (isWanted()) {
    const start = performance.now();
    if (!timedOut && start >= deadline) {
      trainer.expire();
      timedOut = true;
    }
    watcher.link?.collect(trainer);
    if (trainer.run(work)) {
      const ended = trainer.result();
      result = {
        ...ended,
        machines: await collectMachines(
          trainer,
          ended.outcomes.map(({ machineCount }) => machineCount),
        ),
        timedOut,
      };
      watcher.progress({ ...trainer.progress(), fraction: 1 });
      break;
    }
    watcher.link?.offer(trainer);
    work = Math.min(MOST_WORK, Math.ceil(1e4 + work * Math.min(2, STEP_MS / (performance.now() - start))));
    await nextTurn();
  }
  if (helps) await help(trainer, helps, isWanted);
  trainer.delete();
  return result;
}

/** Runs a fit on this thread, in slices. */
export async function runFit(request: FitRequest, watcher: Watcher): Promise<FitResult | undefined> {
  const deadline = performance.now() + request.timeLimitMs;
  if (running < MOST_RUNNING) running++;
  else await new Promise<void>((resolve) => queue.push(resolve));
  try {
    for (let { spec } = request; ; ) {
      await nextTurn();
      if (watcher.stopped()) return undefined;
      const instance = takeIdle(request.module.name) ?? (await instantiate(request.module));
      try {
        const result = await train(instance, { ...request, spec }, deadline, watcher);
        keepIdle(instance);
        return result;
      } catch (cause) {
        // The cache may have taken the room that something else needed, so try a smaller one, and then none.
        // Its size never changes the answer.
        if (!spec.cacheBytes || !isOutOfMemory(cause)) throw nativeFailure(cause);
        const smaller = Math.floor(Math.min(spec.cacheBytes, heapBytes(instance)) / 8);
        spec = { ...spec, cacheBytes: spec === request.spec ? smaller : 0 };
      } finally {
        watcher.link?.close();
        watcher.heap?.(heapBytes(instance));
      }
    }
  } finally {
    const next = queue.shift();
    if (next) next();
    else running--;
  }
}
