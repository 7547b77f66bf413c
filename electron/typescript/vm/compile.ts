import { readFileSync } from 'node:fs';
import type { ThreadOptions } from './messages';

/** How much a function of WebAssembly runs before V8 optimizes it. */
const TIERING_BUDGET = { usual: 1_800_000, patient: 2_000_000_000 };

let compiled: WebAssembly.Module | undefined;

/** Once for the process, since every thread can share it. */
export async function compileQuickJs(path: string, { isCommand }: ThreadOptions): Promise<WebAssembly.Module> {
  const compile = (): WebAssembly.Module => new WebAssembly.Module(readFileSync(path));
  compiled ??= isCommand ? optimizedOnlyWhenHot(compile) : compile();
  return compiled;
}

/** V8 would optimize QuickJS at once, which takes longer than a small program does, and holds up the process's exit. */
function optimizedOnlyWhenHot(compile: () => WebAssembly.Module): WebAssembly.Module {
  const { setFlagsFromString } = process.getBuiltinModule('node:v8');
  setFlagsFromString(`--wasm-tiering-budget=${TIERING_BUDGET.patient}`);
  try {
    return compile();
  } finally {
    // With a flag changed, V8 would refuse all cached code, Node's own too.
    setFlagsFromString(`--wasm-tiering-budget=${TIERING_BUDGET.usual}`);
  }
}
