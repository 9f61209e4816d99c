import { checkLimit, limits } from "../common/limits.ts";
import * as v from "../common/validators.ts";
import { BOOLEAN, checkOptions, invalidOption, type Rule } from "../input/options.ts";
import { invalidModel } from "../prediction/check-data.ts";
import { classPairs, type Machine, type ModelData, pairNumber } from "../prediction/model-data.ts";
import { checkFileValues, type LibsvmModelOptions } from "./format.ts";
import { labelsRule, readClasses } from "./labels.ts";
import { Lines } from "./lines.ts";
import { type Header, parseHeader } from "./parse-header.ts";
import { parseRange, type Range } from "./range.ts";

interface Vector {
  /** Against each other class, in the file's order. */
  readonly coefs: number[];
  readonly indices: number[];
  readonly values: number[];
  /** Its place among the model's support vectors. */
  row: number;
}

const rules = (): Record<keyof LibsvmModelOptions, Rule> => ({
  range: [v.string(), "the text of the file that svm-scale -s saved"],
  labels: labelsRule(),
  zeroBased: BOOLEAN,
});

function parseVector(lines: Lines, coefCount: number, firstIndex: number): Vector {
  const words = lines.next();
  if (!words.length) lines.fail("as many support vectors as total_sv says");
  const coefs = lines.numbers(words.slice(0, coefCount), coefCount);
  const [indices, values]: number[][] = [[], []];
  let least = firstIndex;
  for (const word of words.slice(coefCount)) {
    const parts = word.split(":");
    if (parts.length !== 2) lines.fail("index:value", word);
    least =
      lines.integer(parts[0], least, parts[0] === "0" ? "zeroBased: true, or an index" : "an index") + 1;
    indices.push(least - 1 - firstIndex);
    values.push(lines.number(parts[1]));
  }
  return { coefs, indices, values, row: 0 };
}

/** The support vectors in the caller's units, as a model keeps them. */
function unscaled(vectors: Vector[], { columns }: Range): Pick<Vector, "indices" | "values">[] {
  const shifted = [...columns].filter(([, [center]]) => center).map(([c, [center]]) => [c, center] as const);
  checkFileValues(shifted.length * vectors.length);
  return vectors.map(({ indices, values }) => {
    const row = new Map(shifted);
    indices.forEach((column, i) => {
      const [center, factor] = columns.get(column) ?? [0, 0];
      if (factor) row.set(column, values[i] / factor + center);
      else if (values[i])
        throw invalidOption("range", "range lacks a column that the model uses: it is another model's.");
    });
    const entries = [...row].sort((a, b) => a[0] - b[0]);
    return { indices: entries.map(([column]) => column), values: entries.map(([, value]) => value) };
  });
}

/** `ranks` gives the place of each of the file's classes among the sorted ones. */
function pairUp({ rho, sigmoids, kind }: Header, groups: Vector[][], ranks: number[], range?: Range) {
  const machines: Machine[] = [];
  const calibration = sigmoids && new Float64Array(2 * rho.length);
  // After `svm-scale -y`, a regression answers in the target's own units.
  const [shift, factor] = (kind.endsWith("SVR") && range?.target) || [0, 1];
  classPairs(ranks.length).forEach(([i, j], filed) => {
    // LIBSVM's f is positive for class i, and ours for the later class.
    const sign = Math.sign(ranks[i] - ranks[j]);
    const pair = pairNumber(Math.min(ranks[i], ranks[j]), Math.max(ranks[i], ranks[j]), ranks.length);
    const terms = [
      ...groups[i].map(({ row, coefs }) => [row, coefs[j - 1]]),
      ...(groups[j] ?? []).map(({ row, coefs }) => [row, coefs[i]]),
    ]
      .filter(([, coef]) => coef)
      .sort((a, b) => a[0] - b[0]);
    machines[pair] = {
      support: Int32Array.from(terms, ([row]) => row),
      coef: Float64Array.from(terms, ([, coef]) => (sign * coef) / (factor || 1)),
      intercept: shift - (sign * rho[filed]) / (factor || 1),
    };
    if (sigmoids) calibration?.set([sigmoids[0][filed], sign * sigmoids[1][filed]], 2 * pair);
  });
  return { machines, sigmoids: calibration };
}

/** Reads what `svm-train` writes. */
export function parseLibsvmModel(text: string, options?: LibsvmModelOptions): ModelData {
  const given = checkOptions<LibsvmModelOptions>(options, rules(), "loadLibsvmModel");
  const { range: rangeText, labels, zeroBased } = given;
  const lines = new Lines(text, "LIBSVM model");
  const header = parseHeader(lines);
  const { kind, kernel, degree, gamma, coef0 } = header;
  const precomputed = kernel === "precomputed";
  const firstIndex = zeroBased || precomputed ? 0 : 1;
  if (precomputed && rangeText !== undefined)
    throw invalidOption("range", "range does not apply to a precomputed kernel.");
  const range = rangeText === undefined ? undefined : parseRange(rangeText, firstIndex);

  const { classes, ranks } = readClasses(lines, header.labels, labels);

  const groups = header.sizes.map((size) => {
    const group: Vector[] = [];
    while (group.length < size) {
      const vector = parseVector(lines, ranks.length - 1, firstIndex);
      // Under a precomputed kernel, a support vector is "0:" and the number of its training row.
      if (precomputed) lines.integer(`${vector.indices[0] === 0 && vector.values[0]}`, 1, "a row number");
      group.push(vector);
    }
    return group;
  });
  const [extra] = lines.next();
  if (extra) lines.fail("no more support vectors than total_sv says", extra);

  const vectors = groups.flat();
  if (precomputed) vectors.sort((a, b) => a.values[0] - b.values[0]);
  let columns = 1;
  vectors.forEach((vector, row) => {
    vector.row = row;
    columns = Math.max(columns, precomputed ? vector.values[0] : (vector.indices.at(-1) ?? 0) + 1);
  });
  for (const column of range?.columns.keys() ?? []) columns = Math.max(columns, column + 1);
  checkLimit(columns, limits.columns, "columns", "Renumber them.");
  if (range && zeroBased && !range.columns.has(0) && vectors.some(({ indices }) => indices[0] === 0))
    throw invalidOption(
      "range",
      'range lacks index 0, which svm-scale scales but never saves. Add the line "0 MIN MAX" to its end, with the least and the greatest value of that index in the training file.',
    );

  const scaling = range && { center: new Float64Array(columns), factor: new Float64Array(columns) };
  if (scaling) for (const [c, pair] of range.columns) [scaling.center[c], scaling.factor[c]] = pair;
  const rows = precomputed ? [] : range ? unscaled(vectors, range) : vectors;
  const indptr = new Int32Array(rows.length + 1);
  for (const [r, row] of rows.entries()) indptr[r + 1] = indptr[r] + row.indices.length;
  const [indices, values] = [new Int32Array(indptr[rows.length]), new Float64Array(indptr[rows.length])];
  for (const [r, row] of rows.entries()) {
    indices.set(row.indices, indptr[r]);
    values.set(row.values, indptr[r]);
  }
  const { machines, sigmoids } = pairUp(header, groups, ranks, range);
  const finite = ({ coef, intercept }: Machine): boolean =>
    coef.every(Number.isFinite) && Number.isFinite(intercept);
  if (!values.every(Number.isFinite) || !machines.every(finite))
    throw invalidModel("its numbers overflow when the range file's scaling is undone");
  // LIBSVM gives f = 0 to the second label. Only plain sums and vanishing kernel values reach 0 without luck in
  // rounding, so other models keep the core's quicker way to a label.
  const canTie = !sigmoids && (kernel === "linear" || header.rho[0] === 0);
  return {
    kind,
    classes,
    columns,
    anyWidth: true,
    params: { kernel, gamma, degree, coef0, tol: 1e-3, ...(range && { scaling: "range" }) },
    scaling,
    needsDouble: true,
    supportVectors: { rows: rows.length, columns, values, indptr, indices },
    training: precomputed
      ? { rows: columns, support: Int32Array.from(vectors, (vector) => vector.values[0] - 1) }
      : undefined,
    machines,
    sigmoids,
    tieOrder: canTie && ranks.length === 2 && ranks[1] ? Int32Array.of(1, 0) : undefined,
  };
}
