// Puts the functions of a module in an order that deflates well, and writes the module again under their new numbers.
import { bytesOf, PREAMBLE_BYTES, readerOf, readModule, SECTIONS } from "./read-module.mjs";

/** Two functions are alike if they share runs of this many opcodes. */
const RUN = 6;
/** Each body's size is padded to this length, so that unpacking can fill it in afterwards. */
export const SIZE_BYTES = 3;

export function leb128(value) {
  return value < 128 ? [value] : [128 + (value % 128), ...leb128(Math.floor(value / 128))];
}

function runsOf(body) {
  const opcodes = body.map((fields) =>
    bytesOf(fields.filter(({ kind }) => kind === "fixed")).toString("hex"),
  );
  return new Set(opcodes.map((_, at) => opcodes.slice(at, at + RUN).join()));
}

/** Each is followed by the remaining one that is most like it. */
function chain(functions) {
  const [left, ordered] = [new Set(functions), []];
  for (let [last] = functions; last; ) {
    left.delete(last);
    ordered.push(last);
    let best = { likeness: -1 };
    for (const other of left) {
      const [few, many] = [last.runs, other.runs].sort((a, b) => a.size - b.size);
      let shared = 0;
      for (const run of few) shared += many.has(run);
      const likeness = shared / (few.size + many.size);
      if (likeness > best.likeness) best = { likeness, other };
    }
    last = best.other;
  }
  return ordered;
}

function countImportedFunctions({ list, take, number }) {
  const kinds = list(() => {
    for (const _name of ["module", "field"]) take(number().value);
    const [kind, flags] = [number().value, number().value];
    // A function has only its type, and a memory has one limit or two.
    if (kind === 2) for (let limit = 0; limit <= flags; limit++) number();
    else if (kind) throw new Error("The module imports a table or a global.");
    return kind;
  });
  return kinds.filter((kind) => kind === 0).length;
}

const counted = (items) => [...leb128(items.length), ...items.flat()];
const sized = (body) => [
  128 | (body.length & 127),
  128 | ((body.length >> 7) & 127),
  body.length >> 14,
  ...body,
];

export function arrange(module) {
  const { sections, bodies } = readModule(module);
  const readerFor = (wanted) => readerOf(sections.find(({ id }) => id === wanted).content);
  const imported = countImportedFunctions(readerFor(SECTIONS.import));
  const types = readerFor(SECTIONS.function);
  const functions = types.list((_, at) => ({ at, type: types.number().value, runs: runsOf(bodies[at]) }));
  const ordered = chain(functions);

  const places = new Map(ordered.map(({ at }, place) => [imported + at, imported + place]));
  const renumber = ({ value }) => leb128(places.get(value) ?? value);
  const rewrite = {
    [SECTIONS.function]: () => counted(ordered.map(({ type }) => leb128(type))),
    [SECTIONS.start]: ({ number }) => renumber(number()),
    [SECTIONS.export]: ({ list, take, number }) =>
      counted(
        list(() => {
          const [name, kind, index] = [take(number().value).bytes, number().value, number()];
          return [...counted([...name]), kind, ...(kind ? index.bytes : renumber(index))];
        }),
      ),
    // Each segment has its flags, and a constant that says where it starts in the table.
    [SECTIONS.element]: ({ list, number }) =>
      counted(
        list(() => [
          ...bytesOf([number(), number(), number(), number()]),
          ...counted(list(() => renumber(number()))),
        ]),
      ),
    [SECTIONS.code]: () =>
      counted(
        ordered.map(({ at }) =>
          sized(
            bodies[at]
              .flat()
              .flatMap((field) => (field.kind === "callee" ? renumber(field) : [...field.bytes])),
          ),
        ),
      ),
  };
  const written = sections.flatMap(({ id, content }) => [
    id,
    ...counted(rewrite[id]?.(readerOf(content)) ?? [...content]),
  ]);
  return Buffer.concat([module.subarray(0, PREAMBLE_BYTES), Buffer.from(written)]);
}
