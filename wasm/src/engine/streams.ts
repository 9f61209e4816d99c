/**
 * Split-stream coding. Opcodes, locals, constants and so on each go in
 * a stream of their own, and a module then deflates a seventh smaller. Any bytes come back as they were, so nothing
 * here needs to know where the code section lies, or every opcode.
 */

const OPCODES = 0;
const LOCALS = 1;
const CONSTANTS = 2;
const LITERALS = 3;
const OFFSETS = 4;
const LABELS = 5;
const ASSIGNED = 6;
const STREAMS = 7;

/** A reader of instructions. In state s a byte belongs to `streams[s]`, and leads to `next[256 s + byte]`. */
function automaton(): { streams: Uint8Array; next: Uint8Array } {
  const [streams, next] = [new Uint8Array(64), new Uint8Array(64 * 256)];
  let states = 0;
  const lead = (from: number, first: number, last: number, to: number) =>
    next.fill(to, 256 * from + first, 256 * from + last + 1);
  /** The state before one byte. */
  const byte = (stream: number, then = 0): number => {
    streams[++states] = stream;
    lead(states, 0, 255, then);
    return states;
  };
  /** The state before a LEB128 number. */
  const number = (stream: number, then = 0): number => {
    lead(byte(stream, then), 128, 255, states);
    return states;
  };
  const literal = (length: number): number => (length ? byte(LITERALS, literal(length - 1)) : 0);
  const [inPlace, address, simd] = [number(OPCODES), byte(OPCODES, number(OFFSETS)), byte(OPCODES)];
  lead(0, 0x02, 0x04, inPlace); // block, loop and if, with their type
  lead(0, 0x0c, 0x0d, number(LABELS)); // br and br_if
  lead(0, 0x10, 0x10, inPlace); // call
  lead(0, 0x20, 0x20, number(LOCALS)); // local.get
  lead(0, 0x21, 0x22, number(ASSIGNED)); // local.set and local.tee
  lead(0, 0x28, 0x3e, address); // loads and stores
  lead(0, 0x41, 0x42, number(CONSTANTS));
  lead(0, 0x44, 0x44, literal(8)); // f64.const
  lead(0, 0xfd, 0xfd, simd);
  lead(simd, 0x00, 0x0b, address);
  lead(simd, 0x0c, 0x0d, literal(16)); // v128.const and shuffles
  lead(simd, 128, 255, inPlace);
  return { streams, next };
}

/** The streams one after another, and where each starts. For scripts/build-wasm.mjs. */
export function splitStreams(bytes: Uint8Array): { joined: Uint8Array; starts: number[] } {
  const [{ streams, next }, parts] = [automaton(), Array.from({ length: STREAMS }, (): number[] => [])];
  let state = 0;
  for (const byte of bytes) {
    parts[streams[state]].push(byte);
    state = next[256 * state + byte];
  }
  const starts = parts.map((_, stream) => parts.slice(0, stream).flat().length);
  return { joined: Uint8Array.from(parts.flat()), starts };
}

export function mergeStreams(joined: Uint8Array, starts: readonly number[]): Uint8Array<ArrayBuffer> {
  const [{ streams, next }, unread] = [automaton(), Int32Array.from(starts)];
  const bytes = new Uint8Array(joined.length);
  for (let at = 0, state = 0, end = bytes.length; at < end; at++) {
    bytes[at] = joined[unread[streams[state]]++];
    state = next[256 * state + bytes[at]];
  }
  return bytes;
}
