/** X goes to a `Trainer`, and its machines come back, in batches, between which the event loop turns. */
import type {
  Expansion,
  Floats,
  MachineBatch,
  Matrix,
  NativeModule,
  Trainer,
  TrainingSpec,
} from "./native.ts";
import { nextTurn } from "./slices.ts";

/** A few milliseconds of copying into fresh memory. */
export const BATCH_ENTRIES = 2 ** 18;

/** In the order of C++'s `Status`. */
const STATUSES = ["optimal", "approximate", "iteration-limit", "time-limit"] as const;
/** How many numbers `write_batch` records for each machine. */
const RECORD_LENGTH = 14;

/** One solved problem. `support` holds rows of `X`, ascending. */
export interface FittedMachine extends Expansion {
  /** In place of `weights`: the w that a `Predictor` would sum from the support vectors, to the bit. */
  readonly summed?: Floats;
  /** Whether prediction needs double precision to stay within `tol`. */
  readonly needsDouble: boolean;
  /** ‖w‖² in the kernel's feature space. Absent if the fit's own sums could not resolve it. */
  readonly normSquared?: number;
  /** As given, except that `NuSVC` finds its equivalent C and `NuSVR` its epsilon. */
  readonly C: number;
  readonly epsilon: number;
  readonly status: (typeof STATUSES)[number];
  readonly iterations: number;
  readonly violation: number;
  readonly dualObjective: number;
  readonly primalObjective: number;
}

export async function newTrainer(native: NativeModule, spec: TrainingSpec): Promise<Trainer> {
  const { values, indices, ...shape } = spec.X;
  const partAt = (from: number): Matrix => ({
    rows: shape.rows,
    columns: shape.columns,
    values: values.subarray(from, from + BATCH_ENTRIES),
    indices: indices?.subarray(from, from + BATCH_ENTRIES),
  });
  const trainer = new native.Trainer({ ...spec, X: { ...shape, ...partAt(0) } });
  for (let from = BATCH_ENTRIES; from < values.length; from += BATCH_ENTRIES) {
    await nextTurn();
    trainer.append(partAt(from), values.length);
  }
  return trainer;
}

/** The machines of each outcome. A thousand classes have half a million, which as objects would take seconds to post. */
export async function collectMachines(
  trainer: Trainer,
  counts: readonly number[],
): Promise<MachineBatch[][]> {
  const batches = counts.map((): MachineBatch[] => []);
  for (const [outcome, count] of counts.entries())
    for (let first = 0; first < count; ) {
      if (first) await nextTurn();
      const batch = trainer.machines(outcome, first);
      batches[outcome].push(batch);
      first += batch.records.length / RECORD_LENGTH;
    }
  return batches;
}

/** The arrays of each machine are views of the batch's. */
export function unpack({ records, support, coef, weights }: MachineBatch): FittedMachine[] {
  const machines: FittedMachine[] = [];
  for (let at = 0, term = 0, weight = 0; at < records.length; ) {
    const [termsEnd, weightsEnd] = [term + records[at++], weight + records[at++]];
    const w = weightsEnd > weight ? weights.subarray(weight, weightsEnd) : undefined;
    const isSummed = records[at++] === 1;
    const [intercept, normSquared, normIsResolved] = [records[at++], records[at++], records[at++]];
    machines.push({
      support: support.subarray(term, termsEnd),
      coef: coef.subarray(term, termsEnd),
      weights: isSummed ? undefined : w,
      summed: isSummed ? w : undefined,
      intercept,
      normSquared: normIsResolved ? normSquared : undefined,
      C: records[at++],
      epsilon: records[at++],
      needsDouble: records[at++] === 1,
      status: STATUSES[records[at++]],
      iterations: records[at++],
      violation: records[at++],
      dualObjective: records[at++],
      primalObjective: records[at++],
    });
    [term, weight] = [termsEnd, weightsEnd];
  }
  return machines;
}
