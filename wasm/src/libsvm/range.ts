import type { Scaling } from "../engine/native.ts";
import { Lines } from "./lines.ts";

/** scaled = (x − center) × factor */
type Affine = [center: number, factor: number];

export interface Range {
  readonly columns: Map<number, Affine>;
  /** From `svm-scale -y`. */
  readonly target?: Affine;
}

function affine(lines: Lines, [lower, upper]: number[], [min, max]: number[]): Affine {
  if (min === max) return [0, 0];
  const factor = (upper - lower) / (max - min);
  const center = min - lower / factor;
  if (Number.isFinite(factor) && Number.isFinite(center)) return [center, factor];
  return lines.fail(`a range that can be scaled to ${lower} … ${upper}`, `${min} ${max}`);
}

/** Reads what `svm-scale -s` saves. It lists only the columns that varied, and never an index 0. */
export function parseRange(text: unknown, firstIndex: number): Range {
  const lines = new Lines(text, "LIBSVM range");
  const interval = (): number[] => lines.numbers(lines.next(), 2);
  let [section] = lines.next();
  const target = section === "y" ? affine(lines, interval(), interval()) : undefined;
  if (target) [section] = lines.next();
  if (section !== "x") lines.fail('"x"', section);
  const bounds = interval();
  const columns = new Map<number, Affine>();
  for (let words = lines.next(); words.length; words = lines.next()) {
    const column = lines.integer(words[0], firstIndex, "an index") - firstIndex;
    columns.set(column, affine(lines, bounds, lines.numbers(words, 3).slice(1)));
  }
  return { columns, target };
}

/** `svm-scale` does not clip, so the two values that scale to ∓1 state any scaling, standard too. */
export function writeRange({ center, factor }: Scaling): string {
  const line = (f: number, c: number): string =>
    f ? `${c + 1} ${center[c] - 1 / f} ${center[c] + 1 / f}\n` : "";
  return `x\n-1 1\n${Array.from(factor, line).join("")}`;
}
