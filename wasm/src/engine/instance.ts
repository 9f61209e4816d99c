import createNative from "../../generated/glue.js";
import { SvmError } from "../common/errors.ts";
import type { CompiledModule } from "./compile.ts";
import type { NativeModule } from "./native.ts";

/** One copy of the solver, with a heap of its own. A heap never shrinks: it is freed by dropping the instance. */
export interface Instance {
  /** That of its module. */
  readonly name: string;
  readonly native: NativeModule;
}

/** An instance or a worker whose heap is larger than this is let go once it is idle. */
export const GROWN_BYTES = 64 * 2 ** 20;

export function heapBytes({ native }: Instance): number {
  return native.wasmMemory.buffer.byteLength;
}

/** In the words of `wasm/failures.cpp`, and of each JavaScript engine. A worker passes on only the text. */
export const isOutOfMemory = (cause: unknown): boolean =>
  /out of memory|allocation fail|could not allocate/i.test(String(cause));

/** What it means when the solver throws. Its input has been validated, so the caller is not at fault. */
export function nativeFailure(cause: unknown): SvmError {
  if (isOutOfMemory(cause))
    return new SvmError("too-large", "The solver could not get the memory that it needs.", {
      remedy: "Use fewer rows or columns, or a smaller cacheSizeMb.",
      cause,
    });
  return new SvmError("internal", `widemargin met a fault of its own (${cause}).`, {
    remedy: "Please report it, with the input that led to it.",
    cause,
  });
}

export async function instantiate({ name, wasm }: CompiledModule): Promise<Instance> {
  try {
    const native = (await createNative({ wasm })) as NativeModule;
    return { name, native };
  } catch (cause) {
    throw nativeFailure(cause);
  }
}

/** An instance of each module, by name, that nobody is using. */
export const idle = new Map<string, Instance>();
/** A grown heap saves the next fit its page faults, but only until the garbage collector wants it. */
const idleGrown = new Map<string, WeakRef<Instance>>();

export function takeIdle(name: string): Instance | undefined {
  const instance = idleGrown.get(name)?.deref() ?? idle.get(name);
  idleGrown.delete(name);
  if (instance === idle.get(name)) idle.delete(name);
  return instance;
}

export function keepIdle(instance: Instance): void {
  if (heapBytes(instance) > GROWN_BYTES) idleGrown.set(instance.name, new WeakRef(instance));
  else idle.set(instance.name, instance);
}
