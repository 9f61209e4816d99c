import fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  crossValidate,
  gridSearch,
  LinearSVC,
  LinearSVR,
  loadModel,
  SVC,
  SVR,
  trainTestSplit,
} from "widemargin";
import { readCsv, readRecords } from "widemargin/data";
import { loadModel as loadLight } from "widemargin/predict";
import { expectClose, expectError, range, sum } from "./helpers.ts";
import { tickets, WORDS } from "./texts.ts";

const termsOf = (text, options?) =>
  readRecords([{ text, other: 1 }], { freeText: ["text"], target: null, text: options }).schema.features[0]
    ?.terms ?? [];
const vocabulary = (model) => model.schema.features[0].terms;

describe("terms", () => {
  test.each(WORDS)("of %s", async (text, words) =>
    expect(vocabulary(await LinearSVC.fit([text, ""], [0, 1]))).toEqual(words),
  );

  test("are runs of words, and of characters between spaces", () => {
    expect(termsOf("A b, c", { words: [2, 3] })).toEqual(["a b", "a b c", "b c"]);
    expect(termsOf("好的 ok", { words: [1, 2] })).toEqual(["ok", "好", "好的", "的", "的 ok"]);
    expect(termsOf("a😀  B", { chars: [2, 3] })).toEqual([
      "# a",
      "# a😀",
      "# b",
      "# b ",
      "#a😀",
      "#a😀 ",
      "#b ",
      "#😀 ",
    ]);
    expect(termsOf("ab", { words: [1, 1], chars: [4, 4] })).toEqual(["# ab ", "ab"]);
  });

  const anyText = fc
    .string({
      unit: fc.oneof(fc.string({ unit: "binary", maxLength: 1 }), fc.constantFrom(..."aİıßẞςΣΐǰ'’ é好ﬁ")),
    })
    .map((text) => `x ${text}`);

  test("do not depend on letter case or normal form", () => {
    const holds = (text) => {
      const options = { words: [1, 2], chars: [1, 3] };
      for (const other of [
        text.toUpperCase(),
        text.toLowerCase(),
        text.normalize("NFD"),
        text.normalize("NFKC"),
      ])
        expect(termsOf(other, options)).toEqual(termsOf(text, options));
    };
    fc.assert(fc.property(anyText, holds), { seed: 1, numRuns: 1500 });
  });

  test("are found again from their spelling, whatever the text", () => {
    const holds = (text) => {
      const options = { freeText: ["text"], target: null, text: { words: [1, 3], chars: [1, 4] } };
      const { X, schema } = readRecords([{ text }], options);
      expect([X.indices.length, new Set(schema.features[0].terms).size]).toEqual([X.columns, X.columns]);
    };
    fc.assert(fc.property(anyText, holds), { seed: 2, numRuns: 300 });
  });

  test("stay apart in their hundreds of thousands", async () => {
    const texts = range(600).map((row) =>
      range(500)
        .map((word) => (500 * row + word).toString(36))
        .join(" "),
    );
    const labels = range(600).map((row) => row % 2);
    const model = await LinearSVC.fit(texts, labels);
    expect([model.columns, vocabulary(model).join(" ")]).toEqual([300_000, texts.join(" ")]);
    expect(model.predict(texts)).toEqual(labels);
  });
});

describe("a fit on strings", () => {
  const { texts, y } = tickets(300, { noise: 0.4 });
  const later = tickets(100, { seed: 2, noise: 0.4 });

  test.each([undefined, { words: [1, 2], minCount: 2 }, { chars: [2, 4] }])(
    "is the fit on the table of those texts, under %j",
    async (text) => {
      const table = readRecords(
        texts.map((text, row) => ({ text, y: y[row] })),
        { freeText: ["text"], text },
      );
      const [direct, tabled] = [
        await LinearSVC.fit(texts, y, { text, tol: 1e-8 }),
        await LinearSVC.fit(table.X, table.y, { schema: table.schema, tol: 1e-8 }),
      ];
      expect(vocabulary(direct).toSorted()).toEqual(vocabulary(tabled));
      expectClose(direct.classScores(later.texts).flat(), tabled.classScores(later.texts).flat(), 1e-3);
    },
  );

  test.each([undefined, { words: [1, 2], minCount: 2 }])(
    "gives the same weights whether X overwrites the counts or folds still need them, under %j",
    async (text) => {
      const [alone, withFolds] = [
        await LinearSVC.fit(texts, y, { text }),
        await LinearSVC.fit(texts, y, { text, probability: true }),
      ];
      expect([alone.schema, alone.weightsOf(y[0])]).toEqual([withFolds.schema, withFolds.weightsOf(y[0])]);
    },
  );

  test("gives the same bits from each file, entry and form of input", async () => {
    const model = await LinearSVC.fit(texts, y, { probability: true });
    const expected = model.predictProba(later.texts);
    for (const loaded of [
      await loadModel(JSON.stringify(model)),
      await loadModel(model.toBytes()),
      await loadLight(model.toBytes()),
    ])
      expect(loaded.predictProba(later.texts)).toEqual(expected);
    expect(await model.predictProbaAsync(later.texts)).toEqual(expected);
    expect(model.predictProba(later.texts.map((text) => ({ text })))).toEqual(expected);
    expect(
      model.predictProba(
        readCsv(later.texts.join("\n"), { schema: model.schema, delimiter: "\t", header: false }).X,
      ),
    ).toEqual(expected);
    expect(later.texts.map((text) => model.predictProba([text])[0])).toEqual(expected);
  });

  test("answers for any new text, and for a gap", async () => {
    const model = await LinearSVC.fit(texts, y);
    const scores = model.classScores([
      null,
      "",
      "caf\uFFFD \ud83d\0",
      "unheard-of ".repeat(200_000),
      "\uFFFD parcel",
    ]);
    expect(scores.slice(1, 4)).toEqual([scores[0], scores[0], scores[0]]);
    expect(model.classScores([null])).toEqual([scores[0]]);
    expect(scores[4]).toEqual(model.classScores(["parcel"])[0]);
    const { X, notes } = readRecords([{ text: "caf\uFFFD parcel" }], { schema: model.schema });
    expect([model.predict(X), notes]).toEqual([["delivery"], [expect.stringMatching(/wrong encoding/)]]);
  });

  test("predicts a quantity", async () => {
    const stars = (own) => own.y.map((label) => (label === "billing" ? 1 : 5));
    const [first, second] = [tickets(400), tickets(100, { seed: 2 })];
    expect(
      (await LinearSVR.fit(first.texts, stars(first))).score(second.texts, stars(second)),
    ).toBeGreaterThan(0.8);
  });

  test("takes a weight of 2 as the text given twice, and 0 as none", async () => {
    const sampleWeight = texts.map((_, row) => row % 3);
    const rows = range(texts.length).flatMap((row) => Array(sampleWeight[row]).fill(row));
    const weighted = await LinearSVC.fit(texts, y, { sampleWeight, tol: 1e-8 });
    const repeated = await LinearSVC.fit(
      rows.map((row) => texts[row]),
      rows.map((row) => y[row]),
      { tol: 1e-8 },
    );
    expectClose(weighted.classScores(later.texts).flat(), repeated.classScores(later.texts).flat(), 1e-3);
  });

  test("starts from an earlier model with another vocabulary", async () => {
    const [all, labels, options] = [
      [...later.texts.slice(0, 2), ...texts],
      [...later.y.slice(0, 2), ...y],
      { penalty: "l1", C: 5 },
    ];
    const warmStart = await LinearSVC.fit(texts, y, options);
    const [cold, warm] = [
      await LinearSVC.fit(all, labels, options),
      await LinearSVC.fit(all, labels, { ...options, warmStart }),
    ];
    expect(warm.summary.iterations).toBeLessThan(cold.summary.iterations);
    expectClose(warm.summary.primalObjective / cold.summary.primalObjective, 1, 2e-3);
  });

  test("lets the event loop turn while it encodes, reports that, and can be aborted there", async () => {
    const many = tickets(20_000);
    const reports = [];
    let turns = 0;
    const timer = setInterval(() => turns++, 0);
    await LinearSVC.fit(many.texts, many.y, {
      onProgress: (progress) => reports.push({ ...progress, turns }),
    });
    clearInterval(timer);
    const encoding = reports.filter(({ iterations }) => iterations === 0);
    expect(new Set(encoding.map(({ turns }) => turns)).size).toBeGreaterThan(3);
    const fractions = reports.map(({ fraction }) => fraction);
    expect([fractions, fractions.at(-1)]).toEqual([fractions.toSorted((a, b) => a - b), 1]);

    const controller = new AbortController();
    const options = { signal: controller.signal, onProgress: () => controller.abort("enough") };
    await expect(LinearSVC.fit(many.texts, many.y, options)).rejects.toBe("enough");
  });

  test("copies them before it returns", async () => {
    const [given, text] = [[...texts], { words: [1, 1] }];
    const fitting = LinearSVC.fit(given, y, { text });
    given.fill("");
    text.words[1] = 2;
    expect((await fitting).toJSON()).toEqual((await LinearSVC.fit(texts, y)).toJSON());
  });

  test("names what is wrong", async () => {
    await expectError(() => SVC.fit(texts, y), { code: "invalid-data" }, /Use LinearSVC/);
    await expectError(() => crossValidate(SVR, texts, range(300)), { code: "invalid-data" }, /Use LinearSVR/);
    await expectError(() => LinearSVC.fit(["a", 5], [0, 1]), { code: "invalid-data", row: 1 });
    await expectError(() => LinearSVC.fit(["...", "?"], [0, 1]), { code: "invalid-data" }, /no word/);
    await expectError(
      () => LinearSVC.fit(["a", "b"], [0, 1], { text: { minCount: 5 } }),
      { code: "invalid-data" },
      /Lower minCount/,
    );
    for (const text of [
      { words: [2, 1] },
      { chars: [0, 2] },
      { chars: [1, 9] },
      { word: [1, 2] },
      { minCount: 0 },
      { words: 2 },
    ])
      await expectError(() => LinearSVC.fit(texts, y, { text }), { option: "text" });
    await expectError(() => LinearSVC.fit([[0], [1]], [0, 1], { text: {} }), { option: "text" });
    await expectError(() => LinearSVC.fit(texts, y, { scaling: "standard" }), { option: "scaling" });
    await expectError(
      () => LinearSVC.fit(Array(30).fill("a".repeat(1e6)), y.slice(0, 30), { text: { chars: [2, 5] } }),
      { code: "too-large" },
    );
    const [model, numeric] = [await LinearSVC.fit(texts, y), await LinearSVC.fit([[0], [1]], [0, 1])];
    await expectError(() => model.predict("late"), { code: "invalid-data" }, /\[text\]/);
    await expectError(() => numeric.predict(["late"]), { code: "invalid-data" }, /rows of numbers/);
  });

  test.each([{}, { text: { minCount: 2 } }, { maxWeights: 40 }, { probability: true }])(
    "learns its vocabulary inside each fold, under %j",
    async (own) => {
      const [folds, options] = [texts.map((_, row) => row % 3), { ...own, tol: 1e-8 }];
      const { classScores } = await crossValidate(LinearSVC, texts, y, { ...options, folds });
      const [train, test] = [(_, row) => folds[row] !== 1, (_, row) => folds[row] === 1];
      const model = await LinearSVC.fit(texts.filter(train), y.filter(train), options);
      expectClose(classScores.filter(test).flat(), model.classScores(texts.filter(test)).flat(), 1e-3);
    },
  );

  test("is split and searched, over its n-grams too", async () => {
    const phrases = range(200).map(
      (row) => `${["not good but bad", "not bad but good"][row % 2]} w${row % 7}`,
    );
    const { train, test } = trainTestSplit(
      phrases,
      range(200).map((row) => row % 2),
    );
    expect(test.X).toEqual(test.rows.map((row) => phrases[row]));
    const { best, model } = await gridSearch(LinearSVC, train.X, train.y, {
      grid: { text: [{ words: [1, 1] }, { words: [1, 2] }], C: [1, 4] },
    });
    expect([best.params.text, model.score(test.X, test.y)]).toEqual([{ words: [1, 2] }, 1]);
    expect((await gridSearch(LinearSVC, texts, y)).model.score(later.texts, later.y)).toBeGreaterThan(0.8);
  });
});

describe("maxWeights", () => {
  const nonZeros = (model) =>
    sum(model.classes.map((label) => model.weightsOf(label).coef.filter(Boolean).length));

  test.each(["l2", "l1"])(
    "keeps the words that matter under %s, and no others in the vocabulary",
    async (penalty) => {
      const [{ texts, y }, later] = [tickets(1500), tickets(300, { seed: 2 })];
      const model = await LinearSVC.fit(texts, y, { maxWeights: 40, penalty });
      expect([nonZeros(model) <= 40, model.score(later.texts, later.y), model.summary.status]).toEqual([
        true,
        1,
        "approximate",
      ]);
      expect(
        vocabulary(model).filter((_, at) => model.classes.every((label) => !model.weightsOf(label).coef[at])),
      ).toEqual([]);
      expect(model.toBytes().length).toBeLessThan(2500);
      expect((await loadLight(model.toBytes())).classScores(later.texts)).toEqual(
        model.classScores(later.texts),
      );
    },
  );

  test("gives the best model on the terms that it keeps", async () => {
    const { texts, y } = tickets(600, { noise: 0.3 });
    const labels = y.map((label) => label === "login");
    const model = await LinearSVC.fit(texts, labels, { maxWeights: 100, tol: 1e-8 });
    const { X } = readRecords(
      texts.map((text) => ({ text })),
      { schema: model.schema },
    );
    expectClose(model.coef, (await LinearSVC.fit(X, labels, { tol: 1e-8 })).coef, 1e-3);
  });

  test("chooses the columns that matter, whatever their units, and fits them again", async () => {
    const holds = async (seed, scaling, loss) => {
      const cells = fc.sample(fc.noBias(fc.integer({ min: -1000, max: 1000 })), { seed, numRuns: 300 * 12 });
      const unit = (column) => (column % 2 ? 1 : 0.01);
      const X = range(300).map((row) => range(12).map((column) => cells[12 * row + column] * unit(column)));
      const y = X.map((x) => x[2] / unit(2) - x[7] / unit(7) + x[0] * 10);
      const options = { scaling, loss, tol: 1e-7 };
      const model = await LinearSVR.fit(
        X,
        y.map((value) => value / 1000),
        { ...options, maxWeights: 2 },
      );
      const alone = await LinearSVR.fit(
        X.map((x) => [x[2], x[7]]),
        y.map((value) => value / 1000),
        options,
      );
      expect(range(12).filter((column) => model.coef[column])).toEqual([2, 7]);
      expectClose(model.predict(X), alone.predict(X.map((x) => [x[2], x[7]])), 1e-2);
    };
    const [scaling, loss] = [
      fc.constantFrom(undefined, "standard"),
      fc.constantFrom("epsilon-insensitive", "squared-epsilon-insensitive"),
    ];
    await fc.assert(fc.asyncProperty(fc.nat(), scaling, loss, holds), { seed: 1, numRuns: 12 });
  });

  test("holds at any size, and changes nothing if it is not reached", async () => {
    const { texts, y } = tickets(200);
    for (const maxWeights of [1, 2, 7])
      expect(nonZeros(await LinearSVC.fit(texts, y, { maxWeights }))).toBe(maxWeights);
    const X = range(60).map((row) => [Math.sin(row), Math.cos(2 * row)]);
    const [bounded, free] = [
      await LinearSVC.fit(X, y.slice(0, 60), { maxWeights: 100 }),
      await LinearSVC.fit(X, y.slice(0, 60)),
    ];
    expect([bounded.classScores(X), bounded.summary]).toEqual([free.classScores(X), free.summary]);
    await expectError(() => LinearSVC.fit(texts, y, { maxWeights: 0 }), { option: "maxWeights" });
  });
});

test("a string that would be a gap in a table is words, in predicting as in fitting", async () => {
  const texts = ["N/A", "null", "TBD", "Nan", "late parcel", "too slow", "refund", "broken", ""];
  const y = texts.map((_, row) => row < 4);
  const fitted = await LinearSVC.fit(texts, y, { C: 100 });
  for (const model of [fitted, await loadModel(fitted.toBytes())]) expect(model.predict(texts)).toEqual(y);
  const records = texts.map((text) => ({ text }));
  expect(fitted.predict(readRecords(records, { schema: fitted.schema }).X)).toEqual(y);
});
