import type { Problem } from "../common/types.ts";
import type { Jobs } from "../worker/main.ts";
import { Background } from "./background.ts";
import { Store } from "./store.ts";

type Export = "exportLibsvm" | "exportRows";

/** The state of the downloads that a worker has to write first. */
export class Exporter extends Store<Exporter> {
  failed?: { readonly job: Export; readonly problem: Problem };
  readonly #workers = { exportLibsvm: new Background(), exportRows: new Background() };

  async save<Job extends Export>(
    job: Job,
    input: Parameters<Jobs[Job]>[0],
    download = this.host.download,
  ): Promise<void> {
    const { value, problem } = await this.#workers[job].run<Export>(job, input);
    this.set({ failed: problem && { job, problem } });
    if (value) download(value);
  }
}
