/**
 * What `widemargin` exports. {@link "widemargin/data"! widemargin/data} reads tables,
 * {@link "widemargin/predict"! widemargin/predict} only predicts, and {@link "widemargin/element"! widemargin/element} is the live figure.
 * @module widemargin
 */
export { type Question, SvmError, type SvmErrorCode } from "./common/errors.ts";
export { limits } from "./common/limits.ts";
export type { Grams, Schema } from "./common/schema.ts";
export type * from "./common/types.ts";
export { loadLiblinearModel, loadLibsvmModel, loadModel, type Model } from "./estimators/any-model.ts";
export { NuSVC, NuSVR, OneClassSVM, SVC, SVR } from "./estimators/kernel.ts";
export { LinearSVC, LinearSVR } from "./estimators/linear.ts";
export { type ExplainOptions, type Explanation, explain } from "./explanation/explain.ts";
export { type Importance, type ImportanceOptions, permutationImportance } from "./explanation/importance.ts";
export type { ModelJson } from "./formats/json.ts";
export type { LibsvmFiles, LibsvmModelOptions } from "./libsvm/format.ts";
export type { LiblinearFiles, LiblinearModelOptions } from "./libsvm/liblinear.ts";
export type { ClassMetrics } from "./metrics/per-class.ts";
export {
  type ClassificationReport,
  type ClassMetricOptions,
  classificationReport,
  confusionMatrix,
  type MetricOptions,
  type RocOptions,
  r2Score,
  rocCurve,
} from "./metrics/reports.ts";
export type { RocCurve } from "./metrics/roc.ts";
export {
  type CrossValidateOptions,
  type CrossValidation,
  crossValidate,
  type Tunable,
} from "./selection/cross-validate.ts";
export {
  type Grid,
  type GridParams,
  type GridResult,
  type GridSearch,
  type GridSearchOptions,
  gridSearch,
} from "./selection/grid-search.ts";
export type { Scoring, ScoringFunction } from "./selection/scoring.ts";
export { type SplitOptions, type SplitPart, trainTestSplit } from "./selection/split.ts";
export { checkDual, type DualCheck } from "./teaching/check-dual.ts";
export type { TraceOptions } from "./teaching/exercise.ts";
export { inspect, type Role, type RowReport } from "./teaching/inspect.ts";
export type { TraceStep } from "./teaching/trace.ts";
