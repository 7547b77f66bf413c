import { randomBytes } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tempFolder } from '#test/files';
import { holdJson } from './content';
import { openDatabase } from './database';
import { verify } from './verify';

const PAGE = 4096;

function verdictOn(bytes) {
  const path = join(tempFolder(), 'repertoire.db');
  writeFileSync(path, bytes);
  let db: ReturnType<typeof openDatabase> | undefined;
  try {
    db = openDatabase(path);
    verify(db);
    return 'sound';
  } catch (error) {
    return error.code;
  } finally {
    db?.close();
  }
}

test('any one blanked page is noticed, the last of a long value too', () => {
  const path = join(tempFolder(), 'repertoire.db');
  const db = openDatabase(path);
  const long = () => randomBytes(5_000).toString('hex');
  db.transaction(() => holdJson(db, 'run', [long(), long()]));
  db.run('INSERT INTO sandbox_profiles VALUES (?, ?)', 'sample', JSON.stringify(long()));
  db.run('VACUUM');
  db.close();
  const whole = readFileSync(path);
  expect(verdictOn(whole)).toBe('sound');
  const verdicts = Array.from({ length: whole.length / PAGE }, (_, page) =>
    verdictOn(Buffer.from(whole).fill(0, page * PAGE, (page + 1) * PAGE)),
  );
  expect(new Set(verdicts)).toEqual(new Set(['damaged_database']));
});
