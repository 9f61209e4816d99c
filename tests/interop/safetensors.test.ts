import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { loadModel, SVC } from "widemargin";
import { clouds } from "../library/helpers.ts";
import { lacksPeers, workshop } from "./peers.ts";

const { run, write, read } = workshop();

test.skipIf(lacksPeers())("Python edits a compact file as docs/formats.md shows", async () => {
  const { X, y } = clouds(50);
  const model = await SVC.fit(X, y);
  const manual = readFileSync(new URL("../../docs/formats.md", import.meta.url), "utf8");
  write("edit.py", /```python\n(.*?)```/s.exec(manual)[1]);
  write("model.safetensors", model.toBytes());
  run("python edit.py");
  const edited = await loadModel(read("edited.safetensors", null));
  expect(edited.classes).toEqual(["ham", "spam"]);
  expect(edited.decisionFunction(X)).toEqual(model.decisionFunction(X));
});
