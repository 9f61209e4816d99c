import { needGlobals } from "../engine/globals.ts";
import type { ModelData } from "../prediction/model-data.ts";
import { readBytes } from "./bytes.ts";
import { readJson } from "./json.ts";
import { isSafetensors } from "./safetensors.ts";

/** A model in either format, as bytes, as text or as parsed JSON. */
export function readSaved(saved: unknown): ModelData {
  // Not `instanceof ArrayBuffer`, which misses one from another realm, such as Jest's.
  const { buffer = saved, byteOffset, byteLength } = Object(saved);
  if (typeof byteLength !== "number") return readJson(saved);
  needGlobals("TextDecoder");
  const file = new Uint8Array(buffer, byteOffset, byteLength);
  return isSafetensors(file) ? readBytes(file) : readJson(new TextDecoder().decode(file));
}
