/** Sent to the page before and after the library starts a worker of its own from this one. */
export interface Spawning {
  readonly spawning: boolean;
}

/** Under a debugger, Firefox now and then never returns from that `new Worker`, and only the page can notice. */
export function announceSpawning(): void {
  globalThis.Worker &&= class extends Worker {
    constructor(url: string | URL, options?: WorkerOptions) {
      postMessage({ spawning: true } satisfies Spawning);
      try {
        super(url, options);
      } finally {
        postMessage({ spawning: false } satisfies Spawning);
      }
    }
  };
}
