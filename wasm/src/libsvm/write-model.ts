import { isLinear } from "../common/kinds.ts";
import type { Scaling } from "../engine/native.ts";
import { hyperplane } from "../prediction/evaluate.ts";
import { classPairs, type ModelData, pairNumber } from "../prediction/model-data.ts";
import {
  checkFileValues,
  formatEntries,
  KERNEL_TYPES,
  type LibsvmFiles,
  rowEntries,
  SVM_TYPES,
} from "./format.ts";
import { fileLabels } from "./labels.ts";
import { writeRange } from "./range.ts";
import { cannotHold, checkDecisionRule } from "./refusals.ts";

/** Scales a row's entries. A zero in one of the `shifted` columns does not stay zero. */
function scaled(entries: [number, number][], { center, factor }: Scaling, shifted: [number, number][]) {
  return [...new Map([...shifted, ...entries])]
    .map(([column, value]): [number, number] => [column, (value - center[column]) * factor[column]])
    .sort((a, b) => a[0] - b[0]);
}

/** LIBSVM sums over support vectors. Where a machine has weights, that sum is lost or cancels, so w is its one vector. */
function asRows(data: ModelData): ModelData {
  if (!data.machines.some(({ weights }) => weights)) return data;
  const [columns, rows] = [data.columns, data.machines.length];
  checkFileValues(rows * columns);
  const values = new Float64Array(rows * columns);
  const machines = data.machines.map((_, machine) => {
    const { coef, intercept } = hyperplane(data, machine);
    values.set(coef, machine * columns);
    return { support: Int32Array.of(machine), coef: Float64Array.of(1), intercept };
  });
  return { ...data, machines, supportVectors: { rows, columns, values }, scaling: undefined };
}

/**
 * LIBSVM's f = Σ coef k − rho is positive for the earlier label of a pair, and ours for the later.
 * Listing the labels in descending order therefore keeps every sign, and gives f = 0 to the smaller label.
 */
export function writeLibsvmModel(data: ModelData): LibsvmFiles {
  const { kind } = data;
  const { kernel, degree, gamma, coef0 } = data.params;
  if (isLinear(kind)) cannotHold(`a ${kind}, which keeps no support vectors`, "Use toLiblinear().");
  if (data.oneVsRest) cannotHold("machines of one class against the rest");
  if (typeof kernel === "function") cannotHold("a kernel function", 'Fit with kernel: "precomputed".');
  checkDecisionRule(data);
  const { classes, machines, sigmoids, scaling, supportVectors, training } = asRows(data);
  // Where the larger of two labels wins a tie, they ascend instead.
  const sign = data.tieOrder?.[0] ? -1 : 1;

  // A support vector is listed under its class, with a coefficient against each other class.
  const count = classes?.length ?? 2;
  const groups = Array.from({ length: count }, () => new Map<number, number[]>());
  const order = classPairs(count).map(([i, j]) => {
    const pair = pairNumber(count - 1 - j, count - 1 - i, count);
    machines[pair].coef.forEach((coef, s) => {
      const vector = machines[pair].support[s];
      const [group, against] = sign * coef > 0 || !classes ? [groups[i], j - 1] : [groups[j], i];
      const coefs = group.get(vector) ?? Array(count - 1).fill(0);
      coefs[against] = sign * coef;
      group.set(vector, coefs);
    });
    return pair;
  });

  const shifted: [number, number][] = [];
  scaling?.center.forEach((center, column) => {
    if (center) shifted.push([column, 0]);
  });
  let written = 0;
  const vectors = groups.flatMap((group) =>
    Array.from(group, ([vector, coefs]) => {
      if (kernel === "precomputed")
        return `${coefs.join(" ")} 0:${(training?.support[vector] ?? vector) + 1}`;
      const stored = rowEntries(supportVectors, vector);
      const entries = scaling ? scaled(stored, scaling, shifted) : stored;
      written += entries.filter(([, value]) => value).length;
      checkFileValues(written);
      return coefs.join(" ") + formatEntries(entries);
    }),
  );

  const { numbers, labels } = fileLabels(classes);
  const hasCoef0 = kernel === "poly" || kernel === "sigmoid";
  const header = {
    svm_type: [SVM_TYPES[kind]],
    kernel_type: [KERNEL_TYPES[kernel]],
    degree: kernel === "poly" && [degree],
    gamma: (hasCoef0 || kernel === "rbf") && [gamma],
    coef0: hasCoef0 && [coef0],
    nr_class: [count],
    total_sv: [vectors.length],
    rho: order.map((pair) => -sign * machines[pair].intercept),
    label: sign < 0 ? numbers : numbers?.reverse(),
    probA: sigmoids && order.map((pair) => sigmoids[2 * pair]),
    probB: sigmoids && order.map((pair) => sign * sigmoids[2 * pair + 1]),
    nr_sv: classes && groups.map((group) => group.size),
  };
  const head = Object.entries(header).map(([key, values]) => (values ? `${key} ${values.join(" ")}\n` : ""));
  return {
    model: head.join("") + ["SV", ...vectors, ""].join("\n"),
    ...(scaling && { range: writeRange(scaling) }),
    ...(labels && { labels }),
  };
}
