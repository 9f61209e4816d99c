import type { Gradebook } from "../src/site/gradebook.ts";
import { attempt } from "../src/site/sandbox.ts";

/** Where the ticks are kept, as the `id`s of the steps that are done. */
export interface Progress {
  /** Nothing, if they cannot be kept. */
  read(): readonly string[] | undefined;
  /** `steps` is how many there are in all. */
  write(done: readonly string[], steps: number): void;
}

const KEY = "widemargin:lesson:1";

/** Without storage, the ticks last as long as the page. */
export const storedProgress: Progress = {
  read: () => attempt(() => localStorage.getItem(KEY)?.split(" ") ?? []),
  write: (done) => attempt(() => localStorage.setItem(KEY, done.join(" "))),
};

/** In a SCORM package, the course keeps the ticks, and the score is the share of the steps that are done. */
export const gradedProgress = (gradebook: Gradebook): Progress => ({
  read: () => gradebook.kept.done?.split(" ") ?? [],
  write(done, steps) {
    gradebook.keep({ done: done.join(" ") });
    gradebook.report(done.length / steps);
  },
});
