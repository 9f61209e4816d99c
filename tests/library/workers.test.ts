// Each process here must end by itself, which shows that an idle pool does not keep Node alive.
import { availableParallelism } from "node:os";
import { expect, test } from "vitest";
import { inOwnProcess } from "./helpers.ts";

test.runIf(availableParallelism() > 1)("pairs, folds and cells give the same bits on workers", async () => {
  const jobs = await inOwnProcess(async ({ SVC, SVR, crossValidate, gridSearch }, clouds) => {
    let results = 0;
    // A helper is done too, possibly after the fit that it joined, but has fitted nothing.
    const hasFitted = ({ outcomes }) => outcomes.some(({ machineCount, heldOut }) => machineCount || heldOut);
    const hear = ({ type, result }) => type === "done" && hasFitted(result) && results++;
    process.on("worker", (worker) => worker.on("message", hear));
    const { X, y, values } = clouds(5000, { columns: 8, classes: 4 });
    const many = clouds(16_000, { columns: 8, classes: 6 });
    const runs = [
      (workers) => gridSearch(SVC, X, y, { workers, folds: 3, grid: { C: [1, 4], gamma: [0.1, 0.3] } }),
      (workers) => SVC.fit(X, y, { workers, probability: true }),
      (workers) => crossValidate(SVR, X, values, { workers }),
      (workers) => SVC.fit(many.X, many.y, { workers }),
      (workers) =>
        SVC.fit(
          many.X,
          many.y.map((label) => label >> 1),
          { workers },
        ),
    ];
    const outcomes = [];
    for (const run of runs) {
      results = 0;
      const alone = JSON.stringify(await run(0));
      const stayed = results === 0;
      outcomes.push({ stayed, same: alone === JSON.stringify(await run(undefined)), spread: results > 0 });
    }
    return outcomes;
  });
  expect(jobs).toEqual(Array(5).fill({ stayed: true, same: true, spread: true }));
});

test.runIf(availableParallelism() > 1)("a helper joins one long fit, and changes no bit", async () => {
  const outcomes = await inOwnProcess(async ({ SVC, SVR }, clouds) => {
    let pieces = 0;
    const now = performance.now.bind(performance);
    // Each fit stays on this thread and looks slow. It dawdles until its helper has sent a piece.
    performance.now = () => 20 * now();
    const { onmessage } = Object.getOwnPropertyDescriptors(MessagePort.prototype);
    Object.defineProperty(MessagePort.prototype, "onmessage", {
      set(listener) {
        onmessage.set.call(this, (event) => {
          pieces += Number(Boolean(event.data.results));
          listener(event);
        });
      },
    });
    const sleep = new Int32Array(new SharedArrayBuffer(4));
    const onProgress = ({ fraction }) => pieces || fraction === 1 || Atomics.wait(sleep, 0, 0, 100);
    const [wide, long] = [clouds(4000, { columns: 400, apart: 0.05 }), clouds(9000, { columns: 4 })];
    const outcomes = [];
    for (const run of [
      (options) => SVC.fit(wide.X, wide.y, options),
      (options) => SVR.fit(long.X, long.values, options),
    ]) {
      pieces = 0;
      const bytes = async (options) => Buffer.from((await run(options)).toBytes());
      const same = (await bytes({ workers: 0 })).equals(await bytes({ onProgress }));
      outcomes.push({ same, helped: pieces > 0 });
    }
    return outcomes;
  });
  expect(outcomes).toEqual(Array(2).fill({ same: true, helped: true }));
});

test.runIf(availableParallelism() > 1)("another job takes a helper's worker, and does not wait", async () => {
  const outcome = await inOwnProcess(async ({ SVC }, clouds) => {
    const helping = new Promise((resolve) =>
      process.on("worker", (worker) => {
        const post = worker.postMessage.bind(worker);
        worker.postMessage = (request, transfer) => {
          post(request, transfer);
          if (request.helps) resolve();
        };
      }),
    );
    const [endless, control] = [clouds(200_000, { columns: 8, apart: 0.2 }), new AbortController()];
    const first = SVC.fit(endless.X, endless.y, { C: 1000, signal: control.signal }).catch(
      ({ name }) => name,
    );
    await helping;
    const { X, y } = clouds(80_000, { apart: 4 });
    const { status } = (await SVC.fit(X, y)).summary;
    control.abort();
    return [status, await first];
  });
  expect(outcome).toEqual(["optimal", "AbortError"]);
});

test("predictAsync gives the same bits on workers, even if one dies", async () => {
  const outcome = await inOwnProcess(async ({ SVC }, clouds) => {
    const { X, y } = clouds(3000, { columns: 8, classes: 3, apart: 0.3 });
    const [model, rows] = [await SVC.fit(X, y, { workers: 0 }), clouds(50_000, { columns: 8 }).X];
    let chunks = 0;
    process.on("worker", (worker) =>
      worker.on("message", ({ type }) => type === "values" && ++chunks === 3 && worker.terminate()),
    );
    const expected = JSON.stringify(model.classScores(rows));
    const stayed = JSON.stringify(await model.classScoresAsync(rows, { workers: 0 })) === expected && !chunks;
    return [stayed, JSON.stringify(await model.classScoresAsync(rows)) === expected, chunks > 3];
  });
  expect(outcome).toEqual([true, true, true]);
});

test("small jobs start no worker", async () => {
  const started = await inOwnProcess(async ({ SVC, crossValidate }, clouds) => {
    let count = 0;
    process.on("worker", () => count++);
    // A clock that stands still, so that a busy machine cannot make them look slow.
    performance.now = () => 1;
    const { X, y } = clouds(300, { classes: 3 });
    await Promise.all([SVC.fit(X, y), SVC.fit(X, y, { probability: true }), crossValidate(SVC, X, y)]);
    await new Promise(setImmediate);
    return count;
  });
  expect(started).toBe(0);
});

test.runIf(availableParallelism() > 1)("a small job that proves slow starts a worker", async () => {
  const started = await inOwnProcess(async ({ SVC, crossValidate }, clouds) => {
    let [count, clock] = [0, 0];
    process.on("worker", () => count++);
    performance.now = () => (clock += 10);
    const { X, y } = clouds(300);
    await crossValidate(SVC, X, y);
    return count;
  });
  expect(started).toBe(1);
});

test("an error arrives whole from a worker", async () => {
  const outcome = await inOwnProcess(async ({ SVC, SvmError }, clouds) => {
    let started = false;
    process.on("worker", () => {
      started = true;
    });
    const { X, y } = clouds(80_000);
    const error = await SVC.fit(X, y, { kernel: "poly", degree: 1, C: Infinity }).catch((thrown) => thrown);
    return [started, error instanceof SvmError, error.code, error.witness.length];
  });
  expect(outcome).toEqual([true, true, "not-separable", 80_000]);
});

test("a worker that dies gets one retry, then a clear error, and the next call works", async () => {
  const outcome = await inOwnProcess(async ({ SVC }, clouds) => {
    let deaths = 0;
    process.on("worker", (worker) => {
      const post = worker.postMessage.bind(worker);
      worker.postMessage = (request, transfer) => {
        post(request, transfer);
        if (request.type === "run" && !request.helps && deaths-- > 0) worker.terminate();
      };
    });
    const { X, y } = clouds(80_000, { apart: 4 });
    const expected = JSON.stringify(await SVC.fit(X, y, { workers: 0 }));
    const outcomes = [];
    for (deaths of [1, 2, 0])
      outcomes.push(
        await SVC.fit(X, y).then(
          (model) => JSON.stringify(model) === expected,
          (error) => error.code,
        ),
      );
    return outcomes;
  });
  expect(outcome).toEqual([true, "worker-failed", true]);
});

test("where workers cannot start, the calling thread trains", async () => {
  const status = await inOwnProcess(async ({ SVC }, clouds) => {
    process.on("worker", (worker) => worker.terminate());
    const { X, y } = clouds(80_000, { apart: 4 });
    return (await SVC.fit(X, y)).summary.status;
  });
  expect(status).toBe("optimal");
});

test("an aborted fit does not keep Node alive, on a worker or off", async () => {
  const reasons = await inOwnProcess(async ({ SVC }, clouds) => {
    const { X, y } = clouds(200_000, { columns: 8, apart: 0.2 });
    const run = (workers) => SVC.fit(X, y, { C: 1000, workers, signal: AbortSignal.timeout(300) });
    return Promise.all([0, 1].map((workers) => run(workers).catch((error) => error.name)));
  });
  expect(reasons).toEqual(["TimeoutError", "TimeoutError"]);
});

test("a large X that is lent to a worker comes back for the model", async () => {
  const outcome = await inOwnProcess(async ({ SVC }, clouds) => {
    const { X, y } = clouds(24_000, { columns: 180, apart: 2 });
    const model = await SVC.fit(X, y, { workers: 1 });
    return [
      model.score(X.slice(0, 50), y.slice(0, 50)),
      `${model.supportVectors[0]}` === `${X[model.support[0]]}`,
    ];
  });
  expect(outcome).toEqual([1, true]);
});
