// Runs a Python program's `llm` with a schema against a real model, through the built command. See docs/models.md.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const COMMAND = fileURLToPath(new URL('../out/repertoire.js', import.meta.url));
const PROGRAM = fileURLToPath(new URL('../test/fixtures/rate_review', import.meta.url));
const REVIEW = 'I love this kettle. It boils fast and looks great.';

/** Only the local server's settings are passed on, so that no hosted provider can answer in its place. */
function environment(home) {
  const kept = Object.entries(process.env).filter(([name]) => !/_API_KEY$/.test(name));
  return { ...Object.fromEntries(kept), REPERTOIRE_HOME: home };
}

function check(home) {
  const { stdout, status } = spawnSync(process.execPath, [COMMAND, 'run', PROGRAM, '--task', REVIEW, '--json'], {
    env: environment(home),
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  console.log(`Review: ${REVIEW}\n${stdout}`);
  console.log(status === 0 ? 'The reply matched the schema.' : 'The check failed.');
  return status ?? 1;
}

if (process.env.REPERTOIRE_LOCAL_URL) {
  const home = mkdtempSync(join(tmpdir(), 'repertoire-local-model-'));
  process.exitCode = check(home);
  rmSync(home, { recursive: true });
} else {
  console.error('Start a model server, and set REPERTOIRE_LOCAL_URL to its address, such as http://127.0.0.1:8080/v1.');
  process.exitCode = 2;
}
