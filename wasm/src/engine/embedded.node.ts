import type { Binary } from "./embedded.ts";

export const neededGlobals = () => [];

/** Nothing is downloaded here, so the module is embedded as it is, which saves its first use several milliseconds. */
export const bytesOf = ({ base64 }: Binary) =>
  process.getBuiltinModule("node:buffer").Buffer.from(base64, "base64");
