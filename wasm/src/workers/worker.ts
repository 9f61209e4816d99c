/** The script of each worker. The build turns it into the text of "widemargin:worker". */

import type { CompiledModule } from "../engine/compile.ts";
import { runFit, type Watcher } from "../engine/fit.ts";
import { HelperLink } from "../engine/helper-link.ts";
import { GROWN_BYTES, heapBytes, type Instance, instantiate, keepIdle } from "../engine/instance.ts";
import type { Matrix, Predictor } from "../engine/native.ts";
import { buffersOf, type PredictRequest, type Reply, type Request, type RunRequest } from "./messages.ts";

const port = self as unknown as MessagePort;
const reply = (message: Reply, transfer: ArrayBuffer[] = []): void => port.postMessage(message, transfer);

let data: Matrix | undefined;
let current: number | undefined;
let link: HelperLink | undefined;
let packed: { instance: Instance; predictor: Predictor } | undefined;

const reportHeap = (bytes: number): unknown => bytes > GROWN_BYTES && reply({ type: "grown" });

function clear(): void {
  current = data = link = packed = undefined;
}

async function start(module: CompiledModule): Promise<void> {
  try {
    keepIdle(await instantiate(module));
    reply({ type: "ready" });
  } catch {
    reply({ type: "unable" });
  }
}

async function run({ id, X = data as Matrix, lent, spec, ...request }: RunRequest): Promise<void> {
  clear();
  [current, data, link] = [id, X, new HelperLink()];
  const watcher: Watcher = {
    stopped: () => current !== id,
    progress: (progress) => reply({ type: "progress", id, progress }),
    heap: reportHeap,
    link,
  };
  try {
    const result = await runFit({ ...request, spec: { ...spec, X } }, watcher);
    if (!result) return;
    const machines = result.machines
      .flat()
      .flatMap((batch) => Object.values(batch).map((array) => array.buffer));
    reply(
      { type: "done", id, result, X: lent ? X : undefined },
      lent ? [...machines, ...buffersOf(X)] : machines,
    );
  } catch (error) {
    reply({ type: "failed", id, cause: String((error as Error).cause) });
  }
}

async function predict({ id, model, X, output }: PredictRequest): Promise<void> {
  if (model) clear();
  current = id;
  try {
    if (model) {
      const instance = await instantiate(model.module);
      if (current !== id) return;
      packed = { instance, predictor: new instance.native.Predictor(model.spec) };
    }
    const { instance, predictor } = packed as NonNullable<typeof packed>;
    const values = predictor[output](X);
    reportHeap(heapBytes(instance));
    reply({ type: "values", id, values }, [values.buffer as ArrayBuffer]);
  } catch (error) {
    reply({ type: "failed", id, cause: String((error as Error).cause ?? error) });
  }
}

port.onmessageerror = () => reply({ type: "unable" });
port.onmessage = ({ data: request }: MessageEvent<Request>) => {
  if (request.type === "start") start(request.module);
  else if (request.type === "run") run(request);
  else if (request.type === "predict") predict(request);
  else if (request.type === "helper") link?.add(request.port);
  else clear();
};
