import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";
import { lacks } from "../../scripts/optional.mjs";
import { ensurePrograms } from "../../scripts/toolchain.mjs";

export const peers = ensurePrograms("interop");
export const lacksPeers = () => lacks(peers, "conda, which installs LIBSVM and scikit-learn,");

/** A temporary folder in which to run the peers' programs. */
export function workshop() {
  const cwd = mkdtempSync(join(tmpdir(), "widemargin-interop-"));
  afterAll(() => rmSync(cwd, { recursive: true }));
  return {
    folder: cwd,
    write: (name, text) => writeFileSync(join(cwd, name), text),
    read: (name, encoding = "utf8") => readFileSync(join(cwd, name), encoding),
    run(command) {
      const [program, ...args] = command.trim().split(/ +/);
      return execFileSync(join(peers, program), args, {
        cwd,
        encoding: "utf8",
        stdio: "pipe",
        maxBuffer: 2 ** 26,
      });
    },
  };
}
