/** Exact effects, from the module of `wasm/explain_module.cpp`. */
import { compile } from "../../generated/explain.ts";
import { nativeFailure } from "../engine/instance.ts";
import type { Matrix } from "../engine/native.ts";
import { hyperplane } from "../prediction/evaluate.ts";
import { type Game, inSlices, type Method } from "./game.ts";

/** As in `core/include/widemargin/explanation.h`, with an address for each array and struct. */
interface Native {
  readonly memory: WebAssembly.Memory;
  addLinearEffects(rows: number, w: number, playerOf: number, scale: number, effects: number): void;
  rbfScratchSize(backgroundRows: number, players: number): number;
  addRbfEffects(game: number, supportVector: number, coef: number, gamma: number): void;
}

const PAGE_BYTES = 2 ** 16;
/** With this many at a time, the exponentials cost little beside the integrals. */
const BACKGROUND_ROWS = 32;

/** An instance, whose memory is a stack of arrays. It lasts for one call of `explain`. */
class Workspace {
  #top = PAGE_BYTES;

  constructor(readonly native: Native) {}

  put(values: ArrayLike<number>, Type: typeof Float64Array | typeof Int32Array = Float64Array): number {
    const [{ memory }, address] = [this.native, this.#top];
    this.#top += 8 * Math.ceil((values.length * Type.BYTES_PER_ELEMENT) / 8);
    try {
      if (this.#top > memory.buffer.byteLength)
        memory.grow(Math.ceil((this.#top - memory.buffer.byteLength) / PAGE_BYTES));
    } catch (cause) {
      throw nativeFailure(new RangeError("out of memory", { cause }));
    }
    new Type(memory.buffer, address).set(values);
    return address;
  }

  putRows({ rows, columns, values, indptr, indices }: Matrix): number {
    const starts = indptr ?? new Int32Array(rows + 1).map((_, row) => row * columns);
    return this.put(
      [this.put(values), this.put(starts, Int32Array), indices ? this.put(indices, Int32Array) : 0, rows],
      Int32Array,
    );
  }

  /** What `add` makes of some sums. Whatever it puts in memory is let go. */
  async adding(sums: Float64Array, add: (address: number) => unknown): Promise<Float64Array> {
    const address = this.put(sums);
    await add(address);
    this.#top = address;
    return new Float64Array(this.native.memory.buffer, address, sums.length).slice();
  }
}

async function linear(space: Workspace, { data, background, players, pause }: Game): Promise<Method> {
  const [w, playerOf] = [hyperplane(data, 0).coef, players.ofColumn];
  const addresses = [space.put(w), space.put(playerOf, Int32Array)] as const;
  const add = (sums: Float64Array, rows: Matrix, scale: number) =>
    space.adding(sums, (effects) =>
      space.native.addLinearEffects(space.putRows(rows), ...addresses, scale, effects),
    );
  let start: Float64Array = new Float64Array(players.names.length);
  for (const rows of inSlices(background, BACKGROUND_ROWS)) {
    await pause();
    start = await add(start, rows, -1 / background.rows);
  }
  return async (X) => {
    const effects = [];
    for (const row of inSlices(X, 1)) effects.push(await add(start, row, 1));
    return effects;
  };
}

function rbf(space: Workspace, { data, background, players, pause }: Game): Method {
  const [{ support, coef }] = data.machines;
  const vectors = space.putRows(data.supportVectors);
  const factor = space.put(data.scaling?.factor ?? new Float64Array(data.columns).fill(1));
  return async (X) => {
    const effects = Array.from({ length: X.rows }, () => new Float64Array(players.names.length));
    for (const Z of inSlices(background, BACKGROUND_ROWS)) {
      // The players that are zero in all of these sparse rows have no effect, and play as one, the last.
      const stored = X.indices && Z.indices ? [...X.indices, ...Z.indices] : players.ofColumn.keys();
      const active = [...new Set(Array.from(stored, (column) => players.ofColumn[column]))];
      const count = 2 * Math.ceil(Math.min(active.length + 1, players.names.length) / 2);
      const places = new Int32Array(players.names.length).fill(count - 1);
      for (const [place, player] of active.entries()) places[player] = place;
      const sums = await space.adding(new Float64Array(X.rows * count), async (address) => {
        const playerOf = space.put(
          players.ofColumn.map((player) => places[player]),
          Int32Array,
        );
        const scratch = space.put(new Float64Array(space.native.rbfScratchSize(Z.rows, count)));
        const game = space.put(
          [space.putRows(X), space.putRows(Z), vectors, factor, playerOf, count, scratch, address],
          Int32Array,
        );
        for (let s = 0; s < support.length; s++) {
          const turn = pause();
          if (turn) await turn;
          space.native.addRbfEffects(game, support[s], coef[s] / background.rows, data.params.gamma);
        }
      });
      for (const [row, own] of effects.entries())
        for (const [place, player] of active.entries()) own[player] += sums[row * count + place];
    }
    return effects;
  };
}

let compiled: WebAssembly.Module | undefined;

export async function exactMethod(game: Game): Promise<Method> {
  compiled ??= await compile();
  const { exports } = await WebAssembly.instantiate(compiled);
  return (game.data.params.kernel === "linear" ? linear : rbf)(
    new Workspace(exports as unknown as Native),
    game,
  );
}
