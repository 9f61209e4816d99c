/** The model files of LIBLINEAR. */
import { checkLimit, limits } from "../common/limits.ts";
import type { Label, Params } from "../common/types.ts";
import { checkOptions } from "../input/options.ts";
import { hyperplane } from "../prediction/evaluate.ts";
import type { ModelData } from "../prediction/model-data.ts";
import { checkFileValues } from "./format.ts";
import { fileLabels, labelsRule, readClasses } from "./labels.ts";
import { Lines } from "./lines.ts";
import { cannotHold, checkDecisionRule } from "./refusals.ts";

/** A model as LIBLINEAR's `predict` reads it. */
export interface LiblinearFiles {
  /** The model file. Any scaling is folded into its weights, so it takes unscaled rows. */
  model: string;
  /** The label that each class number 0, 1, 2 … stands for, if the labels are not integers. */
  labels?: Label[];
}

export interface LiblinearModelOptions {
  /** The label that each of the file's class numbers stands for: `labels[2]` for class 2. */
  labels?: readonly Label[] | undefined;
}

/** What each solver minimises. Logistic regression, and Crammer and Singer's machine, have no loss of ours. */
const SOLVERS: Record<string, Pick<Params, "loss" | "penalty">> = {
  L2R_L2LOSS_SVC_DUAL: { loss: "squared-hinge", penalty: "l2" },
  L2R_L2LOSS_SVC: { loss: "squared-hinge", penalty: "l2" },
  L2R_L1LOSS_SVC_DUAL: { loss: "hinge", penalty: "l2" },
  L1R_L2LOSS_SVC: { loss: "squared-hinge", penalty: "l1" },
  L2R_L1LOSS_SVR_DUAL: { loss: "epsilon-insensitive", penalty: "l2" },
  L2R_L2LOSS_SVR: { loss: "squared-epsilon-insensitive", penalty: "l2" },
  L2R_L2LOSS_SVR_DUAL: { loss: "squared-epsilon-insensitive", penalty: "l2" },
  MCSVM_CS: { penalty: "l2" },
  L2R_LR: { penalty: "l2" },
  L2R_LR_DUAL: { penalty: "l2" },
  L1R_LR: { penalty: "l1" },
};

/** The solver's name only tells `predict` whether to classify and whether f is log-odds, so the nearest one serves. */
function solverOf({ classes, params, sigmoids }: ModelData): string {
  if (sigmoids) return params.penalty === "l1" ? "L1R_LR" : "L2R_LR";
  const family = Object.keys(SOLVERS).filter((name) => name.includes("SVR") === !classes);
  const sameLoss = family.filter((name) => params.loss && SOLVERS[name].loss === params.loss);
  return sameLoss.find((name) => SOLVERS[name].penalty === params.penalty) ?? sameLoss[0] ?? family[0];
}

/** A machine's weights, and then its intercept. With sigmoids they give the log-odds −(A f + B), since those decide. */
function fileWeights(data: ModelData, machine: number, sign: number): Float64Array {
  const { coef, intercept } = hyperplane(data, machine);
  const [A, B] = data.sigmoids?.subarray(2 * machine) ?? [-1, 0];
  return new Float64Array(data.columns + 1).map(
    (_, column) => -sign * (column < data.columns ? A * coef[column] : A * intercept + B),
  );
}

/** Of equal classes, `predict` takes the first in the file. With two, f is positive for the first, and 0 is the second's. */
export function writeLiblinearModel(data: ModelData): LiblinearFiles {
  const { classes, columns, machines, oneVsRest } = data;
  checkDecisionRule(data);
  if (machines.length > 1 && !oneVsRest) cannotHold("machines for pairs of classes");
  checkFileValues(machines.length * columns);
  const order = [...(data.tieOrder ?? classes?.keys() ?? [0, 1])];
  if (!oneVsRest) order.reverse();
  const vectors = oneVsRest
    ? order.map((number) => fileWeights(data, number, 1))
    : [fileWeights(data, 0, order[0] ? 1 : -1)];
  const { numbers, labels } = fileLabels(classes);
  const lines = [`solver_type ${solverOf(data)}`, `nr_class ${order.length}`];
  if (numbers) lines.push(`label ${order.map((number) => numbers[number]).join(" ")}`);
  lines.push(`nr_feature ${columns}`, "bias 1", "w");
  for (let column = 0; column <= columns; column++) lines.push(vectors.map((w) => w[column]).join(" "));
  return { model: `${lines.join("\n")}\n`, ...(labels && { labels }) };
}

/** Reads up to and including the line "w". */
function parseHeader(lines: Lines): { solver: string; columns: number; bias: number; numbers?: number[] } {
  const fields = new Map<string, string[]>();
  for (let [key, ...words] = lines.next(); key !== "w"; [key, ...words] = lines.next()) {
    if (!/^(solver_type|nr_class|label|nr_feature|bias)$/.test(key))
      lines.fail('a header line of train, or "w"', key);
    if (key === "solver_type" && !Object.hasOwn(SOLVERS, words[0]))
      lines.fail("a classifier or a regressor", words[0]);
    fields.set(key, words);
  }
  const field = (key: string): string[] => fields.get(key) ?? lines.fail(`${key} above`);
  const [solver] = field("solver_type");
  const classCount = lines.integer(field("nr_class")[0], 2, "nr_class");
  checkLimit(classCount, limits.classes, "classes", "Merge some of them.");
  return {
    solver,
    columns: lines.integer(field("nr_feature")[0], 1, "nr_feature"),
    bias: lines.number(field("bias")[0]),
    numbers: solver.includes("SVR") ? undefined : lines.numbers(field("label"), classCount),
  };
}

/** Reads what LIBLINEAR's `train` writes. */
export function parseLiblinearModel(text: string, options?: LiblinearModelOptions): ModelData {
  const { labels } = checkOptions<LiblinearModelOptions>(
    options,
    { labels: labelsRule() },
    "loadLiblinearModel",
  );
  const lines = new Lines(text, "LIBLINEAR model");
  const { solver, columns, bias, numbers } = parseHeader(lines);
  const { classes, ranks } = readClasses(lines, numbers, labels);
  const oneVsRest = ranks.length > 2;
  const width = oneVsRest || solver === "MCSVM_CS" ? ranks.length : 1;
  checkLimit(columns, limits.columns, "columns", "Renumber them.");
  // Each weight takes two characters, so a header cannot ask for more memory than its file deserves.
  if (2 * width * columns > text.length) lines.fail(`${columns} lines of weights`);

  const vectors = Array.from({ length: oneVsRest ? width : 1 }, () => new Float64Array(columns + 1));
  for (let column = 0; column < columns + Number(bias >= 0); column++) {
    const weights = lines.numbers(lines.next(), width);
    if (oneVsRest) for (const [place, rank] of ranks.entries()) vectors[rank][column] = weights[place] + 0;
    else vectors[0][column] = (ranks[0] ? 1 : -1) * (weights[0] - (weights[1] ?? 0)) + 0;
  }
  const [extra] = lines.next();
  if (extra) lines.fail("no more weights than nr_feature says", extra);

  const [support, coef] = [new Int32Array(), new Float64Array()];
  return {
    kind: classes ? "LinearSVC" : "LinearSVR",
    classes,
    columns,
    anyWidth: true,
    params: { kernel: "linear", gamma: 1, degree: 3, coef0: 0, tol: 1e-3, ...SOLVERS[solver] },
    needsDouble: true,
    supportVectors: { rows: 0, columns, values: coef },
    machines: vectors.map((w) => ({
      support,
      coef,
      weights: w.slice(0, columns),
      intercept: w[columns] * bias + 0,
    })),
    oneVsRest: oneVsRest || undefined,
    sigmoids: solver.includes("_LR") ? Float64Array.from(vectors.flatMap(() => [-1, 0])) : undefined,
    tieOrder: classes && Int32Array.from(oneVsRest ? ranks : ranks.reverse()),
  };
}
