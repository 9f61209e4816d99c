// The floors of the source, which `npm run lint` enforces.

/** For each root, its folders from the bottom up. Folders in one list share a floor, and do not import each other. */
const floors = {
  "wasm/src": [
    "common", // Errors, limits and public types.
    "engine", // The WebAssembly modules, and runs of the solver in slices.
    ["input", "workers"], // Checks of matrices, labels and options. The pool.
    ["features", "jobs"], // Cells, records and texts as columns. Which threads run a job.
    ["metrics", "prediction"], // Scores. A model as plain data, and its evaluation.
    ["formats", "libsvm"], // Model files.
    ["data", "models"], // The readers of tables. What a model's members do.
    "training", // Each estimator's definition, a fit's units, and calibration.
    "teaching", // `trace`, `checkDual` and `inspect`.
    "estimators", // The public classes.
    "selection", // Cross-validation, scorings, grids and splits.
    "explanation", // Reasons and importances.
  ],
  "web/src": [
    "geometry", // Points, and the frame that maps them to pixels.
    ["text", "theme"], // Numbers, formulas and CSV. Colours.
    "samples", // The seeded data.
    ["drawing", "settings", "site"], // Canvas and SVG. The table of settings. The pages' header, and SCORM.
    ["charts", "fit"], // The chart kit. Training, and the summary that every view reads.
    ["figure", "homework"], // State, edits and undo, with no DOM. Marks and hints.
    "plot", // What a layer is, and its tools.
    "layers", // What is drawn on the plot, a file for each thing.
    "views", // A file for each view, over a folder for its parts.
    "ui", // The layout, controls, pointer and keyboard.
    "print", // A view as SVG and PNG.
    "element", // <wide-margin>.
    "embed", // The Embed dialog, and a frame's messages.
    "page", // The playground.
  ],
  "web/data": [["common", "samples"], ["worker", "parts"], "state", "figures", "steps"],
  "web/src/views": [
    "shared",
    ["challenge", "forces", "gram", "kkt", "lift", "loss", "probe", "steps", "street", "sweep"],
  ],
};

/** Under its root, a folder imports only itself and the floors below. The root's own files stand above them all. */
function rulesOf([root, storeys]) {
  const under = (folders) => `^${root}/(${folders.flat().join("|")})/`;
  const downwards = storeys.flatMap((floor, height) =>
    [floor].flat().map((folder) => ({
      name: `${root}/${folder} imports only the floors below it`,
      from: { path: under([folder]) },
      to: { path: `^${root}/`, pathNot: under([folder, ...storeys.slice(0, height)]) },
    })),
  );
  const unlisted = { path: `^${root}/[^/]+/`, pathNot: under(storeys) };
  return [...downwards, { name: `every folder of ${root} has a floor`, from: {}, to: unlisted }];
}

export default {
  forbidden: [
    ...Object.entries(floors).flatMap(rulesOf),
    { name: "no circle of files", from: { path: "^(web|wasm/src)/" }, to: { circular: true } },
    { name: "the figure imports no page", from: { path: "^web/src/" }, to: { path: "^web/(?!src/)" } },
    {
      name: "no page imports another",
      from: { path: "^web/(lesson|data|marking)/" },
      to: { path: "^web/", pathNot: "^web/(src|$1)/" },
    },
    { name: "the library imports no page", from: { path: "^wasm/" }, to: { path: "^web/" } },
    {
      name: "pages use the library's public interface",
      from: { path: "^web/" },
      to: { path: "^wasm/", pathNot: "^wasm/src/(data/)?index\\.ts$" },
    },
  ].map((rule) => ({ ...rule, severity: "error" })),
  options: {
    // Imports of types count too.
    tsPreCompilationDeps: true,
    tsConfig: { fileName: "tsconfig.json" },
    exclude: "node_modules",
  },
};
