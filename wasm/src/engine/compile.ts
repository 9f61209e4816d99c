import { SvmError } from "../common/errors.ts";
import { needGlobals } from "./globals.ts";
import { unpack } from "./unpack.ts";

/** A WebAssembly module as scripts/build-wasm.mjs embeds it. */
export interface Binary {
  readonly name: string;
  readonly byteLength: number;
  /** Where each of its streams starts. */
  readonly starts: readonly number[];
  /** The streams, deflated. */
  readonly base64: string;
}

/** Its name tells a worker that two copies are the same module. */
export interface CompiledModule {
  readonly name: string;
  readonly wasm: WebAssembly.Module;
}

const compiled = new Map<Binary, Promise<CompiledModule>>();

function decode(base64: string): Uint8Array<ArrayBuffer> {
  const { fromBase64 } = Uint8Array as { fromBase64?: typeof decode };
  if (fromBase64) return fromBase64(base64);
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

/** Node takes longer to load its web streams than to inflate. */
const nodeZlib = () => globalThis.process?.getBuiltinModule?.("node:zlib");

/** The streams are shorter than the module. */
async function inflate({ base64, byteLength }: Binary): Promise<Uint8Array> {
  const zlib = nodeZlib();
  if (zlib)
    return zlib.inflateSync(
      globalThis.process.getBuiltinModule("node:buffer").Buffer.from(base64, "base64"),
      { chunkSize: byteLength + 1 },
    );
  const { readable, writable } = new DecompressionStream("deflate");
  const writer = writable.getWriter();
  void writer.write(decode(base64)).then(() => writer.close());
  const bytes = new Uint8Array(byteLength);
  for (let filled = 0, reader = readable.getReader(); ; ) {
    const { value } = await reader.read();
    if (!value) return bytes;
    bytes.set(value, filled);
    filled += value.length;
  }
}

async function compile(binary: Binary): Promise<CompiledModule> {
  // The glue decodes text.
  needGlobals("TextDecoder", ...(nodeZlib() ? [] : (["DecompressionStream"] as const)));
  let bytes: Uint8Array<ArrayBuffer> | undefined;
  try {
    bytes = unpack(await inflate(binary), binary.starts, binary.byteLength);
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
