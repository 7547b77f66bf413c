import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { expect, test } from 'vitest';
import { catalogHost, states, workflow } from '#test/catalog';
import { tempFolder } from '#test/files';
import { MIGRATIONS } from '.';

test('each earlier authorization is bound to the name that was last seen at its path', async () => {
  const home = tempFolder();
  const files = {
    'kept.yaml': 'other-name',
    'swapped.yaml': 'newcomer',
    'absent.yaml': 'absent',
    'absent-swapped.yaml': 'stranger',
    'absent-revoked.yaml': 'banned',
    'notes.yaml': 'notes',
  };
  const checkout = tempFolder(Object.fromEntries(Object.entries(files).map(([file, name]) => [file, workflow(name)])));
  const old = new DatabaseSync(join(home, 'repertoire.db'));
  for (const migration of MIGRATIONS.slice(0, 10)) typeof migration === 'string' ? old.exec(migration) : migration(old);
  old.exec('PRAGMA user_version = 10');
  old.prepare("INSERT INTO sources (id, label, path) VALUES ('s', 'flows', ?)").run(checkout);
  for (const file of Object.keys(files)) {
    old.prepare("INSERT INTO authorizations VALUES ('s', ?, ?)").run(file, file.includes('revoked') ? null : '[]');
  }
  for (const [scope, file, name] of [
    ['s', 'kept.yaml', 'other-name'],
    ['s', 'swapped.yaml', 'predecessor'],
    ['s', 'notes.yaml', 'notes'],
    ['starters', 'notes.yaml', 'notes'],
  ]) {
    const sighting = JSON.stringify({ mainStamp: '', stamp: '', judge: '0.0.0', facts: { name } });
    old.prepare('INSERT INTO sightings VALUES (?, ?, ?)').run(scope, file, sighting);
  }
  old.close();

  const host = catalogHost({ home, starters: { 'notes.yaml': workflow('notes') } });
  expect(await states(host)).toEqual([
    'absent usable',
    'banned revoked',
    'newcomer unauthorized',
    'notes unauthorized',
    'notes usable',
    'other-name usable',
    'stranger unauthorized',
  ]);
});
