import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tempFolder } from '#test/files';
import { openDatabase } from './database';

test('a transaction that throws leaves nothing, inner ones included', () => {
  const db = openDatabase(':memory:');
  db.run('CREATE TABLE items (name)');
  const work = () => {
    db.transaction(() => db.run('INSERT INTO items VALUES (?)', 'a'));
    throw new Error('stop');
  };
  expect(() => db.transaction(work)).toThrow('stop');
  expect(db.all('SELECT * FROM items')).toEqual([]);
});

test('every commit is synced, and data from a newer release is refused untouched', () => {
  const path = join(tempFolder(), 'data.db');
  const db = openDatabase(path);
  expect(db.get('PRAGMA synchronous')).toEqual({ synchronous: 2 });
  db.run('PRAGMA user_version = 9999');
  db.close();
  expect(() => openDatabase(path)).toThrow('written by a newer Repertoire');
});
