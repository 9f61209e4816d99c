import { proxy, wrap } from "comlink";
import type { Outcome } from "../common/types.ts";
import type { Jobs } from "../worker/main.ts";
import type { Spawning } from "../worker/spawning.ts";
import type { Update } from "../worker/tune.ts";

/** A worker that takes this long over starting another, which needs a millisecond, has frozen. */
const FROZEN_MS = 3000;
const FROZEN = { message: "it froze" };
const MOST_TRIES = 4;

/** A worker that could not load, or ran out of memory, gives no message. */
const stopped = ({ message }: { message?: string }) =>
  message
    ? `The background worker stopped: ${message}`
    : "The background worker stopped, perhaps for lack of memory. Try again, or try a smaller file.";

function start() {
  const worker = new Worker(new URL("../worker/main.ts", import.meta.url), { type: "module" });
  const failure = new Promise<never>((_, reject) => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    worker.addEventListener("error", reject);
    worker.addEventListener("message", ({ data }: MessageEvent<Partial<Spawning>>) => {
      clearTimeout(timer);
      if (data.spawning) timer = setTimeout(reject, FROZEN_MS, FROZEN);
    });
  });
  // It may fail between jobs, when nobody is waiting.
  failure.catch(() => {});
  return { worker, failure, attempt: wrap<(...request: unknown[]) => unknown>(worker) };
}

/**
 * One worker that does one job at a time. Workers keep nothing but caches, so a job is stopped by ending
 * its worker, which works even in the middle of a parse. The promise of a stopped job never settles.
 * A job whose worker freezes starts again in a new one.
 */
export class Background {
  #idle?: ReturnType<typeof start>;
  #busy?: ReturnType<typeof start>;

  async run<Name extends keyof Jobs>(
    job: Name,
    input: Parameters<Jobs[Name]>[0],
    onUpdate?: (update: Update) => void,
    tries = MOST_TRIES,
  ): Promise<Outcome<Awaited<ReturnType<Jobs[Name]>>>> {
    this.stop();
    const remote = this.#idle ?? start();
    [this.#idle, this.#busy] = [undefined, remote];
    const report = proxy((update: Update) => void (this.#busy === remote && onUpdate?.(update)));
    let fault: { message?: string } | undefined;
    const outcome = await Promise.race([remote.attempt(job, input, report), remote.failure]).catch(
      (error) => {
        fault = error;
        return { problem: { message: stopped(error) } };
      },
    );
    if (this.#busy !== remote) return new Promise<never>(() => {});
    if (fault === FROZEN && tries > 1) return this.run(job, input, onUpdate, tries - 1);
    if (fault) this.stop();
    else [this.#idle, this.#busy] = [remote, undefined];
    return outcome as Outcome<Awaited<ReturnType<Jobs[Name]>>>;
  }

  stop(): void {
    this.#busy?.worker.terminate();
    this.#busy = undefined;
  }
}
