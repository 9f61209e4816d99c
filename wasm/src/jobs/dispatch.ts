import type { Progress } from "../common/types.ts";
import { type CompiledModule, compiledModule } from "../engine/compile.ts";
import { type FitRequest, type FitResult, runFit } from "../engine/fit.ts";
import { HelperLink } from "../engine/helper-link.ts";
import { loadPlatform, type Platform } from "../workers/platform.ts";
import { claimWorker, dismiss, type PoolWorker } from "../workers/pool.ts";
import { runRemoteFit } from "../workers/remote.ts";
import { Helpers } from "./helpers.ts";
import type { Job } from "./job.ts";
import { type Plan, planJob, provesSlow, threadsFor } from "./plan.ts";
import { progressMeter } from "./progress.ts";
import { UnitQueue } from "./queue.ts";

const MOST_CACHE_BYTES = 2 ** 31 - 1;

let jobsOnThisThread = 0;

/** Deals a job's units to the runners of its plan. */
class Dispatcher {
  readonly #queue: UnitQueue;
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
    this.#queue = new UnitQueue(job.units.length);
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
    this.#queue.clear();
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
        const pending = this.#queue.length;
        if (!pending) this.#watch(this.#helpers.recruitFor(unit));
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
    while (this.#queue.length) {
      const unit = this.#queue.take();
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
    const platform = await loadPlatform();
    while (this.#queue.length)
      if (!platform || !(await this.#runOnWorker(platform))) return this.#localRunner();
  }

  /** Says whether there was a worker to be had. */
  #runOnWorker(platform: Platform): Promise<boolean> {
    const wanted = (): boolean => this.#queue.length > 0;
    return new Promise((resolve) => {
      const grant = (worker?: PoolWorker): void =>
        resolve(worker ? this.#send(worker).then(() => true) : false);
      claimWorker({ platform, module: this.module, wanted, grant });
    });
  }

  async #send(worker: PoolWorker): Promise<void> {
    const unit = this.#queue.take();
    const [request, { lends }] = [this.#request(unit), this.plan];
    const connect = (port: MessagePort): void => worker.thread.postMessage({ type: "helper", port }, [port]);
    this.#helpers.enter(unit, request.spec, connect);
    const reply = await runRemoteFit(worker, this, request, lends, this.#reporter(unit)).catch((error) => {
      // Rows that were lent died with the worker.
      if (lends || this.#ended) throw error;
      this.#queue.retry(unit, error);
    });
    if (reply?.X) this.job.data.X = reply.X;
    this.#finish(unit, reply?.result);
  }
}

/** Rejects with `signal.reason` as soon as the signal aborts. */
export async function runJob(job: Job): Promise<void> {
  const module = await compiledModule(job.binary);
  const threads = await threadsFor(job);
  job.settings.signal?.throwIfAborted();
  return new Promise((resolve, reject) => {
    const plan = planJob(job, threads, jobsOnThisThread > 0);
    new Dispatcher(job, module, plan, (failure) => (failure ? reject(failure.error) : resolve())).begin();
  });
}
