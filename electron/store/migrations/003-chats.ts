export const chats = `
CREATE TABLE chats (
  id TEXT PRIMARY KEY,
  title TEXT, -- JSON; null until the first message or a rename
  searchable TEXT NOT NULL DEFAULT '',
  draft TEXT NOT NULL DEFAULT '""', -- JSON
  updated_at INTEGER NOT NULL
) STRICT;

CREATE TABLE chat_messages (
  position INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  chat_id TEXT NOT NULL REFERENCES chats ON DELETE CASCADE,
  message TEXT NOT NULL, -- JSON
  searchable TEXT NOT NULL,
  writer INTEGER -- the process that streams this reply
) STRICT;

CREATE INDEX chat_messages_by_chat ON chat_messages (chat_id, position);
`;
