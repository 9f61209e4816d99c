// Writes a WebAssembly module as wasm/src/engine/unpack.ts reads it. That file describes the format.
import { leb128, SIZE_BYTES } from "./arrange-module.mjs";
import { bytesOf, PREAMBLE_BYTES, readModule, SECTIONS } from "./read-module.mjs";

// These agree with unpack.ts.
const FORM_BYTES = 16;
const FORMS = 256;
/** The stream of each kind of field. Each stream of numbers is followed by that of their further bytes. */
const STREAMS = {
  fixed: 1,
  boundary: 2,
  other: 3,
  declaration: 4,
  literal: 5,
  label: 6,
  callee: 8,
  local: 10,
  assigned: 12,
  offset: 14,
  constant: 16,
};
/** Numbers below these are so common that they have forms of their own. */
const COMMON_BELOW = { local: 1, offset: 1, constant: 5 };
/** A form that is used less, or that joins two and saves fewer bits, is not worth its place in the table. */
const LEAST = { uses: 6, bits: 400 };
/** Bytes that have no form go in runs of these lengths. */
const RUNS = [255, 16, 1];

/** Lists of fields, whose bytes in order are the module's. Outside the code, a list is one long field. */
function listsOf(module) {
  const { sections, bodies } = readModule(module);
  const other = (...parts) => [
    { kind: "other", bytes: Buffer.concat(parts.map((part) => Buffer.from(part))) },
  ];
  const boundary = (length) => [{ kind: "boundary", bytes: Buffer.alloc(length) }];
  const code = [...bodies.flatMap((body) => [boundary(SIZE_BYTES), ...body]), boundary(0)];
  const lists = sections.flatMap(({ id, content }) => {
    const head = [id, ...leb128(content.length)];
    return id === SECTIONS.code ? [other(head, leb128(bodies.length)), ...code] : [other(head, content)];
  });
  return [other(module.subarray(0, PREAMBLE_BYTES)), ...lists];
}

/** A phrase is a run of fields. Its form is a string, with a character for each byte of its entry in the table. */
function phraseOf(fields) {
  const steps = fields.flatMap(({ kind, bytes, value }) => {
    if (kind === "fixed" || value < COMMON_BELOW[kind])
      return [...bytes].flatMap((byte) => [STREAMS.fixed, byte]);
    return [STREAMS[kind], STREAMS[kind] < STREAMS.label ? bytes.length : 0];
  });
  const open = fields.filter(
    ({ kind, value }) => STREAMS[kind] > STREAMS.boundary && !(value < COMMON_BELOW[kind]),
  );
  return { form: String.fromCharCode(...steps), fields, open };
}

/** The same bytes as phrases whose forms are always in the table. */
function spelledOut({ fields }) {
  const [bytes, phrases] = [bytesOf(fields), []];
  for (let at = 0, run; at < bytes.length; at += run) {
    run = RUNS.find((length) => at + length <= bytes.length);
    phrases.push(phraseOf([{ kind: "other", bytes: bytes.subarray(at, at + run) }]));
  }
  return phrases;
}

/** Each form and its uses, the most common first. */
function formsOf(phrases) {
  const uses = new Map();
  for (const { form } of phrases) uses.set(form, (uses.get(form) ?? 0) + 1);
  return [...uses].sort(([, a], [, b]) => b - a);
}

/** Byte-pair encoding: joins the two forms whose joining most lowers the entropy of the stream of forms. */
function joinBestPair(phrases) {
  const numbers = new Map();
  const forms = phrases.map(({ form }) => numbers.get(form) ?? numbers.set(form, numbers.size).size - 1);
  const [names, uses, pairs] = [[...numbers.keys()], new Int32Array(FORMS), new Int32Array(FORMS * FORMS)];
  forms.forEach((form, at) => {
    uses[form]++;
    if (at) pairs[FORMS * forms[at - 1] + form]++;
  });
  const bits = (count) => count && count * Math.log2(count);
  const fall = (count, by) => bits(count) - bits(count - by);
  let best = { gain: LEAST.bits };
  pairs.forEach((both, pair) => {
    const [a, b] = [Math.floor(pair / FORMS), pair % FORMS];
    if (!both || a === b || (names[a] + names[b]).length >= FORM_BYTES) return;
    const gain = fall(forms.length, both) - fall(uses[a], both) - fall(uses[b], both) + bits(both);
    if (gain > best.gain) best = { gain, a, b };
  });
  if (best.gain === LEAST.bits) return undefined;
  const joined = [];
  for (let at = 0; at < phrases.length; at++)
    if (forms[at] === best.a && forms[at + 1] === best.b)
      joined.push({
        form: names[best.a] + names[best.b],
        open: [...phrases[at].open, ...phrases[++at].open],
      });
    else joined.push(phrases[at]);
  return joined;
}

/** For a module that `arrange` wrote: the table and the streams, one after another, and where each stream starts. */
export function pack(module) {
  let phrases = listsOf(module).map(phraseOf);
  const fits = (form) => form.length < FORM_BYTES && [...form].every((byte) => byte <= "\xff");
  const common = formsOf(phrases).filter(([form, uses]) => uses >= LEAST.uses && fits(form));
  const lastBoundary = String.fromCharCode(STREAMS.boundary, 0);
  const kept = new Set([lastBoundary, ...common.map(([form]) => form)].slice(0, FORMS - RUNS.length));
  phrases = phrases.flatMap((phrase) => (kept.has(phrase.form) ? phrase : spelledOut(phrase)));
  for (let room = FORMS - RUNS.length - kept.size; room > 0; room--) {
    const joined = joinBestPair(phrases);
    if (!joined) break;
    phrases = joined;
  }

  const forms = formsOf(phrases)
    .map(([form]) => form)
    .sort();
  const numbers = new Map(forms.map((form, number) => [form, number]));
  const streams = Array.from({ length: STREAMS.constant + 2 }, () => []);
  for (const { form, open } of phrases) {
    streams[0].push(numbers.get(form));
    for (const { kind, bytes } of open)
      for (const [at, byte] of bytes.entries())
        streams[STREAMS[kind] + Number(at > 0 && STREAMS[kind] >= STREAMS.label)].push(byte);
  }
  const parts = [forms.map((form) => form.padEnd(FORM_BYTES, "\0")).join(""), ...streams].map((part) =>
    Buffer.from(part, "latin1"),
  );
  const starts = streams.map((_, stream) => Buffer.concat(parts.slice(0, stream + 1)).length);
  return { packed: Buffer.concat(parts), starts };
}
