// Kernel machines and linear machines each have a WebAssembly module.
import { readFileSync } from "node:fs";
import { inflateSync } from "node:zlib";
import { expect, test } from "vitest";
import * as library from "widemargin";
import { unpack } from "../../wasm/src/engine/unpack.ts";
import { clouds, expectClose, expectError, inOwnProcess } from "./helpers.ts";

const { LinearSVC, SVC, gridSearch, loadModel } = library;

const linked = (name) => readFileSync(new URL(`../../wasm/generated/${name}.wasm`, import.meta.url));

test("each kind of machine compiles one module, whatever is done with it", async () => {
  const counts = await inOwnProcess(async ({ SVC, LinearSVC, gridSearch, loadModel }, clouds) => {
    let compiles = 0;
    const { compile } = WebAssembly;
    WebAssembly.compile = (bytes) => {
      compiles++;
      return compile(bytes);
    };
    const { X, y } = clouds(60);
    const counts = [compiles];
    for (const estimator of [LinearSVC, SVC]) {
      const { model } = await gridSearch(estimator, X, y, { probability: true, scaling: "standard" });
      model.kernelMatrix(X);
      await (await loadModel(model.toBytes())).predictAsync(X);
      counts.push(compiles);
    }
    return counts;
  });
  expect(counts).toEqual([0, 1, 2]);
});

test("the kernel module's glue has all that the linear module imports", () => {
  const [kernel, linear] = ["kernel", "linear"].map((name) =>
    WebAssembly.Module.imports(new WebAssembly.Module(linked(name))),
  );
  expect(kernel).toEqual(expect.arrayContaining(linear));
});

test.each(["kernel", "linear", "predict"])(
  "the embedded %s module is the one that edge runtimes get",
  async (name) => {
    const { base64, starts, byteLength } = (await import(`../../wasm/generated/${name}.ts`)).binary;
    const packed = inflateSync(Buffer.from(base64, "base64"));
    expect(packed.length).toBeLessThan(byteLength);
    expect(linked(name).equals(unpack(packed, starts, byteLength))).toBe(true);
  },
);

test("one worker serves both modules", async () => {
  const outcome = await inOwnProcess(async ({ SVC, LinearSVC }, clouds) => {
    // A page leaves even short fits to a worker.
    const { Worker } = process.getBuiltinModule("node:worker_threads");
    const scripts = new Map();
    let [started, results] = [0, 0];
    URL.createObjectURL = (blob) => scripts.set("blob:", blob) && "blob:";
    globalThis.Blob = class extends Array {};
    globalThis.document = {};
    Object.defineProperty(globalThis, "navigator", { value: { hardwareConcurrency: 1 } });
    globalThis.Worker = class extends Worker {
      constructor(url) {
        super(`globalThis.self=require("worker_threads").parentPort;${scripts.get(url)[0][0]}`, {
          eval: true,
          execArgv: [],
        });
        started++;
        this.on("message", (data) => {
          results += Number(data.type === "done");
          this.onmessage({ data });
        });
      }
    };
    const { X, y } = clouds(200);
    const same = [];
    for (const estimator of [SVC, LinearSVC, SVC, LinearSVC]) {
      const saved = async (workers) => JSON.stringify(await estimator.fit(X, y, { workers }));
      same.push((await saved(1)) === (await saved(0)));
    }
    return { same, started, results };
  });
  expect(outcome).toEqual({ same: [true, true, true, true], started: 1, results: 4 });
});

test("both modules lay a default grid out in the same units", async () => {
  const { X, y } = clouds(60, { columns: 3 });
  const wide = X.map(([a, b, c]) => [100 * a, b + 50, c]);
  const sampleWeight = y.map((_, row) => row % 3);
  for (const scaling of [undefined, "range"]) {
    const firstCosts = async (estimator, options) => {
      const search = await gridSearch(estimator, wide, y, {
        ...options,
        scaling,
        sampleWeight,
        scoring: () => 0,
      });
      return search.results.map(({ params }) => params.C);
    };
    expect(await firstCosts(LinearSVC)).toEqual(await firstCosts(SVC, { kernel: "linear" }));
  }
});

test("a linear model gives the kernel matrix of rows too wide to take at once", async () => {
  const columns = 2 ** 22;
  const rows = (count) => ({
    indptr: Array.from({ length: count + 1 }, (_, row) => row),
    indices: Array.from({ length: count }, (_, row) => row % 2),
    data: Array.from({ length: count }, (_, row) => row + 1),
    columns,
  });
  const model = await LinearSVC.fit(rows(2), [0, 1]);
  for (const [tall, wide] of [
    [5, 6],
    [6, 5],
  ]) {
    const expected = Array.from({ length: tall * wide }, (_, at) => {
      const [x, z] = [Math.floor(at / wide), at % wide];
      return x % 2 === z % 2 ? (x + 1) * (z + 1) : 0;
    });
    expectClose(model.kernelMatrix(rows(tall), rows(wide)), expected, 0);
  }
});

test("a file of a linear kind with another kernel is refused", async () => {
  const { X, y } = clouds(20);
  const saved = { ...(await SVC.fit(X, y)).toJSON(), kind: "LinearSVC" };
  await expectError(() => loadModel(saved), { code: "invalid-model" }, /needs the linear kernel/);
});

test("classes keep their names through minifying", () => {
  const names = ["SVC", "NuSVC", "SVR", "NuSVR", "OneClassSVM", "LinearSVC", "LinearSVR", "SvmError"];
  expect(Object.entries(library).flatMap(([name, value]) => (value.name === name ? name : []))).toEqual(
    names.sort(),
  );
});
