import { expect, test } from 'vitest';
import { isMadeUpModelKey, looksSecret } from './secrets';

test.each([
  ['NODE_ENV', 'production'],
  ['AWS_REGION', 'eu-central-1'],
  ['Accept', 'application/json'],
  ['Notion-Version', '2022-06-28'],
  ['API_URL', 'https://api.example.com/v1'],
  ['GIT_AUTHOR_NAME', 'Zoë Müller'],
  ['MAX_TOKENS', '10000000'],
  ['NOTES', '/home/me/My Notes/日本語'],
  ['GOOGLE_APPLICATION_CREDENTIALS', '/home/me/project-4f9a1c77b2e0.json'],
  ['OPENAI_API_KEY', 'lm-studio'],
  ['KEYSPACE', 'customers'],
  ['AUTH_MODE', 'anonymous'],
  ['PROJECT', 'internationalization'],
])('%s=%s is plain', (name, value) => expect(looksSecret(name, value)).toBe(false));

test.each([
  ['NOTES_TOKEN', 'notes-token'],
  ['PGPASSWORD', 'production'],
  ['X-Api-Key', 'correct horse battery'],
  ['Authorization', 'Bearer plainword'],
  ['GITHUB_PAT', 'something'],
  ['DATABASE_URL', 'postgres://me:hunter@localhost/notes'],
  ['ENDPOINT', 'https://example.com/mcp?api_key=letmein'],
  ['GH', 'ghp_16C7e42F292c6912E7710c838347Ae178B4a'],
  ['TENANT', '3f2b8c1e-9d4a-4e7b-a1c5-0b6d2e8f7a93'],
  ['AWS_SECRET_ACCESS_KEY', '/JalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY'],
])('%s=%s is a secret', (name, value) => expect(looksSecret(name, value)).toBe(true));

test('a made-up key is told from a real one, even one of plain words', () => {
  const dummies = [
    'lm-studio',
    'ollama',
    'not-needed',
    'EMPTY',
    'sk-no-key-required',
    'sk-xxxxxxxx',
    'password',
    'changeme',
  ];
  expect([...dummies, 'sk-local-4f9a1c77', 'correct-horse-battery'].filter(isMadeUpModelKey)).toEqual(dummies);
});
