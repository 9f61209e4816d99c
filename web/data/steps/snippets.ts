import { csvOptions } from "../common/choices.ts";
import { SEED } from "../common/recipe.ts";
import { rowsFileName } from "../common/text.ts";
import type { Selection } from "../common/types.ts";
import type { Tuned } from "../worker/tune.ts";

/** Past this many cells, Python keeps a LIBSVM file's rows sparse. */
const MOST_DENSE_CELLS = 5e7;
const LINE_WIDTH = 76;

/** A number, string or list that JavaScript and Python both read as that value, with nothing invisible in it; or an object. */
export function literal(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(literal).join(", ")}]`;
  if (typeof value === "object" && value) return `{ ${membersOf(value).join(", ")} }`;
  return JSON.stringify(value).replace(
    /[\u007f-\u00a0\u00ad\u200b-\u200f\u2028-\u202e\u2066-\u2069\ufeff<]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

const membersOf = (options: object): string[] =>
  Object.entries(options)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${name}: ${literal(value)}`);

/** `variables` stand in it by their names. */
function object(options: object, variables: readonly string[] = []): string {
  const members = membersOf(options).concat(variables);
  const line = `{ ${members.join(", ")} }`;
  return line.length < LINE_WIDTH / 2 ? line : `{\n${members.map((member) => `  ${member},\n`).join("")}}`;
}

const lines = (...parts: (string | false)[]) => `${parts.filter((part) => part !== false).join("\n")}\n`;

/** Reads the user's own file or its copy, and takes the steps of worker/split.ts. */
export function javaScriptSnippet(selection: Selection, { estimator, options, division }: Tuned): string {
  const { table, choices } = selection;
  const { asked, twins } = division;
  const named = table.format !== "libsvm";
  const reader = named ? "readCsv" : "readLibsvm";
  const split = { testSize: asked.test, seed: SEED, stratify: choices.task === "classification" };
  return lines(
    'import { readFileSync } from "node:fs";',
    `import { ${estimator}, trainTestSplit } from "widemargin";`,
    `import { ${twins > 0 ? "findDuplicates, " : ""}${reader} } from "widemargin/data";`,
    "",
    `const file = readFileSync(${literal((table.copy ?? table).name)}, "utf8");`,
    named && `const columns = ${object(csvOptions(selection))};`,
    `${named ? "let" : "const"} { X, y${named ? ", schema" : ""} } = ${reader}(file${named ? ", columns" : ""});`,
    `const split = ${object(split, twins > 0 ? ["groups: findDuplicates(X, y)"] : [])};`,
    named && "const heldOut = trainTestSplit(X, y, split).test.rows;",
    named && `({ X, y, schema } = ${reader}(file, { ...columns, heldOut }));`,
    "const { train, test } = trainTestSplit(X, y, split);",
    `const model = await ${estimator}.fit(train.X, train.y, ${object(options, named ? ["schema"] : [])});`,
    "console.log(model.score(test.X, test.y));",
  );
}

/** scikit-learn's steps for our scaling. Ours drops a constant column, and a shift changes neither kernel's fit. */
function scalingSteps({ options: { scaling } }: Tuned, sparse: boolean) {
  if (!scaling) return [];
  const scaler =
    scaling === "standard"
      ? `StandardScaler(${sparse ? "with_mean=False" : ""})`
      : sparse
        ? "FunctionTransformer(lambda X: X.multiply(factor).tocsr())"
        : "MinMaxScaler((-1, 1))";
  const dropsThem = scaling === "range" && sparse;
  return [
    ...(dropsThem ? [] : [{ module: "feature_selection", call: "VarianceThreshold()" }]),
    { module: "preprocessing", call: scaler },
  ];
}

/** Python has neither our reader nor our random numbers, so this reads the rows as `exportRows` writes them. */
export function pythonSnippet(selection: Selection, tuned: Tuned): string {
  const { estimator, sizes, options, report, card } = tuned;
  const isLinear = estimator.startsWith("Linear");
  const classes = report.task === "classification" && report.classes;
  const sparse = isLinear || (sizes.train + sizes.test) * card.columns > MOST_DENSE_CELLS;
  const { kernel, C, gamma, epsilon, tol, classWeight } = options;
  const named = Object.entries({ kernel, C, gamma, epsilon, tol, class_weight: classWeight })
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${name}=${literal(value)}`);
  if (isLinear) named.push("max_iter=100_000");
  else if (classes && classes.length > 2) named.push("break_ties=True");
  const steps = [
    ...scalingSteps(tuned, sparse),
    { module: "svm", call: `${estimator}(${named.join(", ")})` },
  ];
  const ownFactor = sparse && options.scaling === "range";
  return lines(
    "from sklearn.datasets import load_svmlight_file",
    "from sklearn.pipeline import make_pipeline",
    ...steps.map(({ module, call }) => `from sklearn.${module} import ${call.split("(")[0]}`),
    "",
    `X, y = load_svmlight_file(${literal(rowsFileName(selection))}, n_features=${card.columns}, zero_based=False)`,
    !sparse && "X = X.toarray()",
    classes && `classes = ${literal(classes)}  # y is a place in this list`,
    `n = ${sizes.train}  # the held-out rows come last`,
    Boolean(options.maxSupportVectors) &&
      "# scikit-learn has no budget of support vectors: this is the exact fit, which is slow.",
    ownFactor && "span = (X[:n].max(axis=0) - X[:n].min(axis=0)).toarray()",
    ownFactor && "factor = 2 * (span > 0) / (span + (span == 0))",
    "model = make_pipeline(",
    ...steps.map(({ call }) => `    ${call},`),
    ").fit(X[:n], y[:n])",
    "print(model.score(X[n:], y[n:]))",
  );
}
