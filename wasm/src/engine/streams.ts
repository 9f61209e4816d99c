/**
 * Split-stream coding. Opcodes, locals, constants and so on each go in
 * a stream of their own, and a module then deflates an eighth smaller. Any bytes come back as they were, so nothing
 * here needs to know where the code section lies, or every opcode.
 */

const OPCODES = 0;
const LOCALS = 1;
const CONSTANTS = 2;
const CALLS = 3;
const OFFSETS = 4;
const LABELS = 5;
const ASSIGNED = 6;
const STREAMS = 7;

/** A range of opcodes, and the stream of each LEB128 number that follows one. */
const OPERANDS = [
  [0x02, 0x04, OPCODES], // block, loop and if, with their type
  [0x0c, 0x0d, LABELS], // br and br_if
  [0x10, 0x10, CALLS],
  [0x20, 0x20, LOCALS], // local.get
  [0x21, 0x22, ASSIGNED], // local.set and local.tee
  [0x28, 0x3e, OPCODES, OFFSETS], // loads and stores, with their alignment
  [0x41, 0x42, CONSTANTS],
  [0xfd, 0xfd, OPCODES], // SIMD
];

/** For each opcode, the operands that are due: four bits for each, 8 + its stream, with the first lowest. */
function operandTable(): Uint8Array {
  const table = new Uint8Array(256);
  for (const [first, last, ...streams] of OPERANDS)
    table.fill(
      streams.reduceRight((later, stream) => (later << 4) | 8 | stream, 0),
      first,
      last + 1,
    );
  return table;
}

/** The streams one after another, and where each starts. For scripts/build-wasm.mjs. */
export function splitStreams(bytes: Uint8Array): { joined: Uint8Array; starts: number[] } {
  const [table, streams] = [operandTable(), Array.from({ length: STREAMS }, (): number[] => [])];
  let due = 0;
  for (const byte of bytes) {
    streams[due & 7].push(byte);
    due = due ? due >> (byte < 128 ? 4 : 0) : table[byte];
  }
  const starts = streams.map((_, stream) => streams.slice(0, stream).flat().length);
  return { joined: Uint8Array.from(streams.flat()), starts };
}

export function mergeStreams(joined: Uint8Array, starts: readonly number[]): Uint8Array<ArrayBuffer> {
  const [table, next, bytes] = [operandTable(), Int32Array.from(starts), new Uint8Array(joined.length)];
  for (let at = 0, due = 0, end = bytes.length; at < end; at++) {
    const byte = joined[next[due & 7]++];
    bytes[at] = byte;
    due = due ? due >> (byte < 128 ? 4 : 0) : table[byte];
  }
  return bytes;
}
