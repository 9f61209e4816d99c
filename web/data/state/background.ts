import { proxy, wrap } from "comlink";
import type { Outcome } from "../common/types.ts";
import type { Jobs } from "../worker/main.ts";
import type { Update } from "../worker/tune.ts";

/** A worker that could not load, or ran out of memory, gives no message. */
const stopped = ({ message }: { message?: string }) =>
  message
    ? `The background worker stopped: ${message}`
    : "The background worker stopped, perhaps for lack of memory. Try again, or try a smaller file.";

function start() {
  const worker = new Worker(new URL("../worker/main.ts", import.meta.url), { type: "module" });
  const failure = new Promise<never>((_, reject) => worker.addEventListener("error", reject));
  // It may fail between jobs, when nobody is waiting.
  failure.catch(() => {});
  return { worker, failure, attempt: wrap<(...request: unknown[]) => unknown>(worker) };
}

/**
 * One worker that does one job at a time. Workers keep nothing but caches, so a job is stopped by ending
 * its worker, which works even in the middle of a parse. The promise of a stopped job never settles.
 */
export class Background {
  #idle?: ReturnType<typeof start>;
  #busy?: ReturnType<typeof start>;

  async run<Name extends keyof Jobs>(
    job: Name,
    input: Parameters<Jobs[Name]>[0],
    onUpdate?: (update: Update) => void,
  ) {
    this.stop();
    const remote = this.#idle ?? start();
    [this.#idle, this.#busy] = [undefined, remote];
    const report = proxy((update: Update) => void (this.#busy === remote && onUpdate?.(update)));
    let sound = true;
    const outcome = await Promise.race([remote.attempt(job, input, report), remote.failure]).catch(
      (fault) => {
        sound = false;
        return { problem: { message: stopped(fault) } };
      },
    );
    if (this.#busy !== remote) return new Promise<never>(() => {});
    if (sound) [this.#idle, this.#busy] = [remote, undefined];
    else this.stop();
    return outcome as Outcome<Awaited<ReturnType<Jobs[Name]>>>;
  }

  stop(): void {
    this.#busy?.worker.terminate();
    this.#busy = undefined;
  }
}
