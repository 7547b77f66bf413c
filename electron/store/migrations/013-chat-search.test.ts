import { DatabaseSync } from '@photostructure/sqlite';
import { expect, test } from 'vitest';
import { foldForSearch } from '#shared/search';
import { MIGRATIONS } from '.';
import { chatSearch } from './013-chat-search';

test('earlier chats are found by words with a dash, and keep their text', () => {
  const db = new DatabaseSync(':memory:');
  for (const each of MIGRATIONS.slice(0, MIGRATIONS.indexOf(chatSearch)))
    typeof each === 'string' ? db.exec(each) : each(db);
  const [title, text] = ['csv-check', 'größe 3–4'];
  const message = JSON.stringify({ kind: 'user', text });
  db.prepare("INSERT INTO chats (id, searchable, updated_at) VALUES ('c', ?, 0)").run(title);
  db.prepare("INSERT INTO chat_messages (id, chat_id, message, searchable) VALUES ('m', 'c', ?, ?)").run(message, text);

  chatSearch(db);
  const sql = 'SELECT chats.searchable AS title, chat_messages.searchable AS text, message FROM chats, chat_messages';
  expect(db.prepare(sql).all()).toEqual([{ title: foldForSearch(title), text: foldForSearch(text), message }]);
});
