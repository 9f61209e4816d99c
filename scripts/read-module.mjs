// Takes a WebAssembly module apart into instructions, and those into fields. Each field has a kind and its bytes.

const within = (code, first, last) => code >= first && code <= last;

/** What follows an opcode: the kind of each LEB128 number, or how many bytes a literal has. */
function operandsOf(code) {
  if (within(code, 0x02, 0x04) || within(code, 0x23, 0x24) || within(code, 0x3f, 0x40)) return ["fixed"];
  if (within(code, 0x0c, 0x0e)) return ["label"];
  if (within(code, 0x21, 0x22)) return ["assigned"];
  if (within(code, 0x28, 0x3e)) return ["fixed", "offset"];
  if (within(code, 0x41, 0x42)) return ["constant"];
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
const CODE_SECTION = 10;

/** Lists of fields, whose bytes in order are the module's. Outside the code, a list is one long field. */
export function readModule(module) {
  let at = 0;
  const take = (kind, length) => {
    at += length;
    if (at > module.length) throw new Error("The module ends in the middle of a field.");
    return { kind, bytes: module.subarray(at - length, at) };
  };
  const number = (kind) => {
    const field = take(kind, 1 + module.subarray(at).findIndex((byte) => byte < 128));
    return { ...field, value: field.bytes.reduceRight((sum, byte) => 128 * sum + (byte & 127), 0) };
  };

  function* instruction() {
    const [code] = module.subarray(at);
    const opcode = [take("fixed", 1), ...(PREFIXES[code] ? [number("fixed")] : [])];
    const kinds = PREFIXES[code]?.(opcode[1].value) ?? operandsOf(code);
    const operands = kinds.map((kind) => (typeof kind === "number" ? take("literal", kind) : number(kind)));
    yield [...opcode, ...operands];
    if (code === BRANCH_TABLE) for (let left = operands[0].value; left >= 0; left--) yield [number("label")];
  }

  function* body() {
    const [size, start] = [number("size"), at];
    for (let left = 2 * number().value; left > 0; left--) number();
    yield [size, { kind: "declaration", bytes: module.subarray(start, at) }];
    while (at < start + size.value) yield* instruction();
  }

  const lists = [[take("other", 8)]];
  while (at < module.length) {
    const [start, isCode] = [at, module[at++] === CODE_SECTION];
    const size = number().value;
    const bodies = isCode ? number().value : 0;
    if (!isCode) at += size;
    lists.push([{ kind: "other", bytes: module.subarray(start, at) }]);
    for (let left = bodies; left > 0; left--) lists.push(...body());
  }
  return lists;
}
