import { SvmError } from "../common/errors.ts";
import type { FitRequest, FitResult } from "../engine/fit.ts";
import { nativeFailure } from "../engine/instance.ts";
import type { Floats, Matrix, PredictorOutput, Progress } from "../engine/native.ts";
import { nextTurn } from "../engine/slices.ts";
import { buffersOf, type RemoteModel, type Reply, type Request } from "./messages.ts";
import { type PoolWorker, release, retire } from "./pool.ts";

/** A browser says nothing when a worker is closed, so one that stops reporting progress is taken for dead. */
const SILENT_SECONDS = 5;
/** Copying in the data is the one step that cannot report. */
const VALUES_PER_SECOND = 5e6;

/** X is copied in slices of this many values, since a million rows take a tenth of a second. */
const SLICE_VALUES = 2 ** 18;

let lastId = 0;

interface Call {
  /** Whose data the worker then holds. If it is dismissed, the call never settles. */
  readonly job: object;
  /** How many values that data has. */
  readonly values: number;
  /** The message, and what moves with it. */
  compose(id: number, holdsData: boolean): Promise<[Request, Transferable[]]>;
  onProgress?(progress: Progress): void;
}

/** Sends a request to a claimed worker, and releases it when it has answered. */
function call<Answer extends Reply>(worker: PoolWorker, { job, values, compose, onProgress }: Call) {
  return new Promise<Answer>((resolve, reject) => {
    const id = ++lastId;
    const timeoutSeconds = SILENT_SECONDS + values / VALUES_PER_SECOND;
    // Counting ticks, not time, forgives a sleeping machine or a busy calling thread.
    let silence = 0;
    worker.timer = setInterval(
      () => ++silence > timeoutSeconds && retire(worker, "it stopped answering"),
      1000,
    );
    worker.listener = {
      reply(reply) {
        silence = 0;
        if (!("id" in reply) || reply.id !== id) return;
        if (reply.type === "progress") return onProgress?.(reply.progress);
        if (reply.type === "failed") reject(nativeFailure(reply.cause));
        else resolve(reply as Answer);
        release(worker);
      },
      death(cause) {
        const remedy = "Try again, or pass workers: 0 to train without one.";
        reject(new SvmError("worker-failed", `A worker died during training (${cause}).`, { remedy, cause }));
      },
    };
    const holdsData = worker.holds === job;
    worker.holds = job;
    const { listener } = worker;
    compose(id, holdsData)
      // The job may have been dismissed meanwhile.
      .then((message) => worker.listener === listener && worker.thread.postMessage(...message))
      .catch((cause) => reject(cause instanceof SvmError ? cause : nativeFailure(cause)));
  });
}

/** Node and isolated pages can share memory. There, one copy of X serves all workers. */
const sharedCopies = new WeakMap<Matrix, Promise<Matrix>>();
const canShare = (): boolean => "SharedArrayBuffer" in globalThis && globalThis.crossOriginIsolated !== false;

async function copyOf(X: Matrix, Memory: new (bytes: number) => ArrayBufferLike): Promise<Matrix> {
  const copy = async <Values extends Floats | Int32Array>(array: Values): Promise<Values> => {
    const Type = array.constructor as new (buffer: ArrayBufferLike) => Values;
    const same = new Type(new Memory(array.byteLength));
    for (let from = 0; from < array.length; from += SLICE_VALUES) {
      if (from) await nextTurn();
      same.set(array.subarray(from, from + SLICE_VALUES), from);
    }
    return same;
  };
  const [indptr, indices] = [X.indptr && (await copy(X.indptr)), X.indices && (await copy(X.indices))];
  return { ...X, values: await copy(X.values), indptr, indices };
}

function copyForWorker(X: Matrix): Promise<Matrix> {
  if (!canShare()) return copyOf(X, ArrayBuffer);
  const copy = sharedCopies.get(X) ?? copyOf(X, SharedArrayBuffer);
  sharedCopies.set(X, copy);
  return copy;
}

/** Runs a fit on a claimed worker. A `lent` X is moved there and comes back with the result. */
export function runRemoteFit(
  worker: PoolWorker,
  job: object,
  { spec: { X, ...spec }, ...request }: FitRequest,
  lent: boolean,
  onProgress?: (progress: Progress) => void,
): Promise<{ result: FitResult; X?: Matrix }> {
  const compose: Call["compose"] = async (id, holdsX) => {
    const sent = holdsX ? undefined : lent ? X : await copyForWorker(X);
    const moved = [...(sent ? buffersOf(sent) : []), ...(request.helps ? [request.helps] : [])];
    return [{ type: "run", id, X: sent, lent, spec, ...request }, moved];
  };
  return call<Reply & { type: "done" }>(worker, { job, values: X.values.length, compose, onProgress });
}

/** Evaluates some rows on a claimed worker, which keeps the model until that is dismissed. */
export async function predictRemotely(
  worker: PoolWorker,
  job: RemoteModel,
  rows: () => Matrix,
  output: PredictorOutput,
): Promise<Float64Array> {
  const { module, spec } = job;
  const compose: Call["compose"] = async (id, holdsModel) => {
    const supportVectors = holdsModel ? undefined : await copyForWorker(spec.supportVectors);
    const X = rows();
    const moved = [X, supportVectors].flatMap((matrix) => (matrix ? buffersOf(matrix) : []));
    const model = supportVectors && { module, spec: { ...spec, supportVectors } };
    return [{ type: "predict", id, model, X, output }, moved];
  };
  const values = spec.supportVectors.values.length;
  return (await call<Reply & { type: "values" }>(worker, { job, values, compose })).values;
}
