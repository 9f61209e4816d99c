import { checkLimit } from "../common/limits.ts";
import type { Label } from "../common/types.ts";
import type { Formulation, KernelName, Matrix } from "../engine/native.ts";

/** A model as LIBSVM's programs read it. */
export interface LibsvmFiles {
  /** The model file for `svm-predict`. */
  model: string;
  /** The file for `svm-scale -r`, if the model scales its input. */
  range?: string;
  /** The label that each class number 0, 1, 2 … stands for, if the labels are not integers. */
  labels?: Label[];
}

export interface LibsvmModelOptions {
  /** What `svm-scale -s` saved. The model then takes unscaled rows. An index 0 needs a line `0 MIN MAX` added. */
  range?: string | undefined;
  /** The label that each of the file's class numbers stands for: `labels[2]` for class 2. */
  labels?: readonly Label[] | undefined;
  /** Whether the training file numbered its columns from 0. Default: false. */
  zeroBased?: boolean | undefined;
}

export const SVM_TYPES: Record<Formulation, string> = {
  SVC: "c_svc",
  NuSVC: "nu_svc",
  OneClassSVM: "one_class",
  SVR: "epsilon_svr",
  NuSVR: "nu_svr",
};

export const KERNEL_TYPES: Record<KernelName, string> = {
  linear: "linear",
  poly: "polynomial",
  rbf: "rbf",
  sigmoid: "sigmoid",
  precomputed: "precomputed",
};

/** At up to 34 characters a value, more might not fit in a JavaScript string. */
export const checkFileValues = (count: number): void =>
  checkLimit(count, 15_000_000, "values in this LIBSVM file", "Use fewer rows or columns.");

/** A row's values by column. */
export function rowEntries({ columns, values, indptr, indices }: Matrix, row: number): [number, number][] {
  const [start, end] = indptr ? [indptr[row], indptr[row + 1]] : [row * columns, (row + 1) * columns];
  return Array.from(values.subarray(start, end), (value, i) => [indices ? indices[start + i] : i, value]);
}

/** " 1:0.5 4:2". JavaScript writes the fewest digits that read back as the same double. */
export const formatEntries = (entries: [number, number][]): string =>
  entries.map(([column, value]) => (value ? ` ${column + 1}:${value}` : "")).join("");
