import { readFileSync } from "node:fs";
import fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import {
  LinearSVC,
  LinearSVR,
  limits,
  loadLibsvmModel,
  loadModel,
  NuSVC,
  SVC,
  SVR,
  SvmError,
} from "widemargin";
import { readCsv } from "widemargin/data";
import { loadModel as loadLight } from "widemargin/predict";
import { pack, unpack } from "../../wasm/src/formats/packing.ts";
import { readSafetensors, writeSafetensors } from "../../wasm/src/formats/safetensors.ts";
import { clouds, column, expectError, KINDS, randomOf, range, sparse, train } from "./helpers.ts";

const LINEAR = { LinearSVC, LinearSVR };
const invalidModel = { code: "invalid-model" };
const fixture = (name) => readFileSync(new URL(`fixtures/bytes-v1/${name}`, import.meta.url));

/** Everything that a model says of some rows. */
function answersOf(model, X) {
  const ask = (member) => {
    try {
      return Array.from(model[member]?.(X) ?? []);
    } catch (error) {
      return error.code;
    }
  };
  return ["predict", "decisionFunction", "classScores", "predictProba"].map(ask);
}

async function expectSameFromBytes(model, X) {
  const bytes = model.toBytes();
  for (const load of [loadModel, loadLight]) {
    const loaded = await load(bytes);
    expect(answersOf(loaded, X)).toEqual(answersOf(model, X));
    for (const member of ["kind", "classes", "columns", "params", "schema"])
      expect(loaded[member]).toEqual(model[member]);
  }
  return bytes;
}

test("any model predicts bit for bit from its bytes, in both entries, and saves to the same bytes again", async () => {
  const cells = {
    doubles: (value) => value,
    singles: Math.fround,
    counts: (value) => Math.max(0, Math.round(3 * value)),
    "far from zero": (value) => 1.7e9 + value,
  };
  const choices = fc.record({
    kind: fc.constantFrom(...KINDS, ...Object.keys(LINEAR)),
    kernel: fc.constantFrom("linear", "rbf", "sigmoid"),
    scaling: fc.constantFrom(undefined, "standard", "range"),
    classes: fc.integer({ min: 2, max: 4 }),
    cell: fc.constantFrom(...Object.keys(cells)),
    probability: fc.boolean(),
    isSparse: fc.boolean(),
    seed: fc.nat(999),
  });
  const holds = async ({ kind, kernel, scaling, classes, cell, probability, isSparse, seed }) => {
    const data = clouds(60, { columns: 9, classes, seed });
    const rows = data.X.map((row) => row.map(cells[cell]));
    const X = isSparse ? sparse(rows) : rows;
    const options = {
      ...(!LINEAR[kind] && { kernel }),
      scaling: cell === "far from zero" && kernel !== "rbf" && kind !== "SVR" ? "standard" : scaling,
      ...(kind.endsWith("SVC") && { probability }),
    };
    const y = kind.endsWith("SVR") ? data.values : data.y;
    const fitting = LINEAR[kind]?.fit(X, y, options) ?? train(kind, X, y, options);
    const model = await fitting.catch((error) => {
      fc.pre(!["not-separable", "numerical"].includes(error.code));
      throw error;
    });
    const bytes = await expectSameFromBytes(model, X);
    expect((await loadModel(bytes)).toBytes()).toEqual(bytes);
  };
  await fc.assert(fc.asyncProperty(choices, holds), { seed: 1, numRuns: 150 });
});

describe("the bytes keep", () => {
  test("a precomputed kernel's columns", async () => {
    const { X, y } = clouds(30);
    const gram = X.map((a) => X.map((b) => a[0] * b[0] + a[1] * b[1]));
    await expectSameFromBytes(await SVC.fit(gram, y, { kernel: "precomputed" }), gram);
  });

  test("a LIBSVM model's rows of any width", async () => {
    const { X, y } = clouds(30);
    for (const kernel of ["linear", "rbf"]) {
      const model = await loadLibsvmModel((await SVC.fit(X, y, { kernel })).toLibsvm().model);
      for (const rows of [[[1]], [[1, 2, 3]]]) await expectSameFromBytes(model, rows);
    }
  });

  test("a model with no support vectors", async () => {
    for (const kernel of ["linear", "rbf"])
      await expectSameFromBytes(await SVR.fit(column(0, 1), [5, 5], { kernel, epsilon: 1 }), column(3));
  });

  test("a hard margin, and labels that look like the format's own words", async () => {
    const y = ["__proto__", "tensor", "codes", "lengths", '"\u2028\ud800'];
    const options = { C: Infinity, classWeight: new Map(y.map((label) => [label, 2])) };
    await expectSameFromBytes(await SVC.fit(column(0, 1, 2, 3, 4), y, options), column(0, 1, 2, 3, 4));
  });

  test("a schema with free text, and what fills a gap", async () => {
    const line = (row) =>
      `${row % 9 ? row : ""},the word${row % 70} then word${(row * 3) % 71} at last ${row},${row % 2}`;
    const { X, y, schema } = readCsv(["size,note,kind", ...range(300).map(line)].join("\n"));
    expect(schema.features[1].idf.length).toBeGreaterThan(64);
    await expectSameFromBytes(await SVC.fit(X, y, { schema }), X);
  });

  test("the support vectors of a linear model, where its many pairs would be larger", async () => {
    const X = {
      indptr: range(41),
      indices: range(40).map((row) => 99 * row),
      data: Array(40).fill(1),
      columns: 4000,
    };
    const model = await SVC.fit(X, range(40), { kernel: "linear" });
    expect((await loadModel(await expectSameFromBytes(model, X))).supportVectors).toEqual(X);
  });
});

describe("the size", () => {
  const { X, y } = clouds(300, { columns: 400, apart: 0.1 });
  const bytesPerValue = async (cell) => {
    const rows = X.map((row) => row.map(cell));
    const model = await SVC.fit(rows, y);
    return (await expectSameFromBytes(model, rows.slice(0, 3))).length / (400 * model.support.length);
  };

  test.each([
    ["doubles", (value) => value, 8],
    ["singles", Math.fround, 4],
    ["16-bit integers", (value) => Math.round(1000 * value), 2],
    ["pixels over 255", (value) => Math.round(128 + 40 * value) / 255, 1],
    ["doubles, one in ten of them not zero", (value, c) => (c % 10 ? 0 : value), 0.9],
  ])("of %s", async (_, cell, expected) => {
    expect(Math.abs((await bytesPerValue(cell)) - expected)).toBeLessThan(0.1);
  });

  test("of a LinearSVC is four bytes for each weight", async () => {
    const { X, y } = clouds(100, { columns: 400, classes: 5 });
    expect((await LinearSVC.fit(X, y)).toBytes().length).toBeLessThan(4 * 5 * 400 + 1000);
  });

  test("of a linear model is that of its weights and origin", async () => {
    const loaded = await loadModel((await SVC.fit(X, y, { kernel: "linear" })).toBytes());
    expect(loaded.toBytes().length).toBeLessThan(2 * 8 * 400 + 1000);
    await expectError(() => loaded.supportVectors, { code: "unsupported" }, /only its weights/);
  });
});

test("packing is exact", () => {
  const unfold = (part) =>
    ArrayBuffer.isView(part)
      ? part
      : unpack({ ...part, values: part.values && unfold(part.values) }, (count) => new Float64Array(count));
  const edges = [-1, 127, 128, 255, 256, -129, 32768, 65536, -32769, 2 ** 31 - 1, 2 ** 31, 0.1, 1e-320, 1e39];
  const value = fc.oneof(fc.constantFrom(...edges), fc.double({ noNaN: true, noDefaultInfinity: true }));
  const zeros = fc.constantFrom(0, 0, 1, 254, 255, 256, 65535, 65536, 140_000);
  const runs = fc.array(fc.tuple(zeros, value, fc.constantFrom(0, 1, 400)), { maxLength: 4 });
  const holds = (parts) => {
    const values = Float64Array.from(
      parts.flatMap(([gap, x, times]) => [...Array(gap).fill(0), ...Array(times).fill(x)]),
    );
    const back = unfold(pack(values));
    return back.length === values.length && values.every((x, i) => x === back[i]);
  };
  fc.assert(fc.property(runs, holds), { seed: 1, numRuns: 150 });
});

/** Files as version 1 wrote them, with what they predicted. Never write these again. */
describe.each(Object.entries(JSON.parse(fixture("answers.json"))))(
  "the version 1 file %s",
  (name, { X, answers }) => {
    test.each([loadModel, loadLight])("predicts as it did", async (load) => {
      const near = (value) =>
        Array.isArray(value) ? value.map(near) : typeof value === "number" ? expect.closeTo(value, 4) : value;
      expect(answersOf(await load(fixture(name)), X)).toEqual(near(answers));
    });
  },
);

describe("loading", () => {
  const { X, y } = clouds(24, { columns: 40, classes: 3 });
  const rows = X.map((row, r) => row.map((value, c) => ((r + c) % 3 ? 0 : Math.round(value) / 7)));
  let [model, bytes] = [];
  beforeAll(async () => {
    model = await SVC.fit(rows, y, { probability: true, scaling: "range" });
    bytes = model.toBytes();
  });

  test("takes bytes in any wrapping, and JSON that was not decoded, and shares nothing with them", async () => {
    const shifted = Buffer.concat([Buffer.of(1), bytes, Buffer.of(2)]).subarray(1, -1);
    const json = Buffer.from(`\uFEFF${JSON.stringify(model)}`);
    for (const saved of [shifted, bytes.slice().buffer, new DataView(bytes.slice().buffer), json]) {
      const loaded = await SVC.load(saved);
      new Uint8Array(saved.buffer ?? saved, saved.byteOffset, saved.byteLength).fill(0);
      expect(answersOf(loaded, rows)).toEqual(answersOf(model, rows));
    }
  });

  test("names what is wrong", async () => {
    const tensors = readSafetensors(bytes, () => {});
    const later = writeSafetensors({ format: "widemargin", version: "3" }, tensors);
    await expectError(() => loadModel(later), invalidModel, /version "3".*Update/);
    await expectError(() => loadModel(writeSafetensors({ format: "pt" }, tensors)), invalidModel, /toBytes/);
    await expectError(() => loadModel(bytes.slice(0, -1)), invalidModel, /cut short or damaged/);
    await expectError(() => loadModel(bytes.slice(0, 50)), invalidModel, /cut short or damaged/);
    await expectError(() => loadModel(new TextDecoder().decode(bytes)), invalidModel, /as bytes/);
    await expectError(() => NuSVC.load(bytes), invalidModel, /SVC, not NuSVC/);
  });

  test("refuses a file with a bit changed, unless it means the same, and one cut anywhere", async () => {
    const random = randomOf(1);
    for (const at of range(bytes.length)) {
      const changed = bytes.slice();
      changed[at] ^= 1 << Math.floor(8 * random());
      const outcome = await loadModel(changed).then(
        (loaded) => loaded.toBytes(),
        ({ code }) => code,
      );
      expect(outcome).toEqual(typeof outcome === "string" ? "invalid-model" : bytes);
      await expect(loadModel(bytes.subarray(0, at))).rejects.toMatchObject(invalidModel);
    }
    await expectError(() => loadModel(Uint8Array.of(...bytes, 0)), invalidModel);
  });

  test("survives wrong contents under a right checksum", async () => {
    const original = readSafetensors(bytes, () => {});
    const words = new TextDecoder().decode(original.get("model")).match(/"[^"]*"|[\w.-]+|./g);
    expect(words).toEqual(expect.arrayContaining(['"skips"', '"codes"', '"lengths"']));
    const odd = fc.constantFrom(-1, 0, 1, 255, 1e9, 2 ** 40, 1e308, Number.NaN);
    const change = fc.oneof(
      fc.record({
        word: fc.nat(words.length - 1),
        to: fc.oneof(fc.constantFrom(...words, "null", "[]"), odd),
      }),
      fc.record({ tensor: fc.constantFrom(...original.keys()), at: fc.nat(60), to: fc.option(odd) }),
    );
    const outcomes = new Set();
    const holds = async ({ word, tensor, at, to }) => {
      const tensors = new Map(original);
      if (!tensor) tensors.set("model", new TextEncoder().encode(words.with(word, to).join("")));
      else if (to === null) tensors.set(tensor, original.get(tensor).slice(0, at));
      else tensors.set(tensor, Float64Array.from(original.get(tensor)).fill(to, at, at + 1));
      const file = writeSafetensors({ format: "widemargin", version: "1" }, tensors);
      const outcome = await loadModel(file)
        .then((loaded) => loaded.predict(rows) && "predicted")
        .catch((error) => (error instanceof SvmError ? error.code : error));
      expect(["predicted", "invalid-model", "invalid-data", "too-large", "numerical"]).toContain(outcome);
      outcomes.add(outcome);
    };
    await fc.assert(fc.asyncProperty(change, holds), { seed: 1, numRuns: 1500 });
    expect([...outcomes]).toEqual(expect.arrayContaining(["predicted", "invalid-model"]));
  });
});

test("a kernel function cannot be saved", async () => {
  const model = await SVC.fit(column(0, 1), [0, 1], { kernel: (a, b) => a[0] * b[0] });
  await expectError(() => model.toBytes(), { code: "unsupported" }, /precomputed/);
});

test("a model that is too large for JSON says so before it writes any, and names toBytes", async () => {
  const [rows, columns] = [2700, 10_000];
  const model = await loadModel({
    ...(await SVR.fit(column(0, 1), [0, 1])).toJSON(),
    columns,
    training: undefined,
    origin: undefined,
    supportVectors: { data: new Float32Array(rows * columns).fill(0.1), columns },
  });
  const refusal = { code: "too-large", limit: limits.jsonCharacters };
  await expectError(() => JSON.stringify(model), refusal, /toBytes/);
});
