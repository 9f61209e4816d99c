/** Long work that pauses every few milliseconds, and says what share of it is done. */
export type Steps<Result> = Generator<number, Result>;

export function atOnce<Result>(steps: Steps<Result>): Result {
  for (;;) {
    const { done, value } = steps.next();
    if (done) return value;
  }
}
