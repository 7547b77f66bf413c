import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { expect, onTestFinished, test } from 'vitest';
import { unpack } from '../../../../test/data-folder/archive';
import { openDatabase } from '../../../store/database';
import { readStep } from '../../store/steps';
import { currentEntry } from './protocol-1';

test('a step that a workflow of 0.1.0 holds reads as the same step in a migrated data folder', () => {
  const path = join(unpack('0.1.0', 'waiting'), 'home/repertoire.db');
  const released = new DatabaseSync(path);
  const rows = released.prepare('SELECT * FROM steps').all();
  released.close();
  const db = openDatabase(path);
  onTestFinished(() => db.close());

  const steps = rows.map((row) => currentEntry({ kind: 'step', revision: 1, row }).step);

  expect(steps).toEqual(rows.map((row) => readStep(db, row.run_id, row.number)));
  expect(new Set(steps.flatMap(({ topic }) => topic ?? []))).toEqual(new Set(['plan', 'goal']));
});
