import type { WideMargin } from "../src/element/wide-margin.ts";
import { goals, type Moment, type Rest } from "./goals.ts";

function restOf({ figure, renderRoot }: WideMargin): Rest | undefined {
  const { settings, points, fit, failure, highlight, busy, gesturing } = figure;
  if (busy || gesturing || (fit ?? failure)?.points !== points) return undefined;
  const onMatrix = highlight !== undefined && !!renderRoot.querySelector(".gram:hover");
  return { settings, points, fit: fit?.task === "two-class" ? fit : undefined, failure, highlight, onMatrix };
}

const TOO_SOON = "That is the last part. It counts once the others are done.";

/** Follows a reader through the parts of one step's task. It is a controller of the step's figure. */
export class Task {
  #seen?: { readonly first: Rest; readonly before: Rest; readonly last: Rest };
  /** Where each part was done, by its place in the task. */
  #done = new Map<number, Rest>();
  /** Some parts take a while to judge, and rests must be judged in order. */
  #judging = Promise.resolve();

  /** `reason` says why the latest try did not count, or is empty. */
  constructor(
    readonly id: string,
    readonly element: WideMargin,
    readonly onProgress: (done: number, parts: number, reason: string) => void,
  ) {
    element.addController(this);
  }

  restart(): void {
    this.#seen = undefined;
    this.#done = new Map();
  }

  hostUpdated(): void {
    const now = restOf(this.element);
    if (!now) return;
    const { first, before, last } = this.#seen ?? { first: now, before: now, last: now };
    this.#seen = { first, before: now.fit ? now : before, last: now };
    if ((Object.keys(now) as (keyof Rest)[]).every((key) => now[key] === last[key])) return;
    const editedFrom = now.points === last.points ? undefined : this.element.figure.editedFrom;
    const [done, acted] = [this.#done, now.settings !== last.settings];
    this.#judging = this.#judging
      .then(() => this.#judge({ ...now, before, first, editedFrom }, done, acted))
      .catch(reportError);
  }

  /** Unless the reader has `acted`, they have only pointed at something, and the last reason stays. */
  async #judge(moment: Omit<Moment, "earlier">, done: Map<number, Rest>, acted: boolean): Promise<void> {
    const [parts, count] = [goals[this.id], done.size];
    let reason = "";
    for (const [place, part] of parts.entries()) {
      if (done.has(place)) continue;
      const judgement = await part({ ...moment, earlier: [...done.values()] });
      if (typeof judgement === "string") reason ||= judgement;
      else if (judgement && place === parts.length - 1 && done.size < place) reason ||= TOO_SOON;
      else if (judgement) done.set(place, moment);
    }
    if (done === this.#done && count < parts.length && (acted || done.size > count))
      this.onProgress(done.size, parts.length, reason);
  }
}
