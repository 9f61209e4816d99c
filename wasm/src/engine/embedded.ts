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

/** Those that `bytesOf` uses. */
export const neededGlobals = () => (nodeZlib() ? [] : (["DecompressionStream"] as const));

export const bytesOf = async (binary: Binary) =>
  unpack(await inflate(binary), binary.starts, binary.byteLength);
