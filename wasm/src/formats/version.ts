import { show } from "../common/errors.ts";
import { isObject } from "../input/values.ts";
import { invalidModel } from "../prediction/check-data.ts";

export const FORMAT = "widemargin";

/** Checks that a JSON model, or the metadata of a compact file, is ours and of a version that is `known`. */
export function checkVersion(file: unknown, known: unknown[]): asserts file is Record<string, unknown> {
  if (!isObject(file) || file.format !== FORMAT) {
    const given =
      isObject(file) && !(file instanceof Promise) ? `an object without "format": "${FORMAT}"` : show(file);
    throw invalidModel(`expected what model.toBytes() or JSON.stringify(model) wrote, but got ${given}`);
  }
  if (!known.includes(file.version))
    throw invalidModel(
      `it has version ${show(file.version)}, and this release reads up to ${known.at(-1)}. Update widemargin`,
    );
}
