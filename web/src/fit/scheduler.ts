/** It resolves with its outcome, good or bad, and never rejects. */
export type Job<T> = (signal: AbortSignal) => Promise<T>;

/** How long a job that has been overtaken may run on. It doubles each time that proves too short. */
const PATIENCE_MS = 200;

/**
 * Runs one job at a time, and always ends on the newest. In a stream of jobs, such as a drag, one that has
 * been overtaken still reports: were each to cancel the last, nothing would be shown until the stream ended.
 */
export class Scheduler<T> {
  #running?: { readonly controller: AbortController; readonly since: number };
  #waiting?: Job<T>;
  #patience = PATIENCE_MS;
  #timer?: ReturnType<typeof setTimeout>;

  constructor(readonly report: (outcome: T) => void) {}

  get busy(): boolean {
    return this.#running !== undefined || this.#waiting !== undefined;
  }

  /** Whether the running job has been overtaken. */
  get behind(): boolean {
    return this.#running !== undefined && this.#waiting !== undefined;
  }

  submit(job: Job<T>, streaming: boolean): void {
    if (!streaming) this.cancel();
    this.#waiting = job;
    // A microtask later, so that changes made together become one job.
    if (!this.#running) queueMicrotask(() => this.#start());
    else this.#timer ??= setTimeout(() => this.#giveUp(), this.#running.since + this.#patience - Date.now());
  }

  cancel(): void {
    this.#running?.controller.abort();
    this.#release();
    this.#waiting = undefined;
    this.#patience = PATIENCE_MS;
  }

  #giveUp(): void {
    this.#running?.controller.abort();
    this.#release();
    this.#patience *= 2;
    void this.#start();
  }

  #release(): void {
    clearTimeout(this.#timer);
    this.#timer = this.#running = undefined;
  }

  async #start(): Promise<void> {
    const job = this.#waiting;
    if (!job || this.#running) return;
    const controller = new AbortController();
    this.#waiting = undefined;
    this.#running = { controller, since: Date.now() };
    const outcome = await job(controller.signal);
    if (controller.signal.aborted) return;
    this.#release();
    this.report(outcome);
    void this.#start();
  }
}
