import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { programReply } from '../author';
import { tempFolder } from '../files';
import { type MockReply, startMockProvider } from '../mock-provider';
import { openShell } from './shell';

const json = (value: object) => JSON.stringify(value);

/** What the model says while a page is followed, in order. */
const REPLIES: Record<string, MockReply[]> = {
  'README.md': ['Kettles are now counted correctly.'],
  'docs/author-agent.md': [
    programReply('total_expenses'),
    programReply('total_expenses', { work: 'return text.trim().toUpperCase();' }),
    json({ action: 'reuse', workflow_id: 'total_expenses' }),
  ],
  'docs/compare.md': Array(6).fill('billing'),
  'docs/continuing.md': ['Welcome aboard!'],
  'docs/formats/colossus.md': ['Nothing has changed.', 'It is about a shop.'],
  'docs/formats/oaf.md': ['It is really raining.', 'false', 'It is raining.', 'true', 'A shop for kettles.'],
  'docs/formats/tests.md': ['Always on the boil.', 'Settle for a kettle.'],
  'docs/formats/python.md': ['Boil\nPour'],
  'docs/formats/script-api.md': [
    { toolCalls: [{ name: 'price', arguments: { product: 'kettle' } }] },
    json({ product: 'kettle', euros: 30 }),
  ],
  'docs/formats/python-api.md': [
    'negative',
    json({ effort: 'low', timeout_s: 120, max_elapsed_s: 300 }),
    json({ specification: 'One sentence.', checklist: ['Names the purpose'] }),
    { toolCalls: [{ name: 'read', arguments: { file_path: 'README.md' } }] },
    'It sells kettles.',
    json({ verdict: 'met', reason: 'It does.', checklist: [true] }),
  ],
};

const HISTORY = `git init --quiet && git add . && git commit --quiet -m "Open the shop" && git tag v1.0 &&
  git commit --quiet --allow-empty -m "fix: Count the kettles"`;

/** A new user's terminal, in a small Git repository, with a model connected. */
export async function setScene(page: string) {
  const replies = REPLIES[page] ?? [];
  const provider = await startMockProvider(replies);
  onTestFinished(provider.close);
  const home = tempFolder({
    '.gitconfig': '[user]\nname = Reader\nemail = reader@example.com\n',
    'shop/README.md': 'A shop for kettles.\n',
  });
  const shell = openShell(join(home, 'shop'), {
    ...provider.env(),
    GIT_ALLOW_PROTOCOL: 'file',
    HOME: home,
    REPERTOIRE_HOME: join(home, 'data'),
    REPERTOIRE_WEBHOOK_BIND: '127.0.0.1:0',
  });
  await shell.enter(HISTORY);
  return { shell, unusedReplies: () => replies.slice(provider.requests.length) };
}
