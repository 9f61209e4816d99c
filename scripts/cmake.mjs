// Building the C++ with CMake, under build/.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { root, run } from "./shell.mjs";
import { ensureCpp } from "./toolchain.mjs";

const variants = {
  wasm: { launcher: ["emcmake", "cmake"], flags: [] },
  sanitized: { launcher: ["cmake"], flags: ["-DWIDEMARGIN_SANITIZE=ON"] },
};

/** Sets one variant up, if it is new, and returns its folder. */
export function configure(variant) {
  const { env, cmakeArguments } = ensureCpp();
  const folder = join(root, "build", variant);
  const { launcher, flags } = variants[variant];
  if (!existsSync(join(folder, "compile_commands.json"))) {
    run(launcher[0], [...launcher.slice(1), "-B", folder, ...cmakeArguments, ...flags], { env, quiet: true });
  }
  return folder;
}

/** Brings one variant up to date, and returns its folder. */
export function build(variant, ...targets) {
  const folder = configure(variant);
  run("cmake", ["--build", folder, "--target", ...targets, "--parallel"], {
    env: ensureCpp().env,
    quiet: true,
  });
  return folder;
}
