import type { Steps } from "../common/steps.ts";
import { nextTurn } from "../engine/slices.ts";

/** The event loop turns at each pause. `onStep` may throw, to end the work. */
export async function inTurns<Result>(
  steps: Steps<Result>,
  onStep?: (share: number) => void,
): Promise<Result> {
  for (;;) {
    await nextTurn();
    const { done, value } = steps.next();
    if (done) return value;
    onStep?.(value);
  }
}
