// Writes the API reference into docs/reference/, as Markdown, from the types and their doc comments.
import { join } from "node:path";
import { Application, Converter, ReflectionKind } from "typedoc";
import { MarkdownPageEvent } from "typedoc-plugin-markdown";
import { root } from "./shell.mjs";

const ENTRIES = ["wasm/src/index.ts", "wasm/src/predict.ts", "wasm/src/data/index.ts", "web/src/element.ts"];

/** What to replace in TypeDoc's pages, and with what. */
const EDITS = [
  // Sections that repeat the signature, or name classes that are not exported.
  [/^#+ (Inherited from|Overrides|Extends|Extended by|Type Parameters|Returns)\n\n(.+\n?)+/gm, ""],
  // Headings and rules that tell a reader nothing, and the gap that they leave in the levels.
  [/^#+ ((Get|Set|Call) Signature|Type Literal|Examples?)$/gm, ""],
  [/^\*\*\*(?=\n+###? )/gm, ""],
  [/^#{5,} /gm, "#### "],
  // Marks that say a thing twice, or that only the compiler needs.
  [/(?<=^#+ \w+)\?$|(?<=^> .*)`optional` |`\d+` = (?=`[\d_]+`$)/gm, ""],
  [/`NoInfer`\\<(`\w+`)\\>/g, "$1"],
  [/\| - \|$/gm, "| |"],
  [/^#+ Default\n\n```ts\n(.+)\n```/gm, "Default: `$1`"],
];

const app = await Application.bootstrapWithPlugins({
  name: "API reference",
  entryPoints: ENTRIES.map((path) => join(root, path)),
  tsconfig: join(root, "tsconfig.json"),
  plugin: ["typedoc-plugin-markdown"],
  out: join(root, "docs/reference"),
  entryModule: "widemargin",
  entryFileName: "index",
  readme: "none",
  logLevel: "Warn",
  skipErrorChecking: true,
  validation: { notExported: false },
  disableSources: true,
  excludeExternals: true,
  excludeProtected: true,
  sort: ["static-first", "alphabetical"],
  groupOrder: ["Modules", "Classes", "Functions", "Methods", "Variables", "*"],
  hidePageHeader: true,
  pageTitleTemplates: { member: ({ rawName }) => rawName.replace(/<.*/, "") },
  indexFormat: "table",
  parametersFormat: "none",
  expandParameters: true,
  expandObjects: true,
});

app.converter.on(Converter.EVENT_RESOLVE, (_, member) => {
  // So that a frozen object shows its members.
  if (member.kindOf(ReflectionKind.Variable) && member.type.name === "Readonly")
    [member.type] = member.type.typeArguments;
  // TypeScript needs the usual overload last, and a reader wants it first.
  if (member.kindOf(ReflectionKind.FunctionOrMethod)) member.signatures?.reverse();
});
app.renderer.on(MarkdownPageEvent.END, (page) => {
  for (const [pattern, replacement] of EDITS) page.contents = page.contents.replace(pattern, replacement);
  // Every entry's page would have the title of the first.
  const { name } = page.model;
  if (name.includes("/")) page.contents = page.contents.replace("# API reference", `# ${name}`);
});

const project = await app.convert();
app.validate(project);
await app.generateOutputs(project);
if (app.logger.hasWarnings() || app.logger.hasErrors()) process.exit(1);
