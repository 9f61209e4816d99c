// The floors of the source, which `npm run lint` enforces. docs/architecture.md says what each one holds.

/** For each root, its folders from the bottom up. Folders in one list share a floor, and do not import each other. */
const floors = {
  "wasm/src": [
    "common",
    "engine",
    ["input", "workers"],
    ["features", "jobs"],
    ["metrics", "prediction"],
    ["formats", "libsvm"],
    ["data", "models"],
    "training",
    "teaching",
    "estimators",
    ["explanation", "selection"],
  ],
  "web/src": [
    "geometry",
    ["text", "theme"],
    "samples",
    ["drawing", "settings", "site"],
    ["charts", "fit"],
    ["figure", "homework"],
    "plot",
    "layers",
    "views",
    "ui",
    "print",
    "element",
    "embed",
    "page",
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
