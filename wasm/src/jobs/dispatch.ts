import type { SvmError } from "../common/errors.ts";
import type { Progress } from "../common/types.ts";
import { type CompiledModule, compiledModule } from "../engine/compile.ts";
import { type FitRequest, type FitResult, runFit } from "../engine/fit.ts";
import { HelperLink } from "../engine/helper-link.ts";
import { claimWorker, dismiss, type PoolWorker } from "../workers/pool.ts";
import { runRemoteFit } from "../workers/remote.ts";
import { Helpers } from "./helpers.ts";
import type { Job } from "./job.ts";
import { type Plan, planJob, provesSlow } from "./plan.ts";
import { progressMeter } from "./progress.ts";

const MOST_CACHE_BYTES = 2 ** 31 - 1;

let jobsOnThisThread = 0;

/** Deals a job's units to the runners of its plan. */
class Dispatcher {
  /** The units that have yet to start, with the next one last. */
  readonly #pending: number[];
  readonly #retried = new Set<number>();
  readonly #helpers: Helpers;
  readonly #report: (unit: number, progress: Progress) => void;
  readonly #start = performance.now();
  #remaining: number;
  #deadline?: number;
  #spareRunners: number;
  #usesThisThread = false;
  #ended = false;

  constructor(
    private readonly job: Job,
    private readonly module: CompiledModule,
    private readonly plan: Plan,
    private readonly settle: (failure?: { error: unknown }) => void,
  ) {
    this.#pending = [...job.units.keys()].reverse();
    this.#helpers = new Helpers(module, plan.threads);
    this.#remaining = job.units.length;
    this.#spareRunners = plan.runners - 1;
    this.#report = progressMeter(
      job.units.map((unit) => unit.cost),
      job.settings.onProgress,
    );
  }

  begin(): void {
    this.job.settings.signal?.addEventListener("abort", this.#abort);
    this.#watch(this.plan.startsHere ? this.#localRunner() : this.#workerRunner());
    if (this.plan.spreads) this.#spread();
  }

  readonly #abort = (): void => this.#end({ error: this.job.settings.signal?.reason });

  #end(failure?: { error: unknown }): void {
    if (this.#ended) return;
    this.#ended = true;
    this.#pending.length = 0;
    this.job.settings.signal?.removeEventListener("abort", this.#abort);
    if (this.#usesThisThread) jobsOnThisThread--;
    this.#helpers.dismissAll();
    dismiss(this);
    this.settle(failure);
  }

  #watch(runner: Promise<void>): void {
    runner.catch((error) => this.#end({ error }));
  }

  #spread(): void {
    for (; this.#spareRunners > 0; this.#spareRunners--) this.#watch(this.#workerRunner());
  }

  #request(unit: number): FitRequest {
    const { data, units, settings, limitEachUnit } = this.job;
    const cacheBytes = Math.floor(
      Math.min(MOST_CACHE_BYTES, (settings.cacheSizeMb * 2 ** 20) / this.plan.runners),
    );
    this.#deadline ??= performance.now() + settings.timeLimitMs;
    const timeLimitMs = limitEachUnit ? settings.timeLimitMs : this.#deadline - performance.now();
    return { module: this.module, spec: { ...units[unit].spec, X: data.X, cacheBytes }, timeLimitMs };
  }

  #reporter(unit: number): (progress: Progress) => void {
    return (progress) => {
      try {
        if (!this.#ended) this.#report(unit, progress);
        const pending = this.#pending.length;
        if (!pending) this.#helpers.recruitFor(unit);
        else if (provesSlow(performance.now() - this.#start, this.job.units.length - pending, pending))
          this.#spread();
      } catch (error) {
        this.#end({ error });
      }
    };
  }

  #finish(unit: number, result: FitResult | undefined): void {
    this.#helpers.leave(unit);
    if (!result || this.#ended) return;
    this.job.onResult(unit, result);
    if (!--this.#remaining) this.#end();
  }

  async #localRunner(): Promise<void> {
    if (this.#usesThisThread || this.#ended) return;
    this.#usesThisThread = true;
    jobsOnThisThread++;
    while (this.#pending.length) {
      const unit = this.#pending.pop() as number;
      const [request, link] = [this.#request(unit), new HelperLink()];
      this.#helpers.enter(unit, request.spec, (port) => link.add(port));
      const watcher = { stopped: () => this.#ended, progress: this.#reporter(unit), link };
      this.#finish(unit, await runFit(request, watcher));
    }
    if (this.#ended) return;
    this.#usesThisThread = false;
    jobsOnThisThread--;
  }

  /** A worker is claimed for one unit at a time, so that other jobs get their turn. */
  async #workerRunner(): Promise<void> {
    const claim = { module: this.module, wanted: () => this.#pending.length > 0 };
    while (claim.wanted())
      if (!(await claimWorker(claim, (worker) => this.#runOn(worker)))) return this.#localRunner();
  }

  /** Says whether there was a worker to be had. */
  async #runOn(worker: PoolWorker | undefined): Promise<boolean> {
    if (!worker) return false;
    const unit = this.#pending.pop() as number;
    const [request, { lends }] = [this.#request(unit), this.plan];
    const connect = (port: MessagePort): void => worker.thread.postMessage({ type: "helper", port }, [port]);
    this.#helpers.enter(unit, request.spec, connect);
    const reply = await runRemoteFit(worker, this, request, lends, this.#reporter(unit)).catch((error) => {
      // A unit whose worker dies gets a second try, unless the rows were lent and died with it.
      const died = (error as SvmError).code === "worker-failed";
      if (!died || lends || this.#ended || this.#retried.has(unit)) throw error;
      this.#retried.add(unit);
      this.#pending.push(unit);
    });
    if (reply?.X) this.job.data.X = reply.X;
    this.#finish(unit, reply?.result);
    return true;
  }
}

/** Rejects with `signal.reason` as soon as the signal aborts. */
export async function runJob(job: Job): Promise<void> {
  const module = await compiledModule(job.binary);
  job.settings.signal?.throwIfAborted();
  return new Promise((resolve, reject) => {
    const plan = planJob(job, jobsOnThisThread > 0);
    new Dispatcher(job, module, plan, (failure) => (failure ? reject(failure.error) : resolve())).begin();
  });
}
