import { readFileSync, writeFileSync } from 'node:fs';
import { expect } from 'vitest';
import type { Host } from '#host/host';
import { ABILITIES } from '#shared/abilities';
import type { GateEvent } from '#shared/contract/authoring';
import type { StartRequest } from '#shared/contract/runs';
import type { Files } from './files';
import { runOf, settle } from './runs';

/** Runs the first of these programs with every ability, and saves the run as its test. */
export async function savedRun(host: Host, files: Files, more: Partial<StartRequest> = {}) {
  let run = await runOf(host, files, { allow: [...ABILITIES], ...more });
  // No grant covers a request to this machine.
  while (run.waits[0]?.kind === 'consent')
    run = await settle(host, host.runs.consent({ id: run.id, decision: 'once' }));
  const saved = await host.recordings.save({ id: run.id });
  return { run, ...saved, text: readFileSync(saved.path, 'utf8') };
}

/** How the gate ended, with all that it printed. */
export async function outcomeOf(events: AsyncIterable<GateEvent>) {
  let output = '';
  try {
    for await (const event of events) {
      if (event.kind === 'output') output += event.text;
      if (event.kind === 'done') return { ...event, code: 'passed', output };
    }
  } catch (error) {
    return { code: error.code, message: error.message, data: error.data, output };
  }
}

export function edit(path: string, from: string | RegExp, to: string) {
  const before = readFileSync(path, 'utf8');
  const after = before.replace(from, to);
  expect(after).not.toBe(before);
  writeFileSync(path, after);
}
