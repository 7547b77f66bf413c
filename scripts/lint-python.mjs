import { existsSync } from 'node:fs';
import { run } from './setup.mjs';

const TOOLS = ['ruff==0.17.8', 'mypy==2.5.0'];
const environment = `.tools/${TOOLS.join('-').replaceAll('==', '-')}`;
const bin = `${environment}/${process.platform === 'win32' ? 'Scripts' : 'bin'}`;

if (!existsSync(`${bin}/mypy`)) {
  run('python3', '-m', 'venv', environment);
  run(`${bin}/python`, '-m', 'pip', 'install', '--quiet', '--disable-pip-version-check', ...TOOLS);
}
run(`${bin}/ruff`, 'check');
run(`${bin}/ruff`, 'format', '--check');
run(`${bin}/mypy`);
