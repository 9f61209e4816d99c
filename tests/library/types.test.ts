import { join } from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";
import { root } from "./helpers.ts";

const program = ts.createProgram([join(root, "tests/library/fixtures/usage.ts")], {
  target: ts.ScriptTarget.ES2022,
  module: ts.ModuleKind.NodeNext,
  strict: true,
  exactOptionalPropertyTypes: true,
  types: [],
});
const ours = program.getSourceFiles().filter(({ fileName }) => !fileName.includes("node_modules"));

test("the published types accept right use and refuse wrong use", () => {
  expect(ours).toHaveLength(4);
  const faults = ours.flatMap((file) => program.getSemanticDiagnostics(file));
  const host = { getCanonicalFileName: String, getCurrentDirectory: () => root, getNewLine: () => "\n" };
  expect(ts.formatDiagnostics(faults, host)).toBe("");
});

test("every exported function and class, and each of their members, has a doc comment", () => {
  const checker = program.getTypeChecker();
  const entry = checker.getSymbolAtLocation(program.getSourceFile(join(root, "dist/index.d.ts")));
  const values = checker.getExportsOfModule(entry).filter(({ flags }) => flags & ts.SymbolFlags.Value);
  const members = values
    .filter(({ flags, name }) => flags & ts.SymbolFlags.Class && name !== "SvmError")
    .flatMap((symbol) => [
      ...checker.getDeclaredTypeOfSymbol(symbol).getProperties(),
      ...symbol.exports.values(),
    ]);
  expect(members.length).toBeGreaterThan(50);
  const bare = [...values, ...members].filter((symbol) => !symbol.getDocumentationComment(checker).length);
  expect(bare.map(({ name }) => name).filter((name) => name !== "prototype")).toEqual([]);
});
