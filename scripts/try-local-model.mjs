// Runs a program's `llm` with a schema in the app, against a real model. See docs/models.md.
import { run } from './setup.mjs';

if (!process.env.REPERTOIRE_LOCAL_URL) {
  console.error('Start a model server, and set REPERTOIRE_LOCAL_URL to its address, such as http://127.0.0.1:8080/v1.');
  process.exit(2);
}
run(process.execPath, 'scripts/build.mjs');
run(process.execPath, 'node_modules/@playwright/test/cli.js', 'test', '--config', 'e2e/local-model');
