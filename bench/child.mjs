// Does one job for stage.mjs: JSON in, JSON out.
import { createHash } from "node:crypto";
import { readFileSync, writeSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import {
  asInput,
  bestTime,
  firstAndLater,
  firstCalls,
  fitAndPredict,
  isTied,
  libsvmJs,
  readStaged,
  widemargin,
} from "./measure.mjs";

const job = JSON.parse(readFileSync(0, "utf8"));
const library = () => import("widemargin");
const load = () =>
  readStaged(job, (file) => {
    const { buffer, byteOffset, length } = readFileSync(join(job.folder, file));
    return length === buffer.byteLength ? buffer : buffer.slice(byteOffset, byteOffset + length);
  });
const flat = ({ y, ...X }) => ({ X, y });
const digestOf = (content) => createHash("sha256").update(content).digest("hex");
const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];

/** Lets stage.mjs bound a time from below if it has to stop this process. */
const announce = (timing, known) =>
  writeSync(1, `${JSON.stringify({ ...known, timing, since: Date.now() })}\n`);

async function loadLibsvmJs() {
  // With a global fetch, it tries to fetch its WebAssembly from a file path.
  globalThis.fetch = undefined;
  return await createRequire(import.meta.url)("libsvm-js/wasm");
}

async function medianTime(runs, work) {
  const times = [];
  for (let run = 0; run < runs; run++) {
    const start = performance.now();
    await work(run);
    times.push(performance.now() - start);
  }
  return median(times);
}

/** A time, and a digest of the result, to compare bit for bit. With `again`, the first call is timed apart. */
async function timeAndDigest(work) {
  const firstMs = job.again ? (await bestTime(work, 1)).ms : undefined;
  const { ms, result } = await bestTime(work, job.runs);
  return { ms, firstMs, result, digest: digestOf(JSON.stringify(result)) };
}

/** A first call: its time, the memory that it adds, and the longest that it holds the event loop. */
async function watched(work) {
  globalThis.gc();
  const [before, start] = [process.memoryUsage().rss, performance.now()];
  let [holdMs, last] = [0, start];
  const tick = () => {
    holdMs = Math.max(holdMs, performance.now() - last);
    last = performance.now();
  };
  const timer = setInterval(tick, 1);
  const result = await work();
  tick();
  clearInterval(timer);
  return {
    result,
    ms: performance.now() - start,
    bytes: process.resourceUsage().maxRSS * 1024 - before,
    holdMs,
  };
}

const tasks = {
  async speed() {
    const fit =
      job.contestant === "libsvm-js" ? libsvmJs(await loadLibsvmJs(), job) : widemargin(await library(), job);
    return fitAndPredict(fit, await load(), announce);
  },

  async large() {
    const { model, X, ...result } = await firstCalls(await library(), job, await load());
    const tied = (await model.classScoresAsync?.(X))?.map(isTied);
    return { ...result, tied, digest: digestOf(model.toBytes()) };
  },

  /** A first fit and the second prediction, on flat single-precision rows as large data comes. */
  async scored() {
    const [svm, data] = [await library(), await load()];
    const [train, test] = [data.train, data.test].map(({ data, columns, indptr, indices, y }) => {
      const pattern = indptr && { indptr: Int32Array.from(indptr), indices: Int32Array.from(indices) };
      return { X: { ...pattern, data: Float32Array.from(data), columns }, y };
    });
    const fitTo = widemargin(svm, job, job.everyCore ? {} : undefined);
    const { ms: fitMs, result: model } = await bestTime(() => fitTo(train), 1);
    const predict = () => (job.everyCore ? model.predictAsync(test.X) : model.predict(test.X));
    await predict();
    const { ms: predictMs } = await bestTime(predict, 1);
    return { fitMs, predictMs, score: model.score(test.X, test.y) };
  },

  async text() {
    const [{ LinearSVC }, [texts, y]] = [await library(), JSON.parse(readFileSync(job.file, "utf8"))];
    const [train, test] = [[0, job.rows], [job.rows]].map((range) => [
      texts.slice(...range),
      y.slice(...range),
    ]);
    const {
      result: model,
      ms,
      bytes,
      holdMs,
    } = await watched(() => LinearSVC.fit(...train, { ...job.options, workers: 0 }));
    const score = model.score(...test);
    const { ms: predictMs } = await bestTime(() => model.predict(test[0]), 1);
    return { fitMs: ms, predictMs, score, holdMs, memoryShare: bytes / train[0].join("").length };
  },

  async fit() {
    const [fitTo, train] = [widemargin(await library(), job, job.extra), asInput((await load()).train)];
    const { ms, firstMs, digest } = await timeAndDigest(() => fitTo(train));
    return { ms, firstMs, digest };
  },

  /** A fit that may be refused. */
  async end() {
    const fitTo = widemargin(await library(), job, { workers: 0, ...(job.hardMargin && { C: Infinity }) });
    const train = asInput((await load()).train);
    const { ms, result } = await bestTime(() => fitTo(train).catch((error) => error));
    return { ms, end: result.code ?? result.summary.status };
  },

  async folds() {
    const [svm, { X, y }] = [await library(), asInput((await load()).train)];
    const { ms, firstMs, digest } = await timeAndDigest(() =>
      svm.crossValidate(svm[job.estimator], X, y, { ...job.options, ...job.extra }),
    );
    return { ms, firstMs, digest };
  },

  async grid() {
    const [svm, { X, y }] = [await library(), asInput((await load()).train)];
    const options = { grid: job.grid, folds: y.map((_, row) => row % job.folds), ...job.extra };
    const { ms, firstMs, digest, result } = await timeAndDigest(() =>
      svm.gridSearch(svm[job.estimator], X, y, options),
    );
    return { ms, firstMs, digest, score: result.best.score };
  },

  async explain() {
    const [svm, data] = [await library(), await load()];
    const [train, { X }] = [data.train, data.test].map(asInput);
    const [model, background] = [await widemargin(svm, job)(train), train.X.slice(0, job.backgroundRows)];
    const timeFor = (rows) => bestTime(() => svm.explain(model, X.slice(0, rows), { background }));
    const [batch, { ms, result }] = [await timeFor(job.batchRows), await timeFor(1)];
    const effects = result[0].effects.map(({ effect }) => effect);
    return { ms, batchRowMs: batch.ms / job.batchRows, effects, supportVectors: model.support.length };
  },

  async firstAndLater() {
    const cpuMs = () => Object.values(process.cpuUsage()).reduce((sum, micros) => sum + micros / 1000, 0);
    return firstAndLater(await library(), job, await load(), cpuMs);
  },

  async firstModel() {
    const train = asInput((await load()).train);
    const start = performance.now();
    await widemargin(await library(), job, {})(train);
    return { ms: performance.now() - start };
  },

  async latency() {
    const { train, test } = await load();
    const [fitTo, input, { X }] = [widemargin(await library(), job, {}), asInput(train), asInput(test)];
    const fitMs = await medianTime(job.fits, () => fitTo(input));
    const model = await fitTo(input);
    const oneRowMs = await medianTime(2000, (run) => model.predict([X[run % X.length]]));
    const batchMs = await medianTime(5, () => model.predict(X));
    return { fitMs, oneRowMs, batchRowMs: batchMs / X.length, supportVectors: model.support.length };
  },

  async scale() {
    const [svm, train] = [await library(), flat((await load()).train)];
    const { result: model, ms, bytes, holdMs } = await watched(() => widemargin(svm, job)(train));

    // Counted from when the abort was due, so that waiting for the event loop is included.
    let abortMs = 0;
    for (const share of [0.02, 0.1, 0.3]) {
      const wait = Math.round(share * Math.min(ms, 5000));
      const [signal, due] = [AbortSignal.timeout(wait), performance.now() + wait];
      await widemargin(svm, job, { workers: 0, signal })(train).catch((error) => {
        if (error !== signal.reason) throw error;
      });
      abortMs = Math.max(abortMs, performance.now() - due);
    }
    return {
      ms,
      bytes,
      holdMs,
      abortMs,
      supportVectors: job.estimator.startsWith("Linear") ? 0 : model.support.length,
    };
  },

  async read() {
    const [readers, text] = [await import("widemargin/data"), readFileSync(job.file, "utf8")];
    globalThis.gc();
    const [before, start] = [process.memoryUsage().rss, performance.now()];
    readers[job.reader](text);
    return { ms: performance.now() - start, bytes: process.resourceUsage().maxRSS * 1024 - before };
  },
};

console.log(JSON.stringify(await tasks[job.task]()));
