import { execFile } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { ROOT } from './environment';

export const LANGGRAPH_VENV = join(ROOT, '.tools/langgraph');
export const LANGGRAPH_PYTHON = join(LANGGRAPH_VENV, process.platform === 'win32' ? 'Scripts/python' : 'bin/python');

const REQUIREMENTS = join(ROOT, 'test/langgraph-requirements.txt');

/** Installs the pinned packages, unless exactly these were installed before. */
export async function installLangGraph() {
  const receipt = join(LANGGRAPH_VENV, 'installed.txt');
  const wanted = readFileSync(REQUIREMENTS, 'utf8');
  if (existsSync(receipt) && readFileSync(receipt, 'utf8') === wanted) return;
  const run = promisify(execFile);
  await run('python3', ['-m', 'venv', '--clear', LANGGRAPH_VENV]);
  await run(LANGGRAPH_PYTHON, ['-m', 'pip', 'install', '--quiet', '--no-compile', '--requirement', REQUIREMENTS]);
  writeFileSync(receipt, wanted);
}

/** As `sitecustomize.py` on `PYTHONPATH`, it ends a process that is about to reach past this machine. */
export const LOOPBACK_ONLY = `
import os, sys

def watch(event, args):
    host = args[0] if event == "socket.getaddrinfo" else args[1][0] if event == "socket.connect" else "127.0.0.1"
    if host not in ("127.0.0.1", b"127.0.0.1"):
        print("Tried to reach", host, file=sys.stderr, flush=True)
        os._exit(9)

sys.addaudithook(watch)
`;
