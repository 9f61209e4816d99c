/** Carries a fit's long passes to its helpers, and their pieces back. `core/src/kernel/shared_pass.h` gives the method. */
import type { Trainer } from "./native.ts";
import { endSlice, nextTurn } from "./slices.ts";

/** Without a `pass`, it withdraws the last offer. Of every `helpers` pieces, this helper has the one at `place`. */
interface Offer {
  readonly number: number;
  readonly pass?: Float64Array;
  readonly place: number;
  readonly helpers: number;
}

interface Piece {
  readonly number: number;
  readonly piece: number;
  readonly results: Float64Array;
}

/** An idle helper looks up this often, to report that it lives and to see whether it is still wanted. */
const IDLE_MS = 50;

/** The fit's side. Each port leads to a helper. */
export class HelperLink {
  readonly #ports: MessagePort[] = [];
  readonly #ready = new Set<MessagePort>();
  readonly #pieces: Piece[] = [];
  #offered = 0;
  #closed = false;

  add(port: MessagePort): void {
    if (this.#closed) return void port.close();
    this.#ports.push(port);
    port.onmessage = ({ data }: MessageEvent<Piece | "ready" | "gone">) => {
      if (data === "ready") this.#ready.add(port);
      else if (data === "gone") this.#ready.delete(port);
      else this.#pieces.push(data);
    };
  }

  /** Call this before each step of the trainer. */
  collect(trainer: Trainer): void {
    if (!this.#ports.length) return;
    trainer.setHelpers(this.#ready.size);
    for (const { number, piece, results } of this.#pieces.splice(0))
      if (number === this.#offered) trainer.accept(number, piece, results);
  }

  /** Call this after each step. While a pass is on offer, pieces get in between all steps. */
  offer(trainer: Trainer): void {
    const number = this.#ports.length && trainer.offerNumber();
    if (number) endSlice();
    if (number === this.#offered) return;
    this.#offered = number;
    const pass = number ? trainer.offer() : undefined;
    for (const [place, port] of [...this.#ready].entries())
      port.postMessage({ number, pass, place, helpers: this.#ready.size } satisfies Offer);
  }

  /** Helpers cannot tell the offers of one trainer from those of the next, so they serve only one. */
  close(): void {
    this.#closed = true;
    for (const port of this.#ports.splice(0)) port.close();
  }
}

/** A helper's side. `trainer` holds the fit's rows. It works for as long as `isWanted` says. */
export async function help(trainer: Trainer, port: MessagePort, isWanted: () => boolean): Promise<void> {
  let latest: Offer | undefined;
  let current: Offer | undefined;
  let wake = (): void => {};
  port.onmessage = ({ data }: MessageEvent<Offer>) => {
    latest = data;
    wake();
  };
  const timer = setInterval(() => wake(), IDLE_MS);
  port.postMessage("ready");
  try {
    for (let piece = -1; isWanted(); ) {
      if (latest && latest !== current) {
        current = latest;
        piece = (current.pass?.[0] ?? 0) - 1 - current.place;
        if (current.pass) trainer.takeUp(current.pass);
      }
      if (current && piece >= 0) {
        const results = trainer.compute(piece);
        port.postMessage({ number: current.number, piece, results } satisfies Piece, [results.buffer]);
        piece -= current.helpers;
        endSlice();
        await nextTurn();
      } else await new Promise<void>((resolve) => (wake = resolve));
    }
  } finally {
    clearInterval(timer);
    port.postMessage("gone");
    port.close();
  }
}
