// What is timed, the same in Node and in a browser. native.py follows the same rule.

/** Work is repeated until it has taken this long, or been done this often. The best time counts. */
export const REPEAT = { budgetMs: 500, runs: 30 };

export async function bestTime(work, runs = REPEAT.runs) {
  let [ms, spent, result] = [Infinity, 0, undefined];
  for (let run = 0; run < runs && spent < REPEAT.budgetMs; run++) {
    const start = performance.now();
    result = await work();
    const elapsed = performance.now() - start;
    ms = Math.min(ms, elapsed);
    spent += elapsed;
  }
  return { ms, result };
}

/** Both JavaScript libraries get arrays of plain rows, so converting them is part of their time. */
export function asInput({ y, ...X }) {
  if (X.indptr) return { X, y: Array.from(y) };
  const row = (_, r) => Array.from(X.data.subarray(r * X.columns, (r + 1) * X.columns));
  return { X: Array.from(y, row), y: Array.from(y) };
}

export function widemargin(library, { estimator, options }, extra = { workers: 0 }) {
  const all = { ...options, ...extra };
  return ({ X, y }) =>
    estimator === "OneClassSVM" ? library[estimator].fit(X, all) : library[estimator].fit(X, y, all);
}

export function libsvmJs(SVM, { estimator, options: { kernel, C, ...shared } }) {
  const svm = new SVM({
    ...shared,
    type: ["SVC", "NuSVC", "OneClassSVM", "SVR", "NuSVR"].indexOf(estimator),
    kernel: ["linear", "poly", "rbf", "sigmoid"].indexOf(kernel),
    cost: C,
    tolerance: 0.001,
    cacheSize: 500,
    quiet: true,
  });
  return ({ X, y }) => {
    svm.train(X, y);
    return svm;
  };
}

/** Whether two classes have the most votes. Each library settles that in its own way. */
export function isTied(scores) {
  const [best, next] = scores.map(Math.round).sort((a, b) => b - a);
  return best === next;
}

/** `announce` hears which time is about to be taken, and what is known so far. */
export async function fitAndPredict(fitTo, data, announce = () => {}) {
  const [train, test] = [data.train, data.test].map(asInput);
  announce("fitMs");
  const { ms: fitMs, result: model } = await bestTime(() => fitTo(train));
  announce("predictMs", { fitMs });
  const { ms: predictMs, result } = await bestTime(() => model.predict(test.X));
  const tied = model.classScores?.(test.X).map(isTied);
  return { fitMs, predictMs, predictions: Array.from(result), tied, supportVectors: model.support?.length };
}

/** One fit and one `predictAsync` with the options `job.extra`, on flat single-precision rows as large data comes. */
export async function firstCalls(library, job, { train, test }) {
  const [input, { X }] = [train, test].map(({ data, columns, y }) => ({
    X: { data: Float32Array.from(data), columns },
    y,
  }));
  const { ms: fitMs, result: model } = await bestTime(() => widemargin(library, job, job.extra)(input), 1);
  const { ms: predictMs, result: predictions } = await bestTime(() => model.predictAsync(X, job.extra), 1);
  return { fitMs, predictMs, predictions, model, X };
}

/** A program's first fit and a later one, with the options `job.extra`. `cpuMs` reads a clock of processor time. */
export async function firstAndLater(library, job, { train: { y, ...X } }, cpuMs = () => Number.NaN) {
  const fit = () => widemargin(library, job, job.extra)({ X, y });
  const before = cpuMs();
  const { ms: firstMs } = await bestTime(fit, 1);
  const firstCpuMs = cpuMs() - before;
  return { firstMs, firstCpuMs, laterMs: (await bestTime(fit)).ms };
}

/** Rebuilds the data that `staged` wrote, from a function that gives a file's bytes. */
export async function readStaged({ arrays, columns }, read) {
  const data = { train: { columns }, test: { columns } };
  for (const file of arrays) {
    const [part, name] = file.split(".");
    data[part][name] = new Float64Array(await read(file));
  }
  return data;
}
