/**
 * Split-stream coding, under which a module deflates a quarter smaller. scripts/pack-module.mjs writes it.
 *
 * A module is a list of forms, such as "get some local, and load at some offset". The forms' numbers go in one stream,
 * and their locals, offsets and so on each in another. The table of forms comes first. A form is a list of steps of
 * two bytes, and ends at a zero: `FIXED` and a byte; a stream of bytes and how many to take; or a stream of numbers.
 */

const FORM_BYTES = 16;
const FIXED = 1;
/** Ends a function's body, whose size is then filled in, and leaves some bytes for the size of the next. */
const BOUNDARY = 2;
/** In this stream and the later ones lie the first bytes of LEB128 numbers. The next stream has their other bytes. */
const FIRST_NUMBERS = 6;

/** `starts` says where each stream does. Stream 0 holds the forms' numbers. */
export function unpack(
  packed: Uint8Array,
  starts: readonly number[],
  length: number,
): Uint8Array<ArrayBuffer> {
  const [bytes, unread] = [new Uint8Array(length), Int32Array.from(starts)];
  for (let at = 0, body = 0, next = starts[0], last = starts[1]; next < last; next++)
    for (let step = FORM_BYTES * packed[next]; packed[step]; step += 2) {
      const stream = packed[step];
      if (stream === FIXED) bytes[at++] = packed[step + 1];
      else if (stream === BOUNDARY) {
        const size = at - body;
        if (body) bytes.set([size | 128, (size >> 7) | 128, size >> 14], body - 3);
        body = at += packed[step + 1];
      } else if (stream < FIRST_NUMBERS)
        for (const end = at + packed[step + 1]; at < end; ) bytes[at++] = packed[unread[stream]++];
      else {
        bytes[at] = packed[unread[stream]++];
        while (bytes[at++] > 127) bytes[at] = packed[unread[stream + 1]++];
      }
    }
  return bytes;
}
