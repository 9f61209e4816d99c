// The pool of Web Workers, in a page that holds nothing but the library.
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "@playwright/test";

const dist = fileURLToPath(new URL("../../dist", import.meta.url));

/** The same rows in Node and in the page. */
function problem(rows, classes) {
  const y = Array.from({ length: rows }, (_, row) => row % classes);
  const X = y.map((label, row) =>
    [1, 2, 3, 4].map((c) => ((row * row * c * 7919) % 1009) / 300 + ((label * c) % 3)),
  );
  return { X, y };
}

/** Two classes that overlap so much that most rows are support vectors. */
function noisy(rows) {
  const X = Array.from({ length: rows }, (_, row) =>
    [7919, 104_729].map((prime) => ((row * prime) % 10_007) / 5000),
  );
  return { X, y: X.map(([a], row) => Number(a + (row % 7) > 4)) };
}

/** Gives the page `svm`, `problem`, and `spawned`: every worker that it starts. */
async function openLibrary(page, policy = "") {
  await page.route("**/library/**/*.js", (route) =>
    route.fulfill({ path: join(dist, route.request().url().split("/library/")[1]) }),
  );
  await page.route("**/library/", (route) =>
    route.fulfill({
      contentType: "text/html",
      body: "<title>Library</title>",
      headers: { "content-security-policy": policy },
    }),
  );
  await page.goto("library/");
  await page.evaluate(`(async () => {
    window.spawned = [];
    window.Worker = class extends Worker {
      constructor(...settings) {
        super(...settings);
        spawned.push(this);
      }
    };
    window.problem = ${problem};
    window.svm = await import("./index.js");
  })()`);
}

async function search({ gridSearch, SVC }, { X, y }, workers) {
  const options = { workers, probability: true, folds: 3, grid: { C: [1, 8], gamma: [0.1, 1] } };
  const result = await gridSearch(SVC, X, y, options);
  return JSON.stringify([result, result.model.predictProba(X.slice(0, 50))]);
}

test("workers, the page's own thread and Node give the same bits", async ({ page }) => {
  await openLibrary(page);
  const expected = await search(await import("../../dist/index.js"), problem(3000, 3), 0);
  expect(await page.evaluate(`(${search})(svm, problem(3000, 3), 0)`)).toBe(expected);
  expect(await page.evaluate("spawned.length")).toBe(0);
  expect(await page.evaluate(`(${search})(svm, problem(3000, 3))`)).toBe(expected);
  const [started, cores] = await page.evaluate("[spawned.length, navigator.hardwareConcurrency]");
  expect(started).toBeGreaterThanOrEqual(Math.min(2, cores));
  expect(started).toBeLessThanOrEqual(cores);
});

test("in a page with no shared memory, one long fit and its prediction use two workers", async ({ page }) => {
  await openLibrary(page);
  test.skip((await page.evaluate("navigator.hardwareConcurrency")) < 2);
  const run = async ({ SVC }, { X, y }, workers) => {
    const model = await SVC.fit(X, y, { workers, gamma: 2 });
    return JSON.stringify([model, Array.from(await model.decisionFunctionAsync(X, { workers }))]);
  };
  await page.evaluate(`{
    const { postMessage } = Worker.prototype;
    window.asked = new Set();
    Worker.prototype.postMessage = function (request, transfer) {
      asked.add(request.type);
      postMessage.call(this, request, transfer);
    };
  }`);
  const expected = await run(await import("../../dist/index.js"), noisy(30_000), 0);
  expect(await page.evaluate(`(${run})(svm, (${noisy})(30_000), 2)`)).toBe(expected);
  expect(await page.evaluate("[crossOriginIsolated, asked.has('helper'), asked.has('predict')]")).toEqual([
    false,
    true,
    true,
  ]);
});

test("an aborted fit frees its worker for the next", async ({ page }) => {
  await openLibrary(page);
  const outcome = await page.evaluate(async () => {
    const { X, y } = problem(100_000, 2);
    const controller = new AbortController();
    const options = {
      gamma: 5,
      C: 1000,
      signal: controller.signal,
      onProgress: () => controller.abort("enough"),
    };
    const reason = await svm.SVC.fit(X, y, options).catch((error) => error);
    return [reason, (await svm.SVC.fit([[0], [1]], ["a", "b"])).predict([[1]])[0]];
  });
  expect(outcome).toEqual(["enough", "b"]);
});

test("a worker that is closed in silence gets a retry", async ({ page }) => {
  await openLibrary(page);
  const outcome = await page.evaluate(async () => {
    const { X, y } = problem(200, 2);
    const before = await svm.SVC.fit(X, y);
    spawned[0].terminate();
    return [JSON.stringify(await svm.SVC.fit(X, y)) === JSON.stringify(before), spawned.length];
  });
  expect(outcome).toEqual([true, 2]);
});

test("a policy that forbids workers leaves the page's thread to train", async ({ page }) => {
  await openLibrary(page, "worker-src 'none'");
  expect(await page.evaluate(async () => (await svm.SVC.fit([[0], [1]], [0, 1])).predict([[1]]))).toEqual([
    1,
  ]);
});
