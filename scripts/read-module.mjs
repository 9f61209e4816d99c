// Takes a WebAssembly module apart into instructions, and those into fields. Each field has a kind and its bytes.

const within = (code, first, last) => code >= first && code <= last;

/** What follows an opcode: the kind of each LEB128 number, or how many bytes a literal has. */
function operandsOf(code) {
  if (within(code, 0x02, 0x04) || within(code, 0x23, 0x24) || within(code, 0x3f, 0x40)) return ["fixed"];
  if (within(code, 0x0c, 0x0e)) return ["label"];
  if (within(code, 0x21, 0x22)) return ["assigned"];
  if (within(code, 0x28, 0x3e)) return ["fixed", "offset"];
  if (within(code, 0x41, 0x42)) return ["constant"];
  if (
    within(code, 0x06, 0x0a) ||
    within(code, 0x12, 0x19) ||
    code === 0x1c ||
    within(code, 0x25, 0x27) ||
    code > 0xc4
  )
    throw new Error(`The module has the opcode ${code}, which is not known here.`);
  const others = { 16: ["callee"], 17: ["label", "fixed"], 32: ["local"], 67: [4], 68: [8] };
  return others[code] ?? [];
}

function bulkOperandsOf(code) {
  return Array({ 8: 2, 9: 1, 10: 2, 11: 1 }[code] ?? 0).fill("fixed");
}

function vectorOperandsOf(code) {
  if (within(code, 0x00, 0x0b) || within(code, 0x5c, 0x5d)) return ["fixed", "offset"];
  if (within(code, 0x54, 0x5b)) return ["fixed", "offset", "fixed"];
  if (within(code, 0x0c, 0x0d)) return [16];
  return within(code, 0x15, 0x22) ? ["fixed"] : [];
}

const PREFIXES = { 252: bulkOperandsOf, 253: vectorOperandsOf };
const BRANCH_TABLE = 0x0e;
export const SECTIONS = { import: 2, function: 3, export: 7, start: 8, element: 9, code: 10 };
export const PREAMBLE_BYTES = 8;

export function readerOf(bytes) {
  let at = 0;
  const take = (length, kind) => {
    at += length;
    if (at > bytes.length) throw new Error("The module ends in the middle of a field.");
    return { kind, bytes: bytes.subarray(at - length, at) };
  };
  const number = (kind) => {
    const field = take(1 + bytes.subarray(at).findIndex((byte) => byte < 128), kind);
    return { ...field, value: field.bytes.reduceRight((sum, byte) => 128 * sum + (byte & 127), 0) };
  };
  return {
    take,
    number,
    list: (read) => Array.from({ length: number().value }, read),
    isDone: () => at >= bytes.length,
  };
}

export const bytesOf = (fields) => Buffer.concat(fields.map(({ bytes }) => bytes));

/** A function's declaration of locals, and then its instructions, each as a list of fields. */
function readBody(bytes) {
  const { take, number, isDone } = readerOf(bytes);
  const declaration = [number()];
  for (let left = 2 * declaration[0].value; left > 0; left--) declaration.push(number());
  const lists = [[{ kind: "declaration", bytes: bytesOf(declaration) }]];
  while (!isDone()) {
    const opcode = [take(1, "fixed")];
    const [code] = opcode[0].bytes;
    if (PREFIXES[code]) opcode.push(number("fixed"));
    const kinds = PREFIXES[code]?.(opcode[1].value) ?? operandsOf(code);
    const operands = kinds.map((kind) => (typeof kind === "number" ? take(kind, "literal") : number(kind)));
    lists.push([...opcode, ...operands]);
    if (code === BRANCH_TABLE)
      for (let left = operands[0].value; left >= 0; left--) lists.push([number("label")]);
  }
  return lists;
}

/** The id and the content of each section, and the body of each function. */
export function readModule(module) {
  const [{ take, number, isDone }, sections] = [readerOf(module.subarray(PREAMBLE_BYTES)), []];
  while (!isDone()) sections.push({ id: number().value, content: take(number().value).bytes });
  const code = readerOf(sections.find(({ id }) => id === SECTIONS.code).content);
  return { sections, bodies: code.list(() => readBody(code.take(code.number().value).bytes)) };
}
