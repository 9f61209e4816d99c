/// <reference path="./worker-text.d.ts" />
import workerScript from "widemargin:worker";
import type { Reply, Request } from "./messages.ts";

/** What the pool needs of a Web Worker or of a Node worker thread. */
export interface Thread {
  postMessage(request: Request, transfer: readonly object[]): void;
  terminate(): void;
  ref?(): void;
  unref?(): void;
}

/** Whether this thread also draws a page, which even short fits should leave alone. */
export const inPage = (): boolean => "document" in globalThis && "Worker" in globalThis;

const inNode = (): boolean => !inPage() && Boolean(globalThis.process?.versions?.node);

type ThreadStarter = (onReply: (reply: Reply) => void, onDeath: (cause: unknown) => void) => Thread;

const startNodeThread: ThreadStarter = (onReply, onDeath) => {
  // Not an import, which bundlers for browsers and edge runtimes would go looking for.
  const { Worker } = globalThis.process.getBuiltinModule("node:worker_threads");
  const script = `globalThis.self=require("worker_threads").parentPort;${workerScript}`;
  // The caller's flags, such as --input-type and --import, are not meant for this script.
  return new Worker(script, { eval: true, execArgv: [], env: {} })
    .on("message", onReply)
    .on("messageerror", onDeath)
    .on("error", onDeath)
    .on("exit", (code) => onDeath(`exit code ${code}`)) as Thread;
};

let scriptUrl: string | undefined;

/** Throws, or calls `onDeath`, where workers are forbidden. */
export const startThread: ThreadStarter = (onReply, onDeath) => {
  if (inNode()) return startNodeThread(onReply, onDeath);
  // A classic script from a blob needs no file, and starts from file:// and in sandboxed frames.
  scriptUrl ??= URL.createObjectURL(new Blob([workerScript], { type: "text/javascript" }));
  const worker = new Worker(scriptUrl, { name: "widemargin" });
  worker.onmessage = (event) => onReply(event.data);
  worker.onmessageerror = () => onDeath("an unreadable message");
  worker.onerror = (event) => {
    event.preventDefault();
    onDeath(event.message);
  };
  return worker;
};

let cores: number | undefined;

/** The most workers that there may be: one for each core, or 0 where the runtime has none. */
export function coreCount(): number {
  if (inNode()) cores ??= globalThis.process.getBuiltinModule?.("node:os")?.availableParallelism?.() ?? 0;
  else cores ??= "Worker" in globalThis ? globalThis.navigator?.hardwareConcurrency || 2 : 0;
  return cores;
}
