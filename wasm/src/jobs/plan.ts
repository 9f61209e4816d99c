/** On which threads a job runs. */
import type { Matrix } from "../engine/native.ts";
import { coreCount, inPage } from "../workers/platform.ts";
import { hasIdleWorker } from "../workers/pool.ts";
import type { Job, Unit } from "./job.ts";

/** Below this cost, a job is over before a message could reach a worker and come back. */
const TINY_COST = 2e7;
/** From this cost, starting more workers is likely to pay. */
const SPREAD_COST = 1e8;
/** It also pays once a job has run for a while, at a pace that leaves much more to do. */
const SPREAD_PACE = { spentMs: 25, leftMs: 60 };
/** From this cost, the wait for a first worker is nothing beside the job. */
const LONG_COST = 5e9;
/** A larger X is moved to a lone worker, not copied, at the price of no second try. */
const LEND_BYTES = 32 * 2 ** 20;
/** Every thread has its own copies of X, which limits how many a large X can have. Up to this size it has two. */
const COPIES_BYTES = 2 ** 29;

/** A runner runs one unit after another, on the calling thread or on workers. */
export interface Plan {
  /** How many threads the job may have, helpers included. */
  readonly threads: number;
  readonly runners: number;
  /** Whether the first runner is the calling thread. */
  readonly startsHere: boolean;
  /** Whether the other runners start at once, and not when the job `provesSlow`. */
  readonly spreads: boolean;
  /** Whether X is moved to the worker. */
  readonly lends: boolean;
}

/** Whether a job of this cost takes more than one thread from its start. */
export const isWorthSpreading = (cost: number): boolean =>
  cost >= SPREAD_COST || (cost >= TINY_COST && hasIdleWorker());

export const provesSlow = (spentMs: number, started: number, pending: number): boolean =>
  spentMs > SPREAD_PACE.spentMs && (spentMs * pending) / started > SPREAD_PACE.leftMs;

/** How many threads may work on X at once. */
export function threadCount(X: Matrix, workers: number): number {
  const copies = Math.floor(COPIES_BYTES / X.values.byteLength);
  return Math.max(1, Math.min(workers, coreCount(), copies === 1 ? 2 : copies));
}

/** Under a budget only the samples have passes to share, and a helper's copy of the rows would not pay. */
export const canUseHelpers = ({ kernel, maxSupportVectors }: Unit["spec"], X: Matrix): boolean =>
  maxSupportVectors >= X.rows && !["linear", "precomputed"].includes(kernel.name);

/** `isBusyHere` says whether another job has the calling thread. */
export function planJob({ data: { X }, units, settings }: Job, isBusyHere: boolean): Plan {
  const cost = units.reduce((sum, unit) => sum + unit.cost, 0);
  const threads = units.length === 1 && cost < TINY_COST ? 1 : threadCount(X, settings.workers);
  const suitsThisThread = !inPage() && (cost < TINY_COST || (!isBusyHere && cost < LONG_COST));
  const isAlone = units.length === 1 && !(threads > 1 && canUseHelpers(units[0].spec, X));
  return {
    threads,
    runners: Math.min(units.length, threads),
    startsHere: !settings.workers || suitsThisThread,
    spreads: isWorthSpreading(cost),
    lends: isAlone && X.values.byteLength > LEND_BYTES,
  };
}
