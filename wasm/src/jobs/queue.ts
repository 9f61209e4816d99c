import { SvmError } from "../common/errors.ts";

/** The units of a job that have yet to start, by number. One whose worker dies gets a second try. */
export class UnitQueue {
  readonly #pending: number[];
  readonly #retried = new Set<number>();

  constructor(units: number) {
    this.#pending = Array.from({ length: units }, (_, unit) => units - 1 - unit);
  }

  get length(): number {
    return this.#pending.length;
  }

  take(): number {
    return this.#pending.pop() as number;
  }

  /** Puts a unit that failed with `error` first in line, or throws that. */
  retry(unit: number, error: unknown): void {
    const died = error instanceof SvmError && error.code === "worker-failed";
    if (!died || this.#retried.has(unit)) throw error;
    this.#retried.add(unit);
    this.#pending.push(unit);
  }

  clear(): void {
    this.#pending.length = 0;
  }
}
