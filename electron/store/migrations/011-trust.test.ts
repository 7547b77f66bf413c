import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { expect, test } from 'vitest';
import { bindCheckout, catalogHost, states, workflow } from '#test/catalog';
import { tempFolder } from '#test/files';
import { version } from '../../../package.json';
import { MIGRATIONS } from '.';
import { trust } from './011-trust';

test('each earlier authorization is bound to the name that was last seen at its path', async () => {
  const home = tempFolder();
  const files = {
    'kept.yaml': 'other-name',
    'swapped.yaml': 'newcomer',
    'absent.yaml': 'absent',
    'absent-swapped.yaml': 'stranger',
    'absent-revoked.yaml': 'banned',
    'broken-revoked.yaml': 'mended',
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
  for (const [scope, file, name, error] of [
    ['s', 'broken-revoked.yaml', 'broken-revoked', 'This is not valid YAML'],
    ['s', 'kept.yaml', 'other-name'],
    ['s', 'swapped.yaml', 'predecessor'],
    ['s', 'notes.yaml', 'notes'],
    ['starters', 'notes.yaml', 'notes'],
  ]) {
    const sighting = JSON.stringify({ mainStamp: '', stamp: '', judge: version, facts: { name, error } });
    old.prepare('INSERT INTO sightings VALUES (?, ?, ?)').run(scope, file, sighting);
  }
  old.close();

  const host = catalogHost({ home, starters: { 'notes.yaml': workflow('notes') } });
  expect(await states(host)).toEqual([
    'absent usable',
    'banned revoked',
    'mended revoked',
    'newcomer unauthorized',
    'notes unauthorized',
    'notes usable',
    'other-name usable',
    'stranger unauthorized',
  ]);
});

test('what an earlier version made of an unchanged program is not taken on trust', async () => {
  const earlier = catalogHost();
  await bindCheckout(earlier, { 'a.yaml': workflow('a', { capabilities: ['filesystem.write'] }) });
  await earlier.close();
  const old = new DatabaseSync(join(earlier.home, 'repertoire.db'));
  old.exec(`UPDATE sightings SET sighting = json_set(sighting, '$.facts.abilities', json('[]'))`);
  old.exec('DROP TABLE unpublished');
  trust(old);
  for (const later of ['connections', 'packages']) old.exec(`ALTER TABLE authorizations ADD COLUMN ${later} TEXT`);
  old.close();

  const { programs } = await catalogHost({ home: earlier.home }).catalog.list();
  expect(programs).toMatchObject([{ name: 'a', abilities: ['write'] }]);
});
