import type { CompiledModule } from "../engine/compile.ts";
import type { FitRequest, FitResult } from "../engine/fit.ts";
import type { Matrix, PredictorOutput, PredictorSpec, Progress, TrainingSpec } from "../engine/native.ts";

export interface RunRequest extends Omit<FitRequest, "spec"> {
  readonly type: "run";
  readonly id: number;
  /** Absent when the worker still has it from its last fit. */
  readonly X?: Matrix;
  /** X is the caller's only copy, and must come back with the result. */
  readonly lent: boolean;
  readonly spec: Omit<TrainingSpec, "X">;
}

export interface RemoteModel {
  readonly module: CompiledModule;
  readonly spec: PredictorSpec;
}

export interface PredictRequest {
  readonly type: "predict";
  readonly id: number;
  /** Absent when the worker still has it from its last rows. */
  readonly model?: RemoteModel;
  readonly X: Matrix;
  readonly output: PredictorOutput;
}

export type Request =
  /** The worker answers whether it can run this module. Each fit and each model names its own. */
  | { readonly type: "start"; readonly module: CompiledModule }
  | RunRequest
  | PredictRequest
  /** A helper for the running fit is at the port's other end. */
  | { readonly type: "helper"; readonly port: MessagePort }
  /** Stop the fit, if there is one, and forget X and the model. */
  | { readonly type: "clear" };

export type Reply =
  | { readonly type: "ready" | "unable" | "grown" }
  | { readonly type: "progress"; readonly id: number; readonly progress: Progress }
  | { readonly type: "done"; readonly id: number; readonly result: FitResult; readonly X?: Matrix }
  | { readonly type: "values"; readonly id: number; readonly values: Float64Array }
  | { readonly type: "failed"; readonly id: number; readonly cause: string };

/** Those that can move to another thread. Shared memory stays where it is. */
export function buffersOf({ values, indptr, indices }: Matrix): ArrayBuffer[] {
  return [values, indptr, indices]
    .map((array) => array?.buffer)
    .filter((buffer) => buffer instanceof ArrayBuffer);
}
