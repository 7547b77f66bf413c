import { cpus, totalmem } from 'node:os';
import { catalog } from './suites/catalog';
import { changes } from './suites/changes';
import { commands } from './suites/commands';
import { effects } from './suites/effects';
import { files } from './suites/files';
import { runs } from './suites/runs';
import { typescript } from './suites/typescript';
import { window } from './suites/window';
import type { Result } from './support/measure';

const SUITES: Record<string, () => Promise<Result[]>> = {
  effects,
  changes,
  commands,
  typescript,
  files,
  catalog,
  runs,
  window,
};

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SUITES);
const suites = chosen.map((name) => {
  const suite = SUITES[name];
  if (!suite) throw new Error(`There is no suite "${name}". The suites are ${Object.keys(SUITES).join(', ')}.`);
  return suite;
});

const printRow = (...cells: string[]): void => console.log(`| ${cells.join(' | ')} |`);

const memory = `${Math.round(totalmem() / 2 ** 30)} GiB`;
console.log(`${cpus().length} cores of ${cpus()[0]?.model}, ${memory}, ${process.platform}, Node ${process.version}\n`);
printRow('Work', 'Repertoire', 'Beside', 'Ratio', 'Target', 'Met');
printRow(...Array(6).fill('---'));
for (const suite of suites) {
  for (const { work, ours, beside, ratio, target, met } of await suite()) {
    printRow(work, ours, beside, ratio, target, met ? 'yes' : '**no**');
  }
}
