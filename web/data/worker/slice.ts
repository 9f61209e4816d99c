import { blur2, extent, sort, ticks } from "d3-array";
import type { SVC, SVR } from "widemargin";
import { ringsOf } from "../../src/drawing/contours.ts";
import type { Label, ModelCard, Pair } from "../common/types.ts";
import { countsOf, sparseMatrix } from "./matrix.ts";
import { readModel } from "./model-files.ts";
import type { Feature, Held } from "./scatter.ts";

/** Multiplications that one picture may cost, and entries that its grid may hold. */
const BUDGET = { work: 3e9, entries: 2e6 };

export interface Axis extends Feature {
  readonly domain: Pair;
}

/** Closed rings in the unit square, y upwards, round the places where a value is reached. */
export type Outline = readonly (readonly Pair[])[];

export type Surface =
  /** For each class its ground, and with two classes also the ground beyond its margin. Largest first. */
  | {
      readonly kind: "regions";
      readonly regions: readonly { label: Label; ground: Outline; beyond?: Outline }[];
    }
  | { readonly kind: "levels"; readonly levels: readonly { value: number; ground: Outline }[] }
  | { readonly kind: "curve"; readonly curve: readonly Pair[] };

export interface SliceRequest {
  readonly card: ModelCard;
  readonly held: readonly Held[];
  readonly x: Axis;
  /** Absent when the model has one feature. */
  readonly y?: Axis;
}

/** The model over one or two features, with the others held still. */
export async function slice({ card, held, x, y }: SliceRequest): Promise<Surface> {
  const model = (await readModel(card.files)) as SVC<Label> | SVR;
  const affordable = Math.min(
    BUDGET.work / ((card.supportVectors + 1) * (held.length + 10)),
    BUDGET.entries / (held.length + 2),
  );
  const side = Math.round(Math.min(Math.max(Math.sqrt(affordable), 24), 140));
  // The grid reaches one step past the plot on every side, so outlines close out of sight.
  const share = (step: number) => (step - 1) / (side - 3);
  const along = ({ domain: [low, high] }: Axis, step: number) => low + (high - low) * share(step);
  const grid = sparseMatrix(side * side, card.columns, (place, add) => {
    const moved = [{ ...x, value: along(x, place % side) }];
    if (y) moved.push({ ...y, value: along(y, Math.floor(place / side)) });
    for (const { column, value } of moved) add(column, value);
    for (const { column, family, value } of held) {
      if (moved.some((axis) => axis.column === column)) continue;
      // As one category's indicator comes on, that of the usual category goes off.
      const rival = family === undefined ? undefined : moved.find((axis) => axis.family === family);
      add(column, value - (rival?.value ?? 0));
    }
  });
  const outline = (values: ArrayLike<number>, threshold: number): Outline =>
    ringsOf(values, side, threshold).map((ring) => ring.map(([i, j]) => [share(i), share(j)]));

  if (model.kind === "SVR") {
    const values = model.predict(grid);
    if (!y)
      return { kind: "curve", curve: values.slice(0, side).map((value, step) => [along(x, step), value]) };
    const levels = ticks(...(extent(values) as [number, number]), 7);
    return { kind: "levels", levels: levels.map((value) => ({ value, ground: outline(values, value) })) };
  }
  if (model.classes.length === 2) {
    const f = model.decisionFunction(grid);
    const regions = [f.map((value) => -value), f].map((scores, k) => ({
      label: model.classes[k],
      ground: outline(scores, 0),
      beyond: outline(scores, 1),
    }));
    return { kind: "regions", regions };
  }
  const winners = model.predict(grid);
  const regions = sort(countsOf(winners), ([, area]) => -area).map(([label]) => {
    // Votes have no level to trace between places. A light blur takes the stairs out of their border.
    const data = Float64Array.from(winners, (winner) => Number(winner === label));
    blur2({ data, width: side }, 0.7);
    return { label, ground: outline(data, 0.5) };
  });
  return { kind: "regions", regions };
}
