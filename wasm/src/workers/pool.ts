import type { CompiledModule } from "../engine/compile.ts";
import type { Reply } from "./messages.ts";
import { coreCount, startThread, type Thread } from "./platform.ts";

export interface PoolWorker {
  readonly thread: Thread;
  /** A `"late"` worker has not reported ready in time. Nobody waits for it, but it may yet join. */
  state: "starting" | "late" | "idle" | "busy";
  grown?: boolean;
  timer?: ReturnType<typeof setTimeout>;
  /** The job whose X it holds. */
  holds?: object;
  /** Whether it does work that can be done without. */
  preemptible?: boolean;
  /** Set by whoever has it. */
  listener?: { reply(reply: Reply): void; death(cause: unknown): void };
}

interface Claim {
  readonly module: CompiledModule;
  /** A preemptible claim waits for all others, and loses its worker without a word to one that finds none. */
  readonly preemptible?: boolean;
  wanted(): boolean;
}

/** `undefined` means that workers are blocked. */
type Grant<Result = void> = (worker: PoolWorker | undefined) => Result;

const START_TIMEOUT_MS = 2000;
/** Long enough for the next fit of a series to reuse a grown heap. */
const GROWN_IDLE_MS = 250;

const workers = new Set<PoolWorker>();
let claims: (Claim & { grant: Grant })[] = [];
/** Lowered when a worker fails to start. */
let capacity = Infinity;

const count = (state: PoolWorker["state"]): number =>
  [...workers].filter((worker) => worker.state === state).length;

function setTimer(worker: PoolWorker, action: () => void, ms: number): void {
  clearTimeout(worker.timer);
  worker.timer = setTimeout(action, ms);
  worker.timer.unref?.();
}

/** Ends a worker for good, and tells whoever has it. */
export function retire(worker: PoolWorker, cause?: unknown): void {
  if (!workers.delete(worker)) return;
  clearTimeout(worker.timer);
  worker.thread.terminate();
  if (worker.state === "starting" || worker.state === "late") capacity = workers.size;
  worker.listener?.death(cause);
  dispatch();
}

function hear(worker: PoolWorker, reply: Reply): void {
  if (reply.type === "ready") release(worker);
  else if (reply.type === "unable") retire(worker, "it could not load the solver");
  else if (reply.type !== "grown") worker.listener?.reply(reply);
  else {
    worker.grown = true;
    if (worker.state === "idle") release(worker);
  }
}

function spawn({ module }: Claim): void {
  try {
    const thread = startThread(
      (reply) => hear(worker, reply),
      (cause) => retire(worker, cause),
    );
    const worker: PoolWorker = { thread, state: "starting" };
    thread.unref?.();
    thread.postMessage({ type: "start", module }, []);
    workers.add(worker);
    const giveUp = (): void => {
      worker.state = "late";
      dispatch();
    };
    setTimer(worker, giveUp, START_TIMEOUT_MS);
  } catch {
    capacity = workers.size;
  }
}

const isFull = (): boolean => workers.size >= Math.min(capacity, coreCount());

function workerFor(claim: Claim): PoolWorker | undefined {
  const idle = [...workers].find(({ state }) => state === "idle");
  if (idle || claim.preemptible || !isFull()) return idle;
  return [...workers].find(({ state, preemptible }) => state === "busy" && preemptible);
}

/** Hands out idle workers in order of claim, and starts more where there are cores for them. */
function dispatch(): void {
  for (;;) {
    // Granting one claim can take the last unit that another was for.
    claims = claims.filter((claim) => claim.wanted());
    claims.sort((a, b) => Number(a.preemptible ?? false) - Number(b.preemptible ?? false));
    const worker = claims.length ? workerFor(claims[0]) : undefined;
    if (!worker) break;
    worker.preemptible = claims[0].preemptible;
    worker.state = "busy";
    clearTimeout(worker.timer);
    claims.shift()?.grant(worker);
  }
  while (claims.length > count("starting") && !count("late") && !isFull()) spawn(claims[0]);
  if (workers.size === count("late")) for (const claim of claims.splice(0)) claim.grant(undefined);
  // Only a worker that somebody is waiting for keeps Node alive.
  for (const { state, thread } of workers)
    if (state === "busy" || (state === "starting" && claims.length)) thread.ref?.();
    else thread.unref?.();
}

/** The worker is the claimant's until `release`. A claim that is no longer wanted is dropped without an answer. */
export function claimWorker<Result>(claim: Claim, use: Grant<Promise<Result>>): Promise<Result> {
  return new Promise((resolve) => {
    claims.push({ ...claim, grant: (worker) => resolve(use(worker)) });
    dispatch();
  });
}

export function release(worker: PoolWorker): void {
  worker.state = "idle";
  worker.listener = undefined;
  clearTimeout(worker.timer);
  if (worker.grown) setTimer(worker, () => retire(worker), GROWN_IDLE_MS);
  dispatch();
}

/** Stops a job's fits and frees its data. Its workers can be claimed at once, since they read messages in order. */
export function dismiss(job: object): void {
  for (const worker of workers) {
    if (worker.holds !== job) continue;
    worker.holds = undefined;
    worker.thread.postMessage({ type: "clear" }, []);
    if (worker.state === "busy") release(worker);
  }
  dispatch();
}

export const hasIdleWorker = (): boolean => count("idle") > 0;
