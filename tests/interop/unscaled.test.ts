// Linear fits on tables as a business keeps them, beside scikit-learn's.
import { beforeAll, describe, expect, test } from "vitest";
import { dot, range, sum, train } from "../library/helpers.ts";
import { businessTable } from "../library/tables.ts";
import { lacksPeers, workshop } from "./peers.ts";

const { run, write } = workshop();

const OPTIONS = {
  SVC: { C: 1 },
  NuSVC: { nu: 0.7 },
  SVR: { C: 100, epsilon: 1000 },
  NuSVR: { C: 100, nu: 0.5 },
  OneClassSVM: { nu: 0.2 },
};
const CASES = Object.entries(OPTIONS).flatMap(([kind, options]) =>
  range(8).map((seed) => {
    const { X, y, values } = businessTable(150, seed);
    return { kind, options, seed, X, y: kind.endsWith("SVR") ? values : y };
  }),
);

// LIBSVM does not converge on the raw columns. So it also fits standardised ones, where w costs next to nothing.
const SCRIPT = `
import json, warnings, numpy as np
from sklearn import svm
warnings.simplefilter("ignore")
answers = []
for case in json.load(open("cases.json")):
    X, y, planes = np.array(case["X"], float), np.array(case["y"], float), []
    for mean, scale in [(0, 1), (X.mean(0), X.std(0))]:
        model = getattr(svm, case["kind"])(kernel="linear", max_iter=5000, **case["options"])
        try:
            model.fit((X - mean) / scale, y)
        except ValueError:
            continue
        w = model.coef_[0] / scale
        planes.append({"coef": w.tolist(), "intercept": model.intercept_[0] - np.sum(w * mean)})
    answers.append(planes)
print(json.dumps(answers))`;

/** The primal objective of any plane, in the problem that `model` solved. */
function objective({ kind, params }, X, y, { coef, intercept }) {
  const losses = X.map((x, row) => {
    const f = dot(x, coef) + intercept;
    if (kind === "OneClassSVM") return Math.max(0, -f) + params.nu * intercept;
    return Math.max(0, kind.endsWith("SVR") ? Math.abs(y[row] - f) - params.epsilon : 1 - (y[row] ? f : -f));
  });
  return dot(coef, coef) / 2 + (params.C ?? 1) * sum(losses);
}

describe.skipIf(lacksPeers())("on unscaled columns", () => {
  let theirs = [];
  beforeAll(() => {
    write("cases.json", JSON.stringify(CASES));
    write("fit.py", SCRIPT);
    theirs = JSON.parse(run("python fit.py"));
  });

  test.each(CASES.map((spec, number) => ({ ...spec, number })))(
    "$kind is optimal on table $seed, and no plane of scikit-learn's is better",
    async ({ kind, options, X, y, number }) => {
      const model = await train(kind, X, y, { kernel: "linear", ...options });
      expect(model.summary.status).toBe("optimal");
      const ours = objective(model, X, y, model);
      expect(theirs[number].length).toBeGreaterThan(0);
      for (const plane of theirs[number])
        expect(ours).toBeLessThanOrEqual(objective(model, X, y, plane) + 1e-3 * Math.abs(ours));
    },
  );
});
