import type { EstimatorName } from "../common/kinds.ts";
import { type Binary, compiledModule } from "./compile.ts";
import { GROWN_BYTES, heapBytes, type Instance, idle, instantiate, nativeFailure } from "./instance.ts";
import type { NativeModule, Predictor, PredictorSpec } from "./native.ts";

/** The models last used stay packed for prediction, within these bounds. The very last stays whatever its size. */
const CACHE_BYTES = 64 * 2 ** 20;
const CACHE_ENTRIES = 512;

/** The calling thread's instance of one module, and the models that are packed in it. */
class Predictors {
  /** In order of last use. */
  readonly #cache = new Map<object, { predictor: Predictor; bytes: number }>();
  #cachedBytes = 0;
  #current?: Instance;
  #preparing?: Promise<void>;

  constructor(readonly binary: Binary) {}

  /** Prediction is synchronous and making an instance is not, so the next one is made ahead of need. Fits borrow it. */
  prepare(): Promise<void> | undefined {
    if (this.#current && idle.has(this.binary.name)) return undefined;
    this.#preparing ??= this.#fill().finally(() => {
      this.#preparing = undefined;
    });
    return this.#preparing;
  }

  /** Runs a synchronous call into C++, which must not run any of the caller's code. */
  withNative<Result>(use: (native: NativeModule) => Result): Result {
    try {
      if (!this.#current)
        throw new RangeError("out of memory until a new instance is ready; try again after an await");
      return use(this.#current.native);
    } catch (cause) {
      this.#replaceInstance();
      throw nativeFailure(cause);
    }
  }

  /** Uses the predictor cached under `key`. `describe` is called only if there is none. */
  withPredictor<Result>(
    key: object,
    describe: () => PredictorSpec,
    use: (predictor: Predictor) => Result,
  ): Result {
    let entry = this.#cache.get(key);
    if (!entry) {
      const spec = describe();
      const { values, columns } = spec.supportVectors;
      const bytes = spec.machines.reduce(
        (sum, { coef, weights }) => sum + 12 * (weights ?? coef).length + 64,
        12 * (values.length + columns),
      );
      this.#makeRoom(bytes);
      entry = { predictor: this.withNative((native) => new native.Predictor(spec)), bytes };
      this.#cachedBytes += bytes;
    }
    this.#cache.delete(key);
    this.#cache.set(key, entry);
    const { predictor } = entry;
    return this.withNative(() => use(predictor));
  }

  async #fill(): Promise<void> {
    const module = await compiledModule(this.binary);
    this.#current ??= await instantiate(module);
    if (!idle.has(module.name)) idle.set(module.name, await instantiate(module));
  }

  #replaceInstance(): void {
    [this.#current, this.#cachedBytes] = [idle.get(this.binary.name), 0];
    idle.delete(this.binary.name);
    this.#cache.clear();
    // If this fails, the next use tries again.
    this.prepare()?.catch(() => {});
  }

  #makeRoom(bytes: number): void {
    for (const [key, entry] of this.#cache) {
      if (this.#cachedBytes + bytes <= CACHE_BYTES && this.#cache.size < CACHE_ENTRIES) break;
      this.withNative(() => entry.predictor.delete());
      this.#cachedBytes -= entry.bytes;
      this.#cache.delete(key);
    }
    const outgrown = this.#current && heapBytes(this.#current) > 4 * Math.max(GROWN_BYTES, bytes);
    if (outgrown && idle.has(this.binary.name)) this.#replaceInstance();
  }
}

const byKind = new Map<EstimatorName, Predictors>();

/** Must have been awaited before a model of this kind is handed out. Such models then predict in `binary`. */
export function preparePrediction(kind: EstimatorName, binary: Binary): Promise<void> | undefined {
  const predictors = [...byKind.values()].find((known) => known.binary === binary) ?? new Predictors(binary);
  byKind.set(kind, predictors);
  return predictors.prepare();
}

export const predictorsOf = (kind: EstimatorName): Predictors => byKind.get(kind) as Predictors;
