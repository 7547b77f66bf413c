// Preloaded into workers that a test starts by the hundred, since most of a start is linking the workflow code with
// webpack and compiling the SDK. The first worker leaves both in the file WORKER_CACHE as it exits, for the others.
const { existsSync, readFileSync, writeFileSync } = require('node:fs');
const Module = require('node:module');
const { dirname } = require('node:path');
const { deserialize, serialize, setFlagsFromString } = require('node:v8');
const { Script } = require('node:vm');

// Such a worker is gone before optimized code would pay for itself.
setFlagsFromString('--no-opt');

const file = process.env.WORKER_CACHE;
const cache = existsSync(file) ? deserialize(readFileSync(file)) : { compiled: new Map() };
const scripts = new Map();

// From Node 22 on, NODE_COMPILE_CACHE does this.
const compilePlainly = Module.prototype._compile;
function compileFromCache(source, filename) {
  const code = Module.wrap(source.replace(/^#!.*/, ''));
  scripts.set(filename, new Script(code, { filename, cachedData: cache.compiled.get(filename) }));
  const body = scripts.get(filename).runInThisContext();
  body.call(this.exports, this.exports, Module.createRequire(filename), this, filename, dirname(filename));
}
Module.prototype._compile = compileFromCache;

/** The SDK demands a source map, and parses it several times. The real one is twice the size of the code. */
const EMPTY_MAP = btoa(JSON.stringify({ version: 3, file: 'workflow.js', sources: [], names: [], mappings: '' }));

async function link(options) {
  Module.prototype._compile = compilePlainly;
  const { code } = await require('@temporalio/worker/lib/workflow/bundler').bundleWorkflowCode(options);
  Module.prototype._compile = compileFromCache;
  const linked = code.slice(0, code.lastIndexOf(',') + 1) + EMPTY_MAP;
  process.on('exit', () => {
    const compiled = new Map([...scripts].map(([filename, script]) => [filename, script.createCachedData()]));
    writeFileSync(file, serialize({ linked, compiled }));
  });
  return linked;
}

require('@temporalio/worker/lib/workflow/bundle-workflow-code').bundleWorkflowCode = async (options) => ({
  code: cache.linked ?? (await link(options)),
});
