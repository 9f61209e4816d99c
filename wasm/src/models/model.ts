import { unsupported } from "../common/errors.ts";
import type { Schema } from "../common/schema.ts";
import type {
  EstimatorName,
  Input,
  MatrixInput,
  Params,
  PredictOptions,
  SparseMatrix,
  Summary,
} from "../common/types.ts";
import { writeBytes } from "../formats/bytes.ts";
import { type ModelJson, writeJson } from "../formats/json.ts";
import { plain, plainMatrix } from "../input/rows.ts";
import type { LibsvmFiles } from "../libsvm/format.ts";
import { writeLibsvmModel } from "../libsvm/write-model.ts";
import { answer, decisionFunction, deepFreeze, fieldsOf, onlyMachine } from "../prediction/answers.ts";
import { linearForm } from "../prediction/evaluate.ts";
import { answerAsync } from "../prediction/evaluate-async.ts";
import { kernelMatrix } from "../prediction/kernel-matrix.ts";
import { type ModelData, perModel, withRows } from "../prediction/model-data.ts";

const contents = new WeakMap<object, ModelData>();

/** The data behind a model, or `undefined` for anything else. */
export function findData(model: unknown): ModelData | undefined {
  return contents.get(model as object);
}

export function dataOf(model: BaseModel): ModelData {
  const data = findData(model);
  if (data) return data;
  throw unsupported("Call this member on the model itself, as in (X) => model.predict(X).");
}

/** The one way in which a model comes to be. `prototype` is that of its estimator. */
export function wrap<Model extends BaseModel>(prototype: Model, data: ModelData): Model {
  const model = Object.freeze(Object.assign(Object.create(prototype), fieldsOf(data)));
  contents.set(model, data);
  return model;
}

export function notImported(member: string): never {
  throw unsupported(
    `${member} needs a model that was fitted here. An imported one has no record of its training.`,
  );
}

const frozenSupport = /* @__PURE__ */ perModel((data) =>
  Object.freeze(plain((withRows(data, "support").training ?? notImported("support")).support)),
);
const frozenRows = /* @__PURE__ */ perModel((data) =>
  deepFreeze(plainMatrix(withRows(data, "supportVectors").supportVectors)),
);

const WORST_LAST: readonly Summary["status"][] = ["optimal", "approximate", "iteration-limit", "time-limit"];

const summarize = /* @__PURE__ */ perModel((data): Summary => {
  const summaries = data.machines.map((machine) => machine.summary ?? notImported("summary"));
  return Object.freeze(
    summaries.reduce((a, b) => ({
      status: WORST_LAST.indexOf(a.status) < WORST_LAST.indexOf(b.status) ? b.status : a.status,
      iterations: a.iterations + b.iterations,
      violation: Math.max(a.violation, b.violation),
      dualObjective: a.dualObjective + b.dualObjective,
      primalObjective: a.primalObjective + b.primalObjective,
    })),
  );
});

/** What every model has. A model is immutable, and holds nothing that needs freeing. */
export abstract class BaseModel {
  /** The estimator's name. Testing it narrows the type. */
  declare readonly kind: EstimatorName;
  /** The width of a row of X. */
  declare readonly columns: number;
  /** The options as resolved. */
  declare readonly params: Params;
  /** As given to `fit`: `readCsv` takes it to read another file the same way. */
  declare readonly schema?: Schema;

  protected constructor() {
    throw unsupported(
      "There is no unfitted model. Call fit on the class, as in await SVC.fit(X, y, options).",
    );
  }

  /** How training ended. */
  get summary(): Summary {
    return summarize(dataOf(this));
  }

  /** How many rows `fit` was given; `undefined` for an imported model. */
  get trainingRows(): number | undefined {
    return dataOf(this).training?.rows;
  }

  /** The value that a gap in each column stands for; `undefined` unless the model fills gaps. Each read makes a copy. */
  get fill(): Float64Array | undefined {
    return dataOf(this).fill?.slice();
  }

  /** After `threshold` or `falseAlarms`: the least f that `predict` counts as positive, for the one machine or each tag. */
  get cutoffs(): Float64Array | undefined {
    return dataOf(this).cutoffs?.slice();
  }

  /** The numbers of the training rows that are support vectors, ascending. The linear estimators keep none. */
  get support(): readonly number[] {
    return frozenSupport(dataOf(this));
  }

  /** The rows that `support` names, in the caller's units: CSR if X was. */
  get supportVectors(): readonly (readonly number[])[] | SparseMatrix {
    if (this.params.kernel === "precomputed")
      throw unsupported("A precomputed kernel never shows the rows. Use support for their numbers.");
    return frozenRows(dataOf(this)) as number[][] | SparseMatrix;
  }

  /**
   * The coefficient of each support vector in f, in the order of `support`: its multiplier × its class's sign or, in an
   * approximate model, any numbers that sum to 0. Each read makes a copy. Not for more than two classes.
   */
  get dualCoef(): Float64Array {
    return onlyMachine(withRows(dataOf(this), "dualCoef"), "dualCoef").coef.slice();
  }

  /** For the linear kernel, w in f = w·x + `intercept`, in the caller's units. Each read makes a copy. Not for more than two classes. */
  get coef(): Float64Array {
    onlyMachine(dataOf(this), "coef");
    if (this.params.kernel === "linear") return linearForm(dataOf(this)).coef.slice();
    throw unsupported("coef exists only for the linear kernel. Use dualCoef and supportVectors.");
  }

  /** The constant term of f: for the linear kernel, in the caller's units. Not for more than two classes. */
  get intercept(): number {
    const { intercept } = onlyMachine(dataOf(this), "intercept");
    return this.params.kernel === "linear" ? linearForm(dataOf(this)).intercept : intercept;
  }

  /**
   * The score f(x) = Σ `dualCoef`ᵢ k(xᵢ, x) + b of each row. Positive means `classes[1]`, or inside. Not for more than
   * two classes.
   */
  decisionFunction(X: Input): Float64Array {
    return answer(decisionFunction, dataOf(this), X);
  }

  /** `decisionFunction`, on workers if that pays. X is copied before this returns. */
  async decisionFunctionAsync(X: Input, options?: PredictOptions): Promise<Float64Array> {
    return answerAsync(decisionFunction, dataOf(this), X, options);
  }

  /** k(x, z) after `scaling`, row by row: a row for each row of X, and a column for each row of Z. */
  kernelMatrix(X: MatrixInput, Z: MatrixInput = X): Float64Array {
    return kernelMatrix(dataOf(this), X, Z);
  }

  /** What `JSON.stringify` writes, and `loadModel` reads. */
  toJSON(): ModelJson {
    return writeJson(dataOf(this));
  }

  /** A compact file that `loadModel` reads. It holds what prediction needs, and no record of training. */
  toBytes(): Uint8Array<ArrayBuffer> {
    return writeBytes(dataOf(this));
  }

  /** The files for LIBSVM's `svm-predict` and `svm-scale -r`, and the label of each class number. */
  toLibsvm(): LibsvmFiles {
    return writeLibsvmModel(dataOf(this));
  }
}
