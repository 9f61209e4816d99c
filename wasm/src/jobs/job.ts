import type { Progress } from "../common/types.ts";
import type { Binary } from "../engine/compile.ts";
import type { FitResult } from "../engine/fit.ts";
import type { Matrix, TrainingSpec } from "../engine/native.ts";

/** A piece of a job that gives the same bits wherever and whenever it runs. */
export interface Unit {
  readonly spec: Omit<TrainingSpec, "X" | "cacheBytes">;
  /** Very roughly, nanoseconds. */
  readonly cost: number;
}

/** Some runs of one module's solver on the same rows. */
export interface Job {
  readonly binary: Binary;
  readonly data: { X: Matrix };
  /** Started in this order. */
  readonly units: readonly Unit[];
  readonly settings: {
    readonly signal?: AbortSignal;
    readonly onProgress?: (progress: Progress) => void;
    readonly workers: number;
    readonly cacheSizeMb: number;
    readonly timeLimitMs: number;
  };
  /** Whether `timeLimitMs` is for each unit, or for all of them together. */
  readonly limitEachUnit?: boolean;
  /** May throw, to end the job. */
  onResult(unit: number, result: FitResult): void;
}
