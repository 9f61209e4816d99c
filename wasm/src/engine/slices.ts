import { needGlobals } from "./globals.ts";

// Taken early, so that a test runner's fake timers do not stop training.
const { setImmediate } = globalThis as Partial<typeof globalThis>;

/**
 * All work on a thread shares one slice at a time, and the event loop runs between slices.
 * Node's loop turns in microseconds, and a worker that has finished waits for that turn to get more work.
 */
const SLICE_MS = typeof setImmediate === "function" ? 1 : 8;

const waiting: (() => void)[] = [];
let sliceEnd = 0;
let channel: MessageChannel | undefined;

/** A timer would idle for 1 to 4 ms, and for a second in a background tab. */
function scheduleSlice(): void {
  // Twice, since one alone can run before the timers that fell due during the last slice.
  if (setImmediate) return void setImmediate(setImmediate, startSlice);
  needGlobals("MessageChannel");
  channel ??= new MessageChannel();
  channel.port1.onmessage = startSlice;
  channel.port2.postMessage(0);
}

function startSlice(): void {
  sliceEnd = performance.now() + SLICE_MS;
  waiting.shift()?.();
  if (waiting.length) scheduleSlice();
}

/** Makes the next `nextTurn` let the event loop run. */
export function endSlice(): void {
  sliceEnd = 0;
}

/** Await this between steps of long work. Once the slice is spent, it waits in line for another. */
export function nextTurn(): Promise<void> | undefined {
  if (performance.now() < sliceEnd) return undefined;
  return new Promise((resolve) => {
    // Scheduled first, so that a host which cannot leaves nobody waiting.
    if (!waiting.length) scheduleSlice();
    waiting.push(resolve);
  });
}
