import { DatabaseSync } from '@photostructure/sqlite';
import { expect, test } from 'vitest';
import { packJson } from '#shared/packed-json';
import { MIGRATIONS } from '.';
import { inbox } from './014-inbox';

test('earlier runs get their trigger, can be searched, and lose a cost that was never known', () => {
  const db = new DatabaseSync(':memory:', { enableForeignKeyConstraints: false });
  for (const each of MIGRATIONS.slice(0, MIGRATIONS.indexOf(inbox)))
    typeof each === 'string' ? db.exec(each) : each(db);
  const input = packJson({ task: `Größe ${'x'.repeat(1_500)}` }, (digest, text) => {
    const { lastInsertRowid } = db.prepare('INSERT INTO content (digest) VALUES (?)').run(digest);
    db.prepare('INSERT INTO content_parts VALUES (?, 0, ?)').run(lastInsertRowid, Buffer.from(text));
  });
  const runs = { root: ['[]', input], child: ['["root"]', '7'], damaged: ['[]', `\u0001${'0'.repeat(64)}`] };
  for (const [id, [ancestors, packed]] of Object.entries(runs)) {
    db.prepare(
      `INSERT INTO runs (id, root_id, ancestors, program, format, digest, subject, snapshot_id, status, created_at)
       VALUES (?, 'root', ?, 'my-job', '', '', '""', '', 'cancelled', 0)`,
    ).run(id, ancestors);
    db.prepare(`INSERT INTO run_values (run_id, terms, input) VALUES (?, '{}', ?)`).run(id, packed);
  }
  db.exec(`
    INSERT INTO triggers (serial, kind, id, enabled, created_at, snapshot_id, definition) VALUES (1, 'schedule', 'a', 1, 0, '', '{}');
    INSERT INTO trigger_history (trigger, occurrence) VALUES (1, '{"outcome":"queued","runId":"root"}');
    INSERT INTO steps (run_id, number, key, attempt, kind, label, tool, compensating, input_digest, idempotency_key, status, unsafe, started_at, binding, input)
    VALUES ('child', 1, '"1"', 1, 'effect', '""', '"model_request"', 0, '', '""', 'cancelled', 0, 0, '{}', '{}')`);

  inbox(db);
  const unknown = '{"inputTokens":0,"outputTokens":0,"costUsd":null}';
  const sql =
    'SELECT trigger, usage, substr(searchable, 1, 12) AS found FROM runs JOIN run_search ON run_id = id ORDER BY position';
  expect(db.prepare(sql).all()).toEqual([
    { trigger: '{"kind":"schedule","id":"a"}', usage: unknown, found: 'my_job\ngröße' },
    { trigger: null, usage: unknown, found: 'my_job\n7' },
    { trigger: null, usage: null, found: 'my_job' },
  ]);
});
