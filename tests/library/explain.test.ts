import fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  explain,
  LinearSVC,
  LinearSVR,
  loadLibsvmModel,
  loadModel,
  OneClassSVM,
  permutationImportance,
  rocCurve,
  SVC,
  SVR,
} from "widemargin";
import { readRecords } from "widemargin/data";
import {
  argmax,
  clouds,
  dot,
  expectClose,
  expectError,
  KINDS,
  randomOf,
  range,
  sparse,
  sum,
  targetsOf,
  train,
} from "./helpers.ts";

const effectsOf = ({ effects }) => effects.map(({ effect }) => effect);
const namesOf = ({ effects }) => effects.map(({ name }) => name);
const total = (explanation) => explanation.base + sum(effectsOf(explanation));
const factorial = (n) => (n < 2 ? 1 : n * factorial(n - 1));

/** The definition, over every set of players. `f` takes many rows, which are arrays or records. */
function shapley(f, x, background, players = Object.keys(x)) {
  const sets = range(2 ** players.length);
  const has = (set, j) => (set >> j) & 1;
  const mixed = (set, z) =>
    Object.assign(structuredClone(z), ...players.map((key, j) => has(set, j) && { [key]: x[key] }));
  const worth = sets.map((set) => sum(f(background.map((z) => mixed(set, z)))) / background.length);
  return players.map((_, j) =>
    sum(
      sets.map((set) => {
        const size = sum(players.map((_, l) => has(set, l)));
        const ways = factorial(size) * factorial(players.length - size - 1);
        return has(set, j) ? 0 : (ways / factorial(players.length)) * (worth[set | (1 << j)] - worth[set]);
      }),
    ),
  );
}

/** f in double precision, which `decisionFunction` does not always use. */
const preciseF = (model) => (rows) => {
  const [k, coef] = [model.kernelMatrix(rows, model.supportVectors), [...model.dualCoef]];
  return rows.map((_, row) => dot(coef, k.subarray(row * coef.length)) + model.intercept);
};
const fOf = (model) =>
  model.params.kernel === "linear" ? (rows) => model.decisionFunction(rows) : preciseF(model);

describe("exact effects", () => {
  test("a line's are its weights times the distances from the background's mean", async () => {
    const model = await SVC.fit(
      [
        [0, 0],
        [2, 4],
      ],
      ["a", "b"],
      { kernel: "linear", C: Infinity },
    );
    const [explanation] = await explain(model, [[6, 0]], {
      background: [
        [0, 0],
        [2, 10],
      ],
    });
    // f = 0.2 x₀ + 0.4 x₁ − 1.
    expectClose([explanation.base, ...effectsOf(explanation)], [1.2, 1, -2]);
    expect(namesOf(explanation)).toEqual(["0", "1"]);
    expect(Object.keys(explanation)).toEqual(["base", "effects"]);
  });

  test("are the definition's for every estimator, scaling and form of rows", () =>
    fc.assert(
      fc.asyncProperty(
        fc.record({
          kind: fc.constantFrom(...KINDS),
          kernel: fc.constantFrom("linear", "rbf", "rbf"),
          scaling: fc.constantFrom(undefined, "standard", "range"),
          gamma: fc.constantFrom("scale", 0.01, 3, 200),
          columns: fc.integer({ min: 1, max: 7 }),
          backgroundRows: fc.constantFrom(1, 3, 35),
          forms: fc.array(fc.boolean(), { minLength: 3, maxLength: 3 }),
          seed: fc.nat(1000),
        }),
        async ({ kind, columns, backgroundRows, forms, seed, ...options }) => {
          const [made, random] = [clouds(50, { columns, seed, apart: 4 }), randomOf(seed)];
          const X = made.X.map((row) => row.map((value, c) => (c > 0 && random() < 0.5 ? 0 : value)));
          const [fitted, rows, background] = [X, X.slice(-2), X.slice(0, backgroundRows)].map((part, at) =>
            forms[at] ? sparse(part) : part,
          );
          const model = await train(kind, fitted, targetsOf(kind, made), options);
          for (const [row, explanation] of (await explain(model, rows, { background })).entries()) {
            const x = X[48 + row];
            expectClose(effectsOf(explanation), shapley(fOf(model), x, X.slice(0, backgroundRows)), 1e-9);
            expectClose(total(explanation), fOf(model)([x])[0], 1e-9);
          }
        },
      ),
      { seed: 1, numRuns: 60 },
    ));

  test.each([1e-3, 0.05, 1, 50])(
    "stay exact with fewer nodes than 500 columns call for, at gamma %d",
    async (gamma) => {
      // The columns are alike, so each has the same share of f(x) − f(z).
      const [x, z, other] = [0, 1, 0.4].map((value) => Array(500).fill(value));
      const model = await SVR.fit([x, z, other], [1, -1, 0.5], { gamma, epsilon: 0 });
      const [[explanation], [own, base]] = [
        await explain(model, [x], { background: [z] }),
        preciseF(model)([x, z]),
      ];
      expectClose(effectsOf(explanation), Array(500).fill((own - base) / 500), 1e-13);
    },
  );

  test("keep their digits far from the origin", async () => {
    const { X, y } = clouds(60, { columns: 3 });
    const far = X.map((row) => row.map((value) => value + 1e9));
    const [near, distant] = await Promise.all(
      [X, far].map(async (rows) =>
        explain(await SVC.fit(rows, y, { gamma: 0.3, tol: 1e-7 }), [rows[0]], {
          background: rows.slice(1, 9),
        }),
      ),
    );
    expectClose(effectsOf(distant[0]), effectsOf(near[0]), 1e-4);
  });

  test("of a row do not depend on the rows beside it", async () => {
    const { X, y } = clouds(70, { columns: 5 });
    const [model, background] = [await SVC.fit(X, y), X.slice(0, 40)];
    expect((await explain(model, X, { background }))[37]).toEqual(
      (await explain(model, [X[37]], { background }))[0],
    );
  });

  test("serve a budget's model, a saved one, and LIBSVM's with rows of any width", async () => {
    const { X, y } = clouds(200, { columns: 3 });
    const [model, background] = [
      await SVC.fit(X, y, { maxSupportVectors: 8, scaling: "range" }),
      X.slice(1, 4),
    ];
    const expected = shapley(preciseF(model), X[0], background);
    for (const like of [model, await loadModel(model.toBytes()), await loadModel(JSON.stringify(model))])
      expectClose(effectsOf((await explain(like, [X[0]], { background }))[0]), expected, 1e-5);
    const imported = await loadLibsvmModel((await SVC.fit(X, y)).toLibsvm().model);
    const [wide] = await explain(imported, [[...X[0], 1]], { background: [[1, 2]] });
    expectClose(effectsOf(wide), shapley(preciseF(imported), [...X[0], 1], [[1, 2, 0, 0]]), 1e-9);
  });
});

describe("sampled effects", () => {
  const { X, y } = clouds(60, { columns: 5 });
  const background = X.slice(1, 4);
  const laplacian = (a, b) => Math.exp(-sum(a.map((value, c) => Math.abs(value - b[c]))) / 5);

  test("are exact for a quadratic kernel, even from one pair of orders", async () => {
    const model = await SVC.fit(X, y, { kernel: "poly", degree: 2, coef0: 1, scaling: "standard" });
    const [explanation] = await explain(model, sparse([X[0]]), { background, samples: 1 });
    expectClose(effectsOf(explanation), shapley(preciseF(model), X[0], background), 1e-9);
  });

  test.each([["poly"], ["sigmoid"], [laplacian]])(
    "sum to f, approach the definition and follow the seed: %s",
    async (kernel) => {
      const model = await SVC.fit(X, y, { kernel });
      const exact = shapley(preciseF(model), X[0], background);
      const errorOf = (explanation) =>
        Math.hypot(...effectsOf(explanation).map((effect, j) => effect - exact[j])) / Math.hypot(...exact);
      const once = async (options) => (await explain(model, [X[0]], { background, ...options }))[0];
      const [few, many] = [await once({ samples: 6 }), await once({ samples: 2000 })];
      expectClose(total(few), preciseF(model)([X[0]])[0], 1e-9);
      expect(errorOf(many)).toBeLessThan(Math.min(0.02, errorOf(few)));
      expect((await explain(model, [X[9], X[0]], { background, samples: 6 }))[1]).toEqual(few);
      expect(await once({ samples: 6, seed: 1 })).not.toEqual(few);
    },
  );

  test("of many columns sum to f, and are 0 where the row is as the background", async () => {
    const wide = clouds(30, { columns: 80 }).X.map((row) => [7, ...row]);
    const model = await OneClassSVM.fit(wide, { kernel: "poly" });
    const [explanation] = await explain(model, [wide[0]], { background: [wide[1]], samples: 2 });
    expectClose(total(explanation), preciseF(model)([wide[0]])[0], 1e-9);
    expect(effectsOf(explanation).map(Boolean)).toEqual(range(81).map(Boolean));
  });
});

describe("a table's own columns", () => {
  const random = randomOf(3);
  const records = range(90).map((row) => ({
    size: row % 9 ? random() : null,
    colour: ["red", "green", "blue"][row % 3],
    day: new Date(Date.UTC(2023, 0, 1 + Math.floor(900 * random()))).toISOString().slice(0, 10),
    noise: random(),
  }));
  const prices = records.map(({ size, colour }) => (size ?? 0.5) * (colour === "red" ? 3 : 1));
  const { X, y, schema } = readRecords(
    records.map((record, row) => ({ ...record, price: prices[row] })),
    { target: "price" },
  );

  test.each([{ kernel: "linear" }, { kernel: "rbf" }, { kernel: "poly", degree: 2 }])(
    "play whole, with gaps filled: %o",
    async (options) => {
      const model = await SVR.fit(X, y, { ...options, schema, scaling: "standard" });
      const background = records.slice(7, 12);
      const [explanation] = await explain(model, [records[0]], { background });
      expect(model.columns).toBeGreaterThan(6);
      expect(namesOf(explanation)).toEqual(["size", "colour", "day", "noise"]);
      expectClose(
        effectsOf(explanation),
        shapley((rows) => model.predict(rows), records[0], background),
        1e-4,
      );
      expectClose(
        effectsOf((await explain(model, [X[0]], { background: X.slice(7, 12) }))[0]),
        effectsOf(explanation),
        1e-12,
      );
    },
  );

  test("are shuffled whole for their importance", async () => {
    const model = await SVR.fit(X, y, { schema, scaling: "range", C: 10, epsilon: 0.01 });
    const found = await permutationImportance(model, records, y);
    const [size, colour, day, noise] = found.map(({ importance }) => importance);
    expect(found.map(({ name }) => name)).toEqual(["size", "colour", "day", "noise"]);
    expect(Math.min(size, colour)).toBeGreaterThan(10 * Math.max(day, noise));
    expect(await permutationImportance(model, X, y, { features: ["colour"] })).toEqual([found[1]]);
    await expectError(
      () => permutationImportance(model, X, y, { features: ["color"] }),
      { option: "features" },
      /"color"/,
    );
  });
});

describe("several classes", () => {
  const { X, y } = clouds(120, { columns: 3, classes: 4 });
  const background = X.slice(-3);

  test.each([
    ["pairs", () => SVC.fit(X, y)],
    ["linear pairs", () => SVC.fit(X, y, { kernel: "linear" })],
    ["a budget", () => SVC.fit(X, y, { maxSupportVectors: 12 })],
    ["probabilities", () => SVC.fit(X, y, { probability: true, classWeight: { 0: 5 } })],
    ["rejection", () => SVC.fit(X, y, { reject: 0.4 })],
    ["one against the rest", () => LinearSVC.fit(X, y)],
  ])("the top class is explained against the runner-up: %s", async (_, make) => {
    const [model, rows] = [await make(), X.slice(0, 20)];
    const [scores, predicted] = [model.classScores(rows), model.predict(rows)];
    for (const [row, explanation] of (await explain(model, rows, { background })).entries()) {
      const { label, against } = explanation;
      expect([label, against]).toEqual([
        predicted[row] ?? argmax(scores[row]),
        argmax(scores[row].with(label, -Infinity)),
      ]);
      const f = (some) =>
        model.kind === "LinearSVC"
          ? model.classScores(some).map((own) => own[label] - own[against])
          : model
              .pair(label, against)
              .decisionFunction(some)
              .map((value) => Math.sign(label - against) * value);
      expectClose(effectsOf(explanation), shapley(f, rows[row], background), 1e-4);
      expectClose(total(explanation), f([rows[row]])[0], 1e-4);
    }
  });

  test("label names another class, of two as well", async () => {
    const model = await SVC.fit(X, y);
    const [top] = model.predict([X[0]]);
    expect(await explain(model, [X[0]], { background, label: (top + 2) % 4 })).toMatchObject([
      { label: (top + 2) % 4, against: top },
    ]);
    const two = await SVC.fit(
      X,
      y.map((label) => label > 1),
    );
    const [[plain], [turned]] = [
      await explain(two, [X[0]], { background }),
      await explain(two, [X[0]], { background, label: false }),
    ];
    expect(turned).toMatchObject({ label: false, against: true, base: -plain.base });
    expectClose(
      effectsOf(turned),
      effectsOf(plain).map((effect) => -effect),
      0,
    );
  });

  test.each([1, 2, 3])("one of %d tags is explained against nothing", async (count) => {
    const tags = ["a", "b", "c"].slice(0, count);
    const model = await LinearSVC.fit(
      X,
      X.map((row) => tags.filter((_, c) => row[c] > 0)),
    );
    const scores = model.classScores(X.slice(0, 9));
    for (const label of [undefined, tags.at(-1)])
      for (const [row, explanation] of (
        await explain(model, X.slice(0, 9), { background, label })
      ).entries()) {
        expect(explanation.label).toBe(label ?? tags[argmax(scores[row])]);
        expect(explanation).not.toHaveProperty("against");
        expectClose(total(explanation), scores[row][tags.indexOf(explanation.label)], 1e-4);
      }
  });
});

describe("text", () => {
  const texts = [
    "My parcel is late",
    "late parcel again!",
    "the box is lost",
    "Refund my card",
    "card charged twice",
    "the refund is wrong",
  ];
  const teams = ["post", "post", "post", "money", "money", "money"];

  test.each([{}, { words: [1, 2] }, { chars: [2, 4] }, { words: [1, 2], chars: [2, 5] }])(
    "is explained by word, with no background: %o",
    async (text) => {
      const model = await LinearSVC.fit(texts, teams, { text });
      const given = ["Late parcel, ЖЖЖ refund.Card", "ЖЖЖ", ""];
      const explanations = await explain(await loadModel(model.toBytes()), given);
      expectClose(explanations.map(total), model.decisionFunction(given), 1e-6);
      expect(explanations.map(namesOf)).toEqual([["late", "parcel", "refund", "card"], [], []]);
      expect(effectsOf(explanations[0]).map(Math.sign)).toEqual([1, 1, -1, -1]);
      expectClose(explanations[0].base, model.intercept);
      expect(await explain(model, [{ text: given[0] }])).toEqual(await explain(model, [given[0]]));
    },
  );

  test.each([
    [LinearSVC, {}],
    [LinearSVC, { scaling: "standard" }],
    [SVC, { kernel: "linear" }],
    [SVC, { kernel: "rbf" }],
  ])(
    "a table's one text column goes by word too, however many texts come together (%#)",
    async (Estimator, options) => {
      const records = texts.map((note, row) => ({ note, team: teams[row] }));
      const { X, y, schema } = readRecords(records, { target: "team", freeText: ["note"] });
      const model = await Estimator.fit(X, y, { ...options, schema });
      const given = range(40).map((row) => texts[Math.floor(row / 7)]);
      const explanations = await explain(model, given);
      expectClose(explanations.map(total), model.decisionFunction(given), 1e-4);
      expect(explanations.map(namesOf)).toEqual(given.map((text) => text.toLowerCase().match(/\w+/g)));
    },
  );

  test("a run of words is shared equally, and a background's words count by their absence", async () => {
    const model = await LinearSVR.fit(texts, [1, 2, 1, -1, -2, -1], { text: { words: [2, 2] } });
    const half = model.coef[model.schema.features[0].terms.indexOf("late parcel")] / 2;
    expectClose(effectsOf((await explain(model, ["late parcel"]))[0]), [half, half]);
    expectClose(effectsOf((await explain(model, [""], { background: ["late parcel"] }))[0]), [-half, -half]);
  });
});

describe("records", () => {
  const notes = ["late parcel", "wrong bill", "lost parcel", "double bill"];
  const records = notes.map((Note, i) => ({ Note, team: i % 2 ? "money" : "post" }));
  const { X, y, schema } = readRecords(records, { freeText: ["Note"], text: { chars: [3, 4] } });
  const namesOf = ([{ effects }]) => effects.map(({ name }) => name);

  test("give words and not their parts, however the member is spelt, and so does a background", async () => {
    const model = await LinearSVC.fit(X, y, { schema });
    expect(namesOf(await explain(model, [{ note: "Late parcel" }]))).toEqual(["late", "parcel"]);
    const against = await explain(model, ["late"], { background: [records[1]] });
    expect(namesOf(against).sort()).toEqual(["bill", "late", "wrong"]);
  });

  test("are refused in the caller's own words", async () => {
    const table = readRecords([
      { X: 1, kind: "a" },
      { X: 2, kind: "b" },
    ]);
    const model = await SVC.fit(table.X, table.y, { schema: table.schema });
    await expect(explain(model, [{ X: 1 }], { background: [{ X: "X" }] })).rejects.toThrow(
      /of background, column "X": "X" is/,
    );
    await expect(explain(model, { X: 1 })).rejects.toThrow(/or \[record\]/);
  });
});

describe("importance", () => {
  const { X } = clouds(400, { columns: 3, apart: 0 });

  test("of a line's column is twice its share of the variance, in any form of rows", async () => {
    const y = X.map(([a, b]) => 2 * a + b);
    const model = await LinearSVR.fit(X, y, { C: 100 });
    const found = await permutationImportance(model, X, y, { repeats: 20 });
    expectClose(
      found.map(({ importance }) => importance),
      [1.6, 0.4, 0],
      0.15,
    );
    expect(found[0].deviation).toBeGreaterThan(0.01);
    expect(await permutationImportance(model, sparse(X), y, { repeats: 20 })).toEqual(found);
    expect(await permutationImportance(model, X, y, { repeats: 20, seed: 1 })).not.toEqual(found);
  });

  test("counts rows by their weights, and can be aborted", async () => {
    const y = X.map(([a]) => a > 1.3);
    const model = await SVC.fit(X, y, { kernel: "linear", C: 100 });
    const [[plain], [rare]] = [
      await permutationImportance(model, X, y),
      await permutationImportance(model, X, y, { sampleWeight: y.map(Number) }),
    ];
    expect([plain.importance < 0.25, rare.importance > 0.75]).toEqual([true, true]);
    await expect(permutationImportance(model, X, y, { signal: AbortSignal.abort("stop") })).rejects.toBe(
      "stop",
    );
  });

  const falls = async (model, y, scoring, rows = X) =>
    (await permutationImportance(model, rows, y, { scoring })).map(({ importance }) => importance);
  const rare = X.map(([a]) => a > 1.3);

  test("by the scoring that model.score has, is the same, also with new labels and gaps in y", async () => {
    const [sums, names] = [X.map(([a, b]) => a + b), X.map(([a, b]) => (a > 0.5 ? "p" : b > 0 ? "q" : "r"))];
    const tags = X.map(([a, b]) => [...(a > 0 ? ["p"] : []), ...(b > 0 ? ["q"] : [])]);
    for (const [model, y, scoring] of [
      [await SVC.fit(X, names, { reject: 0.1 }), names.with(0, "new"), "accuracy"],
      [
        await SVC.fit(X, rare, { threshold: { recall: 0.9 }, missing: "fill" }),
        rare.with(0, NaN),
        "accuracy",
      ],
      [(await SVC.fit(X, names)).pair("p", "q"), names, "accuracy"],
      [await LinearSVC.fit(X, tags), tags.with(0, ["new"]), "f1-micro"],
      [await SVR.fit(X, sums, { missing: "fill" }), sums.with(0, NaN), "r2"],
      [await OneClassSVM.fit(X, { falseAlarms: 0.1 }), rare.map((is) => (is ? -1 : 1)), "accuracy"],
    ])
      expectClose(await falls(model, y, scoring), await falls(model, y), 1e-12);
  });

  test("by another scoring, sees a rare class, and is the rise in a loss", async () => {
    const model = await SVC.fit(X, rare, { kernel: "linear", C: 100 });
    const auc = (y, _, { classScores }) =>
      rocCurve(
        y,
        classScores.map(([, score]) => score),
      ).auc;
    expectClose(await falls(model, rare, "balanced-accuracy"), [0.5, 0, 0], 0.05);
    expectClose(await falls(model, rare, "roc-auc"), await falls(model, rare, auc), 1e-12);
    const y = X.map(([a, b]) => 2 * a + b);
    const line = await LinearSVR.fit(X, y, { C: 100 });
    const variance = dot(y, y) / y.length - (sum(y) / y.length) ** 2;
    expectClose(
      await falls(line, y, "mse"),
      (await falls(line, y)).map((fall) => fall * variance),
      1e-9,
    );
    await expectError(() => falls(model, rare, "mse"), { option: "scoring" }, /"balanced-accuracy"/);
    await expectError(() => falls(model, rare, "log-loss"), { option: "scoring" }, /probability: true/);
    await expectError(() => falls(model, [true], "roc-auc", [X[0]]), { code: "invalid-data" }, /no score/);
  });
});

describe("control and refusals", () => {
  const { X, y } = clouds(600, { columns: 8, apart: 0.3 });

  test.each(["rbf", "poly"])("a timer can abort in the middle of one row: %s", async (kernel) => {
    const [model, controller, reports] = [await SVC.fit(X, y, { kernel }), new AbortController(), []];
    await explain(model, [X[0]], { background: [X[1]] });
    setTimeout(() => controller.abort("stop"), 20);
    const options = {
      background: range(20).flatMap(() => X),
      signal: controller.signal,
      onProgress: (report) => reports.push(report),
    };
    await expect(explain(model, [X[0]], options)).rejects.toBe("stop");
    expect(reports).toEqual([]);
  });

  test("progress rises to 1, X is copied at once, and no rows give no explanations", async () => {
    const [model, fractions, rows] = [await SVC.fit(X, y), [], structuredClone(X.slice(0, 40))];
    const pending = explain(model, rows, {
      background: [X[50]],
      onProgress: ({ fraction }) => fractions.push(fraction),
    });
    rows[39].fill(0);
    expectClose((await pending).map(total), model.decisionFunction(X.slice(0, 40)), 1e-3);
    expect(fractions).toEqual([0.4, 0.8, 1]);
    expect(await explain(model, [], { background: [X[0]] })).toEqual([]);
  });

  test("each fault is named", async () => {
    const [model, background] = [await SVC.fit(X, y, { kernel: "linear" }), [X[0]]];
    const refused = (options, fields, message) =>
      expectError(() => explain(model, [X[0]], options), fields, message);
    await refused(undefined, { option: "background" }, /needs background rows/);
    await refused({ background: [] }, { option: "background" }, /needs background rows/);
    await refused({ background: [[1, 2]] }, { option: "background" }, /background has 2 columns/);
    await refused(
      { background: [X[0].with(3, NaN)] },
      { option: "background" },
      /background has NaN in row 0, column 3/,
    );
    await refused({ background, label: "1" }, { option: "label" }, /one of 0, 1, not "1"/);
    await refused({ background, samples: 0 }, { option: "samples" }, /from 1/);
    await expectError(
      () => explain(model, [[1]], { background }),
      { code: "invalid-data" },
      /X has 1 columns/,
    );
    await expectError(
      () => explain(model.toJSON(), X, { background }),
      { code: "invalid-model" },
      /not an object/,
    );
    const steep = await SVC.fit([[0], [1e-3]], [0, 1], { kernel: "linear", C: Infinity });
    await expectError(() => explain(steep, [[0], [1e308]], { background: [[0]] }), {
      code: "numerical",
      row: 1,
    });
    const cubic = await SVC.fit([[0], [1], [2]], ["a", "b", "c"], { kernel: "poly" });
    const rows = Array(50).fill([1]).with(40, [1e200]);
    await expectError(() => explain(cubic, rows, { background: [[0]] }), { code: "numerical", row: 40 });
    const precomputed = await SVC.fit(
      [
        [1, 0],
        [0, 1],
      ],
      [0, 1],
      { kernel: "precomputed" },
    );
    await expectError(
      () => explain(precomputed, [[1, 0]], { background: [[0, 1]] }),
      { code: "unsupported" },
      /precomputed kernel never shows/,
    );
  });
});
