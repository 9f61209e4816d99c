import { execFile } from "node:child_process";
import { mkdir, mkdtemp, rm, symlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { root } from "../../scripts/shell.mjs";

/** A reader's empty folder, with the package installed. */
export async function readersFolder() {
  const path = await mkdtemp(join(tmpdir(), "widemargin-manual-"));
  await mkdir(join(path, "node_modules"));
  await symlink(root, join(path, "node_modules/widemargin"));
  return {
    path,
    /** Runs a program there, and gives what it prints. */
    async run(code) {
      await writeFile(join(path, "program.mjs"), code);
      const env = { ...process.env, FORCE_COLOR: "0" };
      return (await promisify(execFile)(process.execPath, ["program.mjs"], { cwd: path, env })).stdout;
    },
    remove: () => rm(path, { recursive: true }),
  };
}
