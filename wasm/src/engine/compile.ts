import { SvmError } from "../common/errors.ts";
import { type Binary, bytesOf, neededGlobals } from "./embedded.ts";
import { needGlobals } from "./globals.ts";

export type { Binary };

/** Its name tells a worker that two copies are the same module. */
export interface CompiledModule {
  readonly name: string;
  readonly wasm: WebAssembly.Module;
}

const compiled = new Map<Binary, Promise<CompiledModule>>();

async function compile(binary: Binary): Promise<CompiledModule> {
  needGlobals(...neededGlobals());
  let bytes: Uint8Array<ArrayBuffer> | undefined;
  try {
    bytes = await bytesOf(binary);
    return { name: binary.name, wasm: await WebAssembly.compile(bytes) };
  } catch (cause) {
    // A valid module that will not compile has been forbidden, not misunderstood.
    const message =
      bytes && globalThis.WebAssembly?.validate(bytes)
        ? "WebAssembly is blocked here. A content security policy must allow 'wasm-unsafe-eval' in script-src."
        : "This browser cannot run widemargin, which needs WebAssembly SIMD. Use Chrome 117, Firefox 121, Safari 17.2 or later.";
    throw new SvmError("unsupported", message, { cause });
  }
}

/** Compiled at its first use, once for the calling thread and all of its workers. */
export function compiledModule(binary: Binary): Promise<CompiledModule> {
  const module =
    compiled.get(binary) ??
    compile(binary).catch((error) => {
      compiled.delete(binary);
      throw error;
    });
  compiled.set(binary, module);
  return module;
}
