import type { Gradebook } from "../src/site/gradebook.ts";

/** Where the ticks are kept, as the `id`s of the steps that are done. */
export interface Progress {
  /** Nothing, if they cannot be kept. */
  read(): readonly string[] | undefined;
  /** `steps` is how many there are in all. */
  write(done: readonly string[], steps: number): void;
}

const KEY = "widemargin:lesson:1";

/** In a sandboxed frame storage throws, and the ticks then last as long as the page. */
export const storedProgress: Progress = {
  read() {
    try {
      return localStorage.getItem(KEY)?.split(" ") ?? [];
    } catch {
      return undefined;
    }
  },
  write(done) {
    try {
      localStorage.setItem(KEY, done.join(" "));
    } catch {}
  },
};

/** In a SCORM package, the course keeps the ticks, and the score is the share of the steps that are done. */
export const gradedProgress = (gradebook: Gradebook): Progress => ({
  read: () => gradebook.kept.done?.split(" ") ?? [],
  write(done, steps) {
    gradebook.keep({ done: done.join(" ") });
    gradebook.report(done.length / steps);
  },
});
