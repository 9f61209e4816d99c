/**
 * Effects under any kernel, by walking from a background row to the row, one player at a time in a random order.
 * Each step's change in f goes to its player. Every order is also walked backwards, which is exact for a quadratic f.
 */
import { denseRow, rowsWhere } from "../input/rows.ts";
import { evaluate } from "../prediction/evaluate.ts";
import { shuffled } from "../training/folds.ts";
import { blend, type Game, type Method } from "./game.ts";

const STEPS_PER_TURN = 32;

export function sampledMethod(
  { data, background, players, pause }: Game,
  samples: number,
  seed: number,
): Method {
  // Each background row has as many walks, so that the effects sum to f − base exactly.
  const orders = Math.ceil(samples / 2 / background.rows);
  const stepOf = new Int32Array(players.names.length);
  return async (X) => {
    const effects = Array.from({ length: X.rows }, () => new Float64Array(stepOf.length));

    async function walk(row: number, z: number, order: Int32Array): Promise<void> {
      for (const [step, player] of order.entries()) stepOf[player] = step;
      const after = (steps: number) =>
        [
          [X, row, (column: number) => stepOf[players.ofColumn[column]] < steps],
          [background, z, (column: number) => stepOf[players.ofColumn[column]] >= steps],
        ] as const;
      for (let from = 0; from < order.length; from += STEPS_PER_TURN) {
        await pause();
        const length = Math.min(STEPS_PER_TURN, order.length - from) + 1;
        const f = evaluate(data, blend(Array.from({ length }, (_, k) => after(from + k))), "decisionValues");
        for (let k = 1; k < length; k++)
          effects[row][order[from + k - 1]] += (f[k] - f[k - 1]) / (2 * orders * background.rows);
      }
    }

    for (let row = 0; row < X.rows; row++)
      for (let z = 0; z < background.rows; z++) {
        await pause();
        const [own, other] = [denseRow(X, row), denseRow(background, z)];
        const differing = [
          ...new Set(rowsWhere(X.columns, (c) => own[c] !== other[c]).map((c) => players.ofColumn[c])),
        ];
        for (let drawn = 0; drawn < orders; drawn++) {
          // The orders owe nothing to the row's place in X. A seed's upper half counts too.
          const order = shuffled(differing.length, seed + 2 ** 32 * (z * orders + drawn)).map(
            (at) => differing[at],
          );
          await walk(row, z, order);
          await walk(row, z, order.reverse());
        }
      }
    return effects;
  };
}
