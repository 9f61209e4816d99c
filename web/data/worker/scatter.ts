import { groups, maxIndex, median, permute, range, rank, sort, sum, transpose, variance } from "d3-array";
import type { SVC, SVR } from "widemargin";
import type { Label, Task } from "../common/types.ts";
import type { Dataset, Rows } from "./dataset.ts";
import { denseRow, sourcesOf, thin, visitRow } from "./matrix.ts";

const MOST_POINTS = 400;
const MOST_CANDIDATES = 5000;
const MOST_FEATURES = 100;
const MOST_LISTED = { rows: 100, features: 8 };

export interface Feature {
  readonly name: string;
  readonly column: number;
  /** For an indicator, the first column of those that came from the same column of text. */
  readonly family?: number;
  /** Whether it counts days since 1970. */
  readonly isDate?: boolean;
}

/** The value at which a slice holds a column. */
export interface Held extends Omit<Feature, "name"> {
  readonly value: number;
}

/** Enough of the training rows to draw them over any two features. */
export interface Scatter {
  /** The most telling first, with numbers before indicators. */
  readonly features: readonly Feature[];
  readonly points: readonly {
    readonly values: readonly number[];
    readonly y: Label;
    readonly support: boolean;
  }[];
  /** A typical row, without its zeros. */
  readonly held: readonly Held[];
}

/** Some rows' values by column, for the columns that are most often not zero. Gaps take the model's `fill`. */
function columnsOf(
  { X }: Rows,
  rows: readonly number[],
  fill: ArrayLike<number> = [],
): Map<number, number[]> {
  const counts = new Map<number, number>();
  for (const row of rows) visitRow(X, row, (column) => counts.set(column, (counts.get(column) ?? 0) + 1));
  const columns = sort(counts, ([, count]) => -count)
    .slice(0, MOST_CANDIDATES)
    .map(([column]) => column);
  const byColumn = transpose<number>(rows.map((row) => denseRow(X, row, columns)));
  return new Map(
    columns.map((column, at) => [
      column,
      byColumn[at].map((value) => (Number.isNaN(value) ? fill[column] : value)),
    ]),
  );
}

/** The median of each number, and the commonest category of each column of text. */
function typicalRow(columns: Map<number, number[]>, families: (number | undefined)[]): Held[] {
  return groups(columns, ([column]) => families[column]).flatMap(([family, members]): Held[] => {
    if (family === undefined)
      return members
        .map(([column, values]) => ({ column, value: median(values) ?? 0 }))
        .filter(({ value }) => value);
    return [{ column: members[maxIndex(members, ([, values]) => sum(values))][0], family, value: 1 }];
  });
}

export function scatterOf(
  { featureNames, schema }: Dataset,
  fit: Rows,
  { support, fill }: SVC<Label> | SVR,
  task: Task,
): Scatter {
  const sources = schema ? sourcesOf(schema, 0) : [];
  const families = sources.flatMap(({ categories, start, end }) =>
    range(start, end).map(() => categories && start),
  );
  const dates = new Set(sources.filter(({ date }) => date?.[0] === "days").map(({ start }) => start));
  const rows = thin(range(fit.y.length), MOST_POINTS);
  const y = permute(fit.y, rows);
  const columns = columnsOf(fit, rows, fill);
  const fifths = () => rank(y as number[]).map((place) => Math.floor((5 * place) / y.length));
  const keys: ArrayLike<Label> = task === "classification" ? y : fifths();
  const parts = groups(y.keys(), (row) => keys[row]).map(([, members]) => members);
  const squares = (values: number[]) => (variance(values) ?? 0) * (values.length - 1);
  /** The share of a column's variance that lies within the classes, or within fifths of the target. */
  const unexplained = (values: number[]) =>
    sum(parts, (part) => squares(permute(values, part))) / squares(values);
  const varying = [...columns].filter(([, values]) => squares(values) > 0);
  const shown = sort(
    varying,
    ([column, values]) => (families[column] === undefined ? 0 : 2) + unexplained(values),
  ).slice(0, MOST_FEATURES);
  const supports = new Set(support);
  return {
    features: shown.map(([column]) => ({
      name: featureNames?.[column] ?? `feature ${column + 1}`,
      column,
      family: families[column],
      isDate: dates.has(column),
    })),
    points: rows.map((row, at) => ({
      values: shown.map(([, values]) => values[at]),
      y: y[at],
      support: supports.has(row),
    })),
    held: typicalRow(columns, families),
  };
}

/** The first support vectors, with their most telling features. */
export interface SupportList {
  readonly features: readonly Feature[];
  /** With more than two classes a row has a coefficient in each pair, and none is given. */
  readonly rows: readonly { line: number; y: Label; coefficient?: number; values: readonly number[] }[];
}

export function supportList(model: SVC<Label> | SVR, fit: Rows, features: readonly Feature[]): SupportList {
  const listed = features.slice(0, MOST_LISTED.features);
  const columns = listed.map(({ column }) => column);
  const coefficients = model.kind === "SVR" || model.classes.length === 2 ? model.dualCoef : undefined;
  const all = model.support.map((row, k) => ({ row, line: fit.lines[row], coefficient: coefficients?.[k] }));
  return {
    features: listed,
    rows: sort(all, ({ line }) => line)
      .slice(0, MOST_LISTED.rows)
      .map(({ row, ...rest }) => ({ ...rest, y: fit.y[row], values: denseRow(fit.X, row, columns) })),
  };
}
