import { readFileSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { loadModel } from "widemargin";
import { readCsv } from "widemargin/data";
import { clouds, expectClose } from "../library/helpers.ts";
import { expectSameLabels, inOwnUnits, sample } from "../libsvm/helpers.ts";
import { lacksPeers, workshop } from "./peers.ts";

const { run, write } = workshop();
const source = (path) => readFileSync(new URL(path, import.meta.url), "utf8");

const TWO = ["yes", "no"];
const THREE = ["é", "b", "Z"];
const FOUR = [7, -3, 12, 5];

const CARRIED = [
  ["SVC()", TWO],
  ["SVC(kernel='linear', class_weight={True: 3})", [true, false]],
  ["SVC(kernel='linear', break_ties=True)", FOUR],
  ["SVC(kernel='poly', degree=2, coef0=1, break_ties=True)", FOUR],
  ["NuSVC(gamma='auto', break_ties=True)", THREE],
  ["SVR(kernel='sigmoid', gamma=0.05)"],
  ["NuSVR(C=3)"],
  ["NuSVR(kernel='linear')"],
  ["OneClassSVM(nu=0.2)"],
  ["LinearSVC()", TWO],
  ["LinearSVC(fit_intercept=False)", FOUR],
  ["LinearSVC(multi_class='crammer_singer')", THREE],
  ["make_pipeline(RobustScaler(), LinearSVR())"],
  ["OneVsRestClassifier(LinearSVC())", TWO],
  ["OneVsRestClassifier(SVC(kernel='linear'))", FOUR],
  ["OneVsRestClassifier(make_pipeline(StandardScaler(), LinearSVC()))", THREE],
  ["OneVsRestClassifier(CalibratedClassifierCV(LinearSVC(), ensemble=False))", THREE],
  ["SVC(probability=True, random_state=0)", TWO],
  ["make_pipeline(StandardScaler(), SVC(probability=True, random_state=0))", FOUR],
  ["make_pipeline(StandardScaler(copy=False), SVC())", TWO],
  ["make_pipeline(StandardScaler(with_std=False), SVC(kernel='linear'))", TWO],
  ["make_pipeline(MinMaxScaler(), SVR(kernel='poly'))"],
  ["make_pipeline(MinMaxScaler((2, 5)), MaxAbsScaler(), RobustScaler(with_scaling=False), SVR())"],
  ["make_pipeline('passthrough', make_pipeline(StandardScaler(), None), SVC())", TWO, "frame"],
  ["make_pipeline(StandardScaler(), CalibratedClassifierCV(SVC(), ensemble=False))", TWO],
  ["CalibratedClassifierCV(make_pipeline(MinMaxScaler((-1, 1)), NuSVC()), ensemble=False)", TWO],
  ["CalibratedClassifierCV(SVC(), ensemble=False)", THREE],
  ["CalibratedClassifierCV(SVC(kernel='linear'), ensemble=False)", FOUR],
  ["CalibratedClassifierCV(LinearSVC(), ensemble=False)", FOUR],
  [
    "CalibratedClassifierCV(FrozenEstimator(make_pipeline(StandardScaler(), SVC()).fit(X, y)))",
    FOUR,
    "frame",
  ],
  ["GridSearchCV(make_pipeline(StandardScaler(), SVC()), {'svc__C': [1, 10]})", TWO, "frame"],
  ["make_pipeline(MaxAbsScaler(), RandomizedSearchCV(SVR(), {'C': [1, 10]}, n_iter=2))"],
  ["make_pipeline(SimpleImputer(strategy='median'), StandardScaler(), SVC())", TWO, "frame"],
  ["make_pipeline(MinMaxScaler(), SimpleImputer(strategy='constant', fill_value=-1), LinearSVC())", THREE],
  ["make_pipeline(make_column_transformer((StandardScaler(), [2, 1]), ('passthrough', [0])), SVR())"],
  [
    "make_pipeline(make_column_transformer((MinMaxScaler(), ['größe 1']), remainder=RobustScaler()), LinearSVC())",
    TWO,
    "frame",
  ],
  ["make_pipeline(Harmless(), SVC())", TWO],
  ["SVC(decision_function_shape='ovo')", TWO],
  ["SVC(break_ties=True)", FOUR, "sparse"],
  ["SVC(kernel='linear', break_ties=True)", FOUR, "sparse"],
  ["make_pipeline(StandardScaler(with_mean=False), SVR())", undefined, "sparse"],
  [
    "make_pipeline(ColumnTransformer([('a', MaxAbsScaler(), [3, 0, 1])], sparse_threshold=1.0, transformer_weights={'a': 2}), SVR())",
    undefined,
    "sparse",
  ],
];
const REFUSED = [
  ["LogisticRegression()", /LogisticRegression: the estimator must be one of/],
  ["SVC() # unfitted", /SVC: it has not been fitted/],
  ["make_pipeline(StandardScaler(), SVC()) # unfitted", /StandardScaler: it has not been fitted/],
  ["SVC(kernel=np.inner)", /SVC: its kernel/],
  ["make_pipeline(Normalizer(), SVC())", /Normalizer/],
  ["make_pipeline(StandardScaler(), PCA(), SVC())", /PCA/],
  ["make_pipeline(MinMaxScaler(clip=True), SVC())", /MinMaxScaler: .*clip=False/],
  ["make_pipeline(SimpleImputer(add_indicator=True), SVC())", /SimpleImputer: .*indicator/],
  [
    "make_pipeline(SimpleImputer(), SimpleImputer(missing_values=0), SVC())",
    /SimpleImputer: it must fill NaN/,
  ],
  ["make_pipeline(make_column_transformer((MinMaxScaler(), [0]), (MaxAbsScaler(), [0])), SVC())", /twice/],
  ["OneVsRestClassifier(SVC())", /OneVsRestClassifier: .*linear/],
  ["GridSearchCV(SVC(), {'C': [1]}, refit=False)", /GridSearchCV: .*refit/],
  ["CalibratedClassifierCV(SVC(), ensemble=True)", /CalibratedClassifierCV: .*ensemble=False/],
  ["CalibratedClassifierCV(SVC(), ensemble=False, method='isotonic')", /isotonic/],
  ["CalibratedClassifierCV(SVC(decision_function_shape='ovo'), ensemble=False)", /"ovr"/],
  ["CalibratedClassifierCV(FrozenEstimator(SVC(decision_function_shape='ovo').fit(X, y)))", /"ovr"/],
  [
    "CalibratedClassifierCV(GridSearchCV(SVC(), {'decision_function_shape': ['ovo']}), ensemble=False)",
    /"ovr"/,
  ],
  ["Patched(probability=True)", /Patched: the file would not give what its predict_proba gives/],
  ["Wary()", /Wary: the file would not give what its predict gives/],
  ["make_pipeline(Squashing(), SVC())", /Pipeline: the file would not give/],
  ["make_pipeline(Clipping(), LinearSVC())", /Pipeline: the file would not give/],
  ["make_pipeline(Clipping(), CalibratedClassifierCV(LinearSVC(), ensemble=False))", /predict_proba/],
  ["make_pipeline(MinMaxScaler((1, 2)), Positive(), SVC())", /fails on rows of numbers/],
];

const rare = (rows, seed) => {
  const { X, y } = clouds(rows, { apart: 1, seed });
  const kept = (_, row) => y[row] === 0 || row % 20 < 2;
  return { X: X.filter(kept), y: y.filter(kept) };
};

/** Each of these has a test of its own. */
const SPECIAL = {
  tie: { recipe: "SVC(kernel='linear')", X: [[0], [2]], y: ["a", "b"], test: [[0.5], [1], [1.5]] },
  cancelled: { recipe: "SVC(kernel='linear')", X: [[0.1], [0.2], [0.3], [0]], y: [0, 0, 1, 1], test: [[1]] },
  pairs: {
    recipe: "SVC(decision_function_shape='ovo')",
    ...sample(120, THREE),
    test: sample(100, THREE, 2).X,
  },
  weighted: {
    recipe: "SVC(class_weight='balanced', probability=True, random_state=0)",
    ...rare(1000, 1),
    test: rare(1000, 2).X,
  },
  spectrum: { recipe: "SVR()", ...sample(120), test: sample(100).X, form: "spectrum" },
  untidy: {
    recipe: "make_pipeline(make_column_transformer(('drop', ['who']), remainder=StandardScaler()), SVR())",
    ...sample(120),
    test: sample(100).X,
    form: "untidy",
  },
};

/** Gaps here and there, and a last column that has no value at all. */
const withGaps = ({ X, y }) => ({
  X: X.map((row, r) => row.map((value, c) => ((r + c) % 7 && c < row.length - 1 ? value : Number.NaN))),
  y,
});

const cases = [...CARRIED, ...REFUSED.map(([recipe]) => [recipe, THREE])].map(([recipe, labels, form]) => {
  const [train, test] = [sample(120, labels), sample(100, labels, 2)]
    .map((data) => (recipe.includes("Scaler") ? inOwnUnits(data) : data))
    .map((data) => (recipe.includes("Imputer") ? withGaps(data) : data));
  return { recipe, ...train, test: test.X, form: form ?? "dense" };
});
const numbered = cases.map(({ recipe }, at) => [recipe, at]);

describe.skipIf(lacksPeers())("widemargin.py", () => {
  let answers = [];
  beforeAll(() => {
    write("widemargin.py", source("../../dist/widemargin.py"));
    write("export_cases.py", source("export_cases.py"));
    write("data.json", JSON.stringify([...cases, ...Object.values(SPECIAL)]));
    answers = JSON.parse(run("python export_cases.py"));
  });

  async function special(name) {
    const found = answers[cases.length + Object.keys(SPECIAL).indexOf(name)];
    expect(found.refusal).toBeUndefined();
    return { ...found, model: await loadModel(found.json), X: SPECIAL[name].test };
  }

  test("a row on the boundary gets scikit-learn's label", async () => {
    const { model, X, predict } = await special("tie");
    expect([model.predict(X), predict]).toEqual(Array(2).fill(["a", "b", "b"]));
  });

  test("a model whose weights are only rounding is carried", async () => {
    const { model, X, decision_function: f } = await special("cancelled");
    expectClose([...model.coef, ...model.decisionFunction(X)], [0, ...f], 1e-12);
  });

  test("a model that shows f by pair is carried", async () => {
    const { model, X, predict } = await special("pairs");
    expectSameLabels(model, X, predict, 0);
  });

  test("with probabilities, class weights still flag the rare class", async () => {
    const { model, X, predict, predict_proba: probabilities } = await special("weighted");
    const flagged = (labels) => labels.filter(Boolean).length;
    const changed = flagged(model.predict(X).map((label, row) => label !== predict[row]));
    expect(flagged(probabilities.map(([, p]) => p > 0.5))).toBeLessThan(flagged(predict) / 2);
    expect(changed).toBeLessThan(flagged(predict) / 5);
  });

  test.each(["spectrum", "untidy"])("the schema reads the %s DataFrame's own CSV", async (name) => {
    const { model, csv, predict } = await special(name);
    for (const text of csv) {
      const { X, unseen } = readCsv(text, { schema: model.schema });
      expectClose(model.predict(X), predict, 1e-9);
      expect(unseen).toEqual([]);
    }
  });

  test.each(numbered.slice(0, CARRIED.length))("carries %s", async (recipe, at) => {
    const { json, unchanged, predict, decision_function: f, predict_proba: probabilities } = answers[at];
    expect(answers[at].refusal).toBeUndefined();
    expect(unchanged).toBe(true);
    const [model, X] = [await loadModel(json), cases[at].test];
    if (probabilities) {
      // LIBSVM couples the pairs only to 0.005 / classes, even two.
      const coupled = recipe.includes("probability=True");
      expectClose(model.predictProba(X).flat(), probabilities.flat(), coupled ? 5e-3 : 1e-9);
      const likeliest = probabilities.map((row) => model.classes[row.indexOf(Math.max(...row))]);
      if (coupled) expectSameLabels(model, X, likeliest, 0);
      else expect(model.predict(X)).toEqual(likeliest);
    } else if (model.kind.endsWith("SVR")) expectClose(model.predict(X), predict, 1e-9);
    else expect(model.predict(X)).toEqual(predict);
    if (typeof f?.[0] === "number") expectClose(model.decisionFunction(X), f, 1e-9);
    else if (f && !probabilities) expectClose(model.classScores(X).flat(), f.flat(), 1e-9);

    if (cases[at].form !== "frame") return expect(model.schema).toBeUndefined();
    const backwards = [X[0].map((_, c) => `größe ${c}`), ...X].map((row) =>
      row.map((cell) => (Number.isNaN(cell) ? "" : cell)).reverse(),
    );
    expect(model.predict(readCsv(backwards.join("\n"), { schema: model.schema }).X)).toEqual(
      model.predict(X),
    );
  });

  test.each(numbered.slice(CARRIED.length))("refuses %s", (_, at) => {
    expect(answers[at].refusal).toMatch(/^Cannot export/);
    expect(answers[at].refusal).toMatch(REFUSED[at - CARRIED.length][1]);
  });
});
