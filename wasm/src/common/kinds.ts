/** What each kind of model predicts. This is all that loading needs to know of an estimator. */
export const PREDICTS = {
  SVC: "class",
  NuSVC: "class",
  SVR: "quantity",
  NuSVR: "quantity",
  OneClassSVM: "novelty",
  LinearSVC: "class",
  LinearSVR: "quantity",
} as const;

export type EstimatorName = keyof typeof PREDICTS;

export type KindThatPredicts<What> = {
  [Kind in EstimatorName]: (typeof PREDICTS)[Kind] extends What ? Kind : never;
}[EstimatorName];

export const isClassifier = (kind: EstimatorName): boolean => PREDICTS[kind] === "class";

/** Whether a model is its weights alone, with no record of any training row. */
export const isLinear = (kind: EstimatorName): kind is "LinearSVC" | "LinearSVR" => kind.startsWith("Linear");
