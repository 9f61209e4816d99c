import { identityOf, type Point } from "../geometry/points.ts";
import type { Settings } from "../settings/table.ts";
import type { State } from "./state.ts";

/** Keeps typed multipliers with their points, through deleting, undoing and changing the sample. */
export class TypedWork {
  readonly #typed = new WeakMap<Point, string>();
  /** The work on each problem that a student number drew, so that a slip in retyping the number loses nothing. */
  readonly #personal = new Map<string, Partial<Settings>>();

  /** What must change in `after`. Work that came with the new points is left as it is. */
  follow(before: State, after: State): Partial<Settings> {
    if (before.points === after.points) return {};
    const { multipliers, answers, studentId } = before.settings;
    if (studentId !== after.settings.studentId) {
      this.#personal.set(JSON.stringify(before.points), { multipliers, answers });
      const earlier = this.#personal.get(JSON.stringify(after.points));
      const cameWithWork = multipliers !== after.settings.multipliers || answers !== after.settings.answers;
      if (earlier && !cameWithWork) return earlier;
    }
    const stale = answers && answers === after.settings.answers ? { answers: undefined } : {};
    if (!multipliers || multipliers !== after.settings.multipliers) return stale;

    for (const [index, point] of before.points.entries())
      this.#typed.set(identityOf(point), multipliers[index] ?? "0");
    const kept = after.points.map((point) => this.#typed.get(identityOf(point)) ?? "0");
    return { ...stale, multipliers: kept.slice(0, kept.findLastIndex((entry) => entry !== "0") + 1) };
  }
}
