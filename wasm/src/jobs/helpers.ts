/** Threads with no unit left to take help a long one with its passes. It gives the same bits with or without them. */
import type { CompiledModule } from "../engine/compile.ts";
import type { TrainingSpec } from "../engine/native.ts";
import { claimWorker, dismiss } from "../workers/pool.ts";
import { runRemoteFit } from "../workers/remote.ts";
import { canUseHelpers } from "./plan.ts";

/** A unit that has run for this long is likely to outlast the start of a helper. */
const HELP_AFTER_MS = 100;

interface RunningUnit {
  readonly spec: TrainingSpec;
  readonly start: number;
  /** Hands the fit a port to a helper. */
  connect(port: MessagePort): void;
  /** How many have been asked for. */
  helpers: number;
}

/** The running units of one job, and their helpers. */
export class Helpers {
  readonly #running = new Map<number, RunningUnit>();

  constructor(
    private readonly module: CompiledModule,
    /** How many threads the job may have, helpers included. */
    private readonly threads: number,
  ) {}

  /** From now until `leave`, the unit may get helpers. */
  enter(unit: number, spec: TrainingSpec, connect: RunningUnit["connect"]): void {
    this.#running.set(unit, { spec, start: performance.now(), connect, helpers: 0 });
  }

  leave(unit: number): void {
    const fit = this.#running.get(unit);
    this.#running.delete(unit);
    if (fit?.helpers) dismiss(fit);
  }

  dismissAll(): void {
    for (const unit of this.#running.keys()) this.leave(unit);
  }

  /** Asks for one more helper if the unit is due one. Any other job may take it away again. */
  recruitFor(unit: number): void {
    const fit = this.#running.get(unit);
    if (!fit || !this.#isDueHelper(fit)) return;
    fit.helpers++;
    const { module } = this;
    const wanted = (): boolean => this.#running.get(unit) === fit;
    const helping = claimWorker({ module, preemptible: true, wanted }, async (worker) => {
      if (!worker) return;
      const { port1, port2 } = new MessageChannel();
      const spec = { ...fit.spec, pairs: new Int32Array(), warmStart: undefined, cacheBytes: 0 };
      fit.connect(port2);
      await runRemoteFit(worker, fit, { module, spec, timeLimitMs: Infinity, helps: port1 }, false);
    });
    // The fit does without a helper that fails.
    helping.catch(() => {});
  }

  #isDueHelper({ spec, start, helpers }: RunningUnit): boolean {
    if (performance.now() - start < HELP_AFTER_MS || !canUseHelpers(spec, spec.X)) return false;
    const free = [...this.#running.values()].reduce((left, fit) => left - 1 - fit.helpers, this.threads);
    return free > 0 && 1 + helpers < this.threads / this.#running.size;
  }
}
