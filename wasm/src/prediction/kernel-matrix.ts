import { unsupported } from "../common/errors.ts";
import { isLinear } from "../common/kinds.ts";
import { checkLimit, limits } from "../common/limits.ts";
import type { MatrixInput } from "../common/types.ts";
import type { Matrix, PredictorSpec } from "../engine/native.ts";
import { predictorsOf } from "../engine/predictors.ts";
import { readMatrix } from "../input/matrix.ts";
import { rowsFrom, selectRows, widen } from "../input/rows.ts";
import { checkFinite, fillerOf, modelForWidth, nativeKernel } from "./evaluate.ts";
import { kernelRows, kernelValues } from "./kernel-function.ts";
import type { ModelData } from "./model-data.ts";

/** The linear module makes a dense w of each z, and is given about this many weights at a time. */
const MOST_WEIGHTS = 2 ** 24;

/** k(x, z) for each x, row by row: k(·, z) is the f of a machine with the one support vector z. */
function valuesAgainst(
  { kind, params, scaling, origin, columns }: ModelData,
  X: Matrix,
  Z: Matrix,
): Float64Array {
  const coef = Float64Array.of(1);
  const spec: PredictorSpec = {
    kernel: nativeKernel(params),
    scaling,
    origin,
    supportVectors: widen(Z, columns),
    classCount: 0,
    needsDouble: true,
    coefSumToZero: false,
    machines: Array.from({ length: Z.rows }, (_, z) => ({ support: Int32Array.of(z), coef, intercept: 0 })),
  };
  return predictorsOf(kind).withNative((native) => {
    const predictor = new native.Predictor(spec);
    const values = predictor.decisionValues(widen(X, columns));
    predictor.delete();
    return values;
  });
}

export function kernelMatrix(model: ModelData, first: MatrixInput, second: MatrixInput): Float64Array {
  const { kernel } = model.params;
  if (kernel === "precomputed") throw unsupported("A precomputed kernel has no formula to evaluate.");
  const [X, Z] = [first, second].map((rows) => readMatrix(rows, fillerOf(model)));
  if (!X.rows || !Z.rows) return new Float64Array();
  checkLimit(
    X.rows * Z.rows,
    limits.kernelValues,
    "kernel values to work out",
    "Ask for fewer rows at a time.",
  );
  const data = modelForWidth(modelForWidth(model, X.columns), Z.columns);
  if (typeof kernel === "function")
    return kernelValues(kernel, kernelRows(X, data.scaling), kernelRows(Z, data.scaling)).values;
  // Machines cost more than rows, and k is symmetric.
  const [many, few, manyStride, fewStride] = Z.rows > X.rows ? [Z, X, 1, Z.rows] : [X, Z, Z.rows, 1];
  const step = isLinear(data.kind) ? Math.ceil(MOST_WEIGHTS / data.columns) : few.rows;
  const values = new Float64Array(X.rows * Z.rows);
  for (let from = 0; from < few.rows; from += step) {
    const rows = rowsFrom(from, Math.min(from + step, few.rows));
    const part = valuesAgainst(data, many, selectRows(few, rows));
    for (let x = 0, at = 0; x < many.rows; x++)
      for (let z = from; z < from + rows.length; z++) values[x * manyStride + z * fewStride] = part[at++];
  }
  return checkFinite(values, Z.rows);
}
