import type { Progress } from "../common/types.ts";

type Listener = (progress: Progress) => void;

/** Joins the reports of parts, which count by their `weights`, into reports on the whole. */
export function progressMeter(
  weights: readonly number[],
  onProgress: Listener | undefined,
): (part: number, progress: Progress) => void {
  if (!onProgress) return () => {};
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  const parts = weights.map(() => ({ fraction: 0, iterations: 0 }));
  let [done, steps, unfinished] = [0, 0, parts.length];
  return (part, { fraction, iterations, violation }) => {
    const before = parts[part];
    const now = {
      fraction: Math.max(before.fraction, fraction),
      iterations: Math.max(before.iterations, iterations),
    };
    done += (now.fraction - before.fraction) * weights[part];
    steps += now.iterations - before.iterations;
    if (now.fraction === 1 && before.fraction < 1) unfinished--;
    parts[part] = now;
    onProgress({ fraction: unfinished ? Math.min(1, done / total) : 1, iterations: steps, violation });
  };
}
