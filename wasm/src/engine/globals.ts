import { SvmError } from "../common/errors.ts";

/** Every supported browser and Node has these, but a test runner's stand-in for a browser may not. */
export function needGlobals(...names: (keyof typeof globalThis)[]): void {
  const missing = names.filter((name) => !globalThis[name]).join(" and ");
  if (missing)
    throw new SvmError("unsupported", `widemargin needs ${missing}, which this environment lacks.`, {
      remedy: "For Jest's jsdom, see docs/shipping.md.",
    });
}
