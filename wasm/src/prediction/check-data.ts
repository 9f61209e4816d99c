import { SvmError } from "../common/errors.ts";
import { isClassifier, isLinear } from "../common/kinds.ts";
import { checkLimit, limits } from "../common/limits.ts";
import { schemaWidth } from "../common/schema.ts";
import { compareLabels } from "../input/targets.ts";
import { MOST_DEGREE } from "../input/values.ts";
import { type ModelData, supportCount } from "./model-data.ts";

export function invalidModel(reason: string): SvmError {
  return new SvmError("invalid-model", `The model cannot be loaded: ${reason.replace(/\.$/, "")}.`);
}

function insist(holds: boolean, rule: string): void {
  if (!holds) throw invalidModel(rule);
}

function ascendsBelow(indices: Int32Array, end: number): boolean {
  return indices.every((index, i) => index > (i ? indices[i - 1] : -1) && index < end);
}

/** Checks that the parts of a model from a file fit together, since C++ trusts every size and index. */
export function checkModelData(data: ModelData): ModelData {
  const {
    kind,
    classes = [],
    columns,
    scaling,
    origin,
    supportVectors,
    training,
    machines,
    oneVsRest,
    multilabel,
    cutoffs,
    sigmoids,
    classWeights,
    tieOrder,
    schema,
  } = data;
  checkLimit(columns, limits.columns, "columns in the model", "Is the file damaged?");
  checkLimit(classes.length, limits.classes, "classes in the model", "Is the file damaged?");
  insist(
    columns > 0 && supportVectors.columns === columns,
    `supportVectors must have the model's ${columns} columns`,
  );
  insist(!isLinear(kind) || data.params.kernel === "linear", `a ${kind} needs the linear kernel`);
  insist(data.params.degree <= MOST_DEGREE, `degree must be at most ${MOST_DEGREE}`);
  insist(!schema || schemaWidth(schema) === columns, "schema must describe the model's columns");
  for (const perColumn of [scaling?.center, scaling?.factor, origin, data.fill])
    insist(
      !perColumn || perColumn.length === columns,
      "scaling, origin and fill need a value for each column",
    );

  insist(
    isClassifier(kind) ? classes.length > (multilabel ? 0 : 1) : !data.classes,
    "a classifier needs two or more classes, and other models none",
  );
  const follows = (i: number): boolean =>
    typeof classes[i] === typeof classes[0] && compareLabels(classes[i - 1], classes[i]) < 0;
  insist(
    classes.every((_, i) => !i || follows(i)),
    "classes must be sorted, distinct and of one type",
  );
  insist(
    oneVsRest ? classes.length > (multilabel ? 0 : 2) && !data.sigmoidsByClass : !multilabel,
    "oneVsRest goes with tags or more than two classes, and no sigmoidsByClass",
  );
  const contests = oneVsRest ? classes.length : (classes.length * (classes.length - 1)) / 2;
  insist(machines.length === (contests || 1), `it needs ${contests || 1} machines, not ${machines.length}`);
  insist(
    !cutoffs || cutoffs.length === (multilabel ? machines.length : Number(machines.length === 1)),
    "cutoffs needs a value for each tag, or for the one machine",
  );
  const calibrated = data.sigmoidsByClass ? classes.length : contests;
  insist(
    !sigmoids || (contests > 0 && sigmoids.length === 2 * calibrated),
    "sigmoids needs two values for each machine of a classifier, or each class with sigmoidsByClass",
  );
  insist(
    !classWeights ||
      (!!sigmoids && classWeights.length === classes.length && classWeights.every((weight) => weight > 0)),
    "classWeights needs sigmoids, and a value above 0 for each class",
  );
  insist(
    !tieOrder ||
      ((oneVsRest || contests === 1) &&
        !multilabel &&
        tieOrder.length === classes.length &&
        ascendsBelow(tieOrder.toSorted(), classes.length)),
    "tieOrder needs each class once, and two classes or oneVsRest",
  );
  // A machine without weights is a sum over support vectors, which a model of weights alone does not have.
  const weightsAlone = !supportCount(data) && machines.some(({ weights }) => weights?.some(Boolean));
  insist(
    machines.every(({ weights }) =>
      weights ? data.params.kernel === "linear" && weights.length === columns : !weightsAlone,
    ),
    "weights need the linear kernel, and a value for each column in every machine",
  );

  insist(
    !training || ascendsBelow(training.support, training.rows),
    "training.support must ascend, below training.rows",
  );
  if (data.params.kernel === "precomputed")
    insist(
      training !== undefined && ascendsBelow(training.support, columns) && !supportVectors.rows && !scaling,
      "a precomputed kernel needs training.support within its columns, and has no supportVectors or scaling",
    );
  else
    insist(
      supportCount(data) === supportVectors.rows,
      "training.support needs an entry for each support vector",
    );
  for (const { support, coef } of machines)
    insist(
      support.length === coef.length && ascendsBelow(support, supportCount(data)),
      "each machine needs ascending numbers of support vectors, and a coefficient for each",
    );
  return data;
}
