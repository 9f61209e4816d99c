import type { CompiledModule } from "./compile.ts";

/** An edge runtime compiles no bytes at run time. It gives an imported .wasm file already compiled. */
export const compiledModule = async (imported: CompiledModule): Promise<CompiledModule> => imported;
