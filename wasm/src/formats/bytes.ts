/**
 * The compact file. It is the JSON format's description of a model, with every array moved into a tensor
 * and the machines turned into columns. It names no member, so a new one needs nothing here.
 */
import { allocate } from "../common/limits.ts";
import { needGlobals } from "../engine/globals.ts";
import { plain } from "../input/rows.ts";
import { isObject } from "../input/values.ts";
import { essentials } from "../prediction/essentials.ts";
import type { ModelData } from "../prediction/model-data.ts";
import { checkVersion, descriptionOf, FORMAT, orInvalid, readDescription } from "./json.ts";
import { pack, unpack } from "./packing.ts";
import { readSafetensors, type Tensor, writeSafetensors } from "./safetensors.ts";

const VERSION = "2";
/** The tensor that holds the description, as UTF-8. */
const DESCRIPTION = "model";
/** Shorter plain lists of numbers are smaller as text. */
const LEAST_PACKED_LIST = 64;
/** Bounds on what a small file may unfold into: more than the pairs of 1,000 classes, and all that 4 GB holds. */
const MOST_ITEMS = 2 ** 20;
const MOST_VALUES = 2 ** 29;

type Members = Record<string, unknown>;

const isTensor = (value: unknown): value is Tensor => ArrayBuffer.isView(value);

/** A member of every machine as one array, so that half a million pairs need no more tensors than one. */
function toColumn(cells: unknown[]): unknown {
  if (!cells.every(isTensor)) return Float64Array.from(cells as number[]);
  const joined = allocate(cells.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const cell of cells) {
    joined.set(cell, at);
    at += cell.length;
  }
  return { lengths: Int32Array.from(cells, ({ length }) => length), joined };
}

export function writeBytes(model: ModelData): Uint8Array<ArrayBuffer> {
  needGlobals("TextEncoder");
  const data = essentials(model);
  const { machines } = data;
  const { rows, columns: width, values, indptr, indices } = data.supportVectors;
  const supportVectors = rows ? { indptr, indices, data: values, columns: width } : [];
  const tensors = new Map<string, Tensor>();
  /** Packs each array that is not `packed` yet, and leaves the name of its tensor in its place. */
  function detach(value: unknown, path: string, packed = false): unknown {
    if (isTensor(value)) {
      if (!packed) return detach(pack(value), path, true);
      tensors.set(path, value);
      return { tensor: path };
    }
    const member = (item: unknown, name: string | number) =>
      detach(item, path ? `${path}.${name}` : `${name}`, packed);
    if (Array.isArray(value)) {
      const worthPacking = value.length >= LEAST_PACKED_LIST && value.length <= MOST_ITEMS;
      return worthPacking && value.every(Number.isFinite)
        ? { list: detach(pack(value), path, true) }
        : value.map(member);
    }
    if (!isObject(value)) return typeof value === "number" && !Number.isFinite(value) ? String(value) : value;
    return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, member(item, name)]));
  }
  const columns = Object.keys(machines[0]).map((name) => [
    name,
    toColumn(machines.map((machine) => machine[name as keyof typeof machine])),
  ]);
  const description = JSON.stringify(
    detach({ ...descriptionOf(data), supportVectors, machines: Object.fromEntries(columns) }, ""),
  );
  tensors.set(DESCRIPTION, new Uint8Array(new TextEncoder().encode(description)));
  return writeSafetensors({ format: FORMAT, version: VERSION }, tensors);
}

function listOf(values: Tensor): number[] {
  if (values.length > MOST_ITEMS) throw new Error("a list is too long");
  return plain(values);
}

/** The description, unchecked. It throws on a damaged file. */
function unfold(file: Uint8Array): Members {
  const tensors = readSafetensors(file, (metadata) => checkVersion(metadata, ["1", VERSION]));
  let unfolded = 0;
  const room = (count: number): Float64Array => {
    unfolded += count;
    if (!(unfolded <= MOST_VALUES)) throw new Error("its arrays are too long");
    return new Float64Array(count);
  };
  const text = new TextDecoder().decode(tensors.get(DESCRIPTION));
  const { machines: columns, ...others } = JSON.parse(text, (_, part) => {
    if (!isObject(part)) return part;
    const { tensor, list, lengths, joined } = part;
    if (typeof tensor === "string") {
      const found = tensors.get(tensor);
      if (tensors.delete(tensor)) return found;
      throw new Error("a tensor is missing");
    }
    if (isTensor(list)) return listOf(list);
    if (!isTensor(lengths)) return unpack(part, room);
    let end = 0;
    return listOf(lengths).map((length) => {
      const start = end;
      end += Math.abs(length);
      return (joined as Tensor).subarray(start, end);
    });
  });
  const machines = listOf(columns.intercept).map((_, m) =>
    Object.fromEntries(Object.entries<unknown[]>(columns).map(([name, column]) => [name, column[m]])),
  );
  return { ...others, machines };
}

export function readBytes(file: Uint8Array): ModelData {
  needGlobals("TextEncoder");
  return readDescription(orInvalid("it is cut short or damaged", () => unfold(file)));
}
