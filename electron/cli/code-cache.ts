// Compiling is much of a short command's time, and Node 20 has no cache for it. So we keep what V8 compiled beside
// the code, as Python does. Whoever can write there could change the code itself.
import { closeSync, mkdirSync, openSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';
import { cachedDataVersionTag } from 'node:v8';
import { Script } from 'node:vm';

/** Loads a CommonJS file of our build, and the others that it requires by relative paths. */
export function loadWithCodeCache<Exports>(entry: string): Exports {
  const version = cachedDataVersionTag();
  const folder = join(dirname(entry), 'compiled', String(version));
  const requireOutside = createRequire(entry);
  const modules = new Map<string, { exports: unknown }>();
  const scripts = new Map<string, Script>();
  let isComplete = true;

  function compile(file: string): Script {
    // V8 checks only the length of the source.
    const cache = join(folder, `${basename(file)}-${statSync(file).mtimeMs}`);
    const cachedData = ifPossible(() => readFileSync(cache));
    const source = `(function (exports, require, module, __filename, __dirname) {${readFileSync(file, 'utf8')}\n})`;
    const script = new Script(source, { filename: file, cachedData });
    scripts.set(cache, script);
    isComplete &&= cachedData !== undefined;
    return script;
  }

  function load(file: string): unknown {
    let module = modules.get(file);
    if (!module) {
      module = { exports: {} };
      modules.set(file, module);
      const require = (id: string): unknown =>
        id.startsWith('.') ? load(join(dirname(file), id)) : requireOutside(id);
      compile(file).runInThisContext()(module.exports, require, module, file, dirname(file));
    }
    return module.exports;
  }

  // V8 compiles a function at its first call. A command that needed a new file has called more of the old ones too.
  process.once('exit', () => {
    const flagsHaveChanged = cachedDataVersionTag() !== version;
    if (!isComplete && !flagsHaveChanged) ifPossible(() => scripts.forEach(save));
  });
  return load(entry) as Exports;
}

/** Whole or not at all, since V8 trusts what it reads. */
function save(script: Script, cache: string): void {
  mkdirSync(dirname(cache), { recursive: true });
  const aside = `${cache}.${process.pid}`;
  const file = openSync(aside, 'w');
  writeFileSync(file, script.createCachedData(), { flush: true });
  closeSync(file);
  renameSync(aside, cache);
}

/** An installation may be read-only, or its disk full. It then only starts more slowly. */
function ifPossible<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
