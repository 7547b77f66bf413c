import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../environment';
import { tempFolder } from '../files';

function lint(files) {
  const script = join(ROOT, 'scripts/lint/check-layers.mjs');
  const cwd = tempFolder({ 'electron/host.ts': '', 'electron/runs/index.ts': '', 'renderer/main.tsx': '', ...files });
  const { status, stderr } = spawnSync(process.execPath, [script], { cwd, encoding: 'utf8' });
  return { status, lines: stderr.split('\n').filter((line) => /^\S+:\d+: /.test(line)) };
}

const UPWARD = 'electron/models may not import electron/publish, which is above it.';

const REFUSED = [
  ['electron/models/value.ts', "import { a } from '../publish';", UPWARD],
  ['electron/models/deep/type.ts', "import type { A } from '../../publish/gate';", UPWARD],
  ['electron/models/inline.ts', "type A = import('../publish').A;", UPWARD],
  ['electron/models/dynamic.ts', 'await import(`../publish`);', UPWARD],
  ['electron/models/required.ts', "require('../publish');", UPWARD],
  ['electron/models/all.ts', "export * from '../base/../publish';", UPWARD],
  ['electron/models/alias.ts', "export { a } from '#host/publish/gate';", UPWARD],
  ['electron/models/computed.ts', 'await import(name);', 'cannot be checked'],
  ['electron/models/http.ts', "import { get } from 'node:http';", 'Use Foundation.http.'],
  ['electron/serve/https.ts', "await import('https');", 'Use Foundation.http.'],
  ['electron/tools/undici.ts', "import { fetch } from 'undici';", 'Use Foundation.http.'],
  ['electron/tools/call.ts', 'fetch(url);', 'Use Foundation.http.'],
  ['electron/tools/passed.ts', 'open({ fetch });', 'Use Foundation.http.'],
  ['electron/tools/global.ts', 'globalThis.fetch(url);', 'Use Foundation.http.'],
  ['electron/system/a.ts', "import '../host';", 'may not import electron/host,'],
  ['electron/novel/a.ts', '', 'electron/novel has no place'],
  ['electron/loose.ts', '', 'electron/loose has no place'],
  ['electron/runs/novel/a.ts', '', 'electron/runs/novel has no place'],
  ['electron/runs/core/node.ts', "import 'fs';", 'may not import fs.'],
  ['electron/runs/core/sql.ts', "import type { A } from '../../store/database';", 'import electron/store/database.'],
  ['electron/runs/core/rows.ts', "import type { A } from '../store/runs';", 'import electron/runs/store/runs.'],
  ['electron/runs/core/lazy.ts', "await import('./rows');", 'dynamic import'],
  ['electron/runs/core/tool.ts', "import { a } from '../../tools/tool';", 'only types'],
  ['electron/runs/store/a.ts', "import '../views/a';", 'may not import electron/runs/views,'],
  ['electron/runs/views/a.ts', "import '..';", 'may not import electron/runs/index,'],
  ['electron/runs/local/a.ts', "import '../temporal';", 'may not import each other'],
  ['electron/runs/temporal/a.ts', "import '../local/a';", 'may not import each other'],
  ['electron/runs/temporal/workflow/a.ts', "import '../blobs';", 'may not import electron/runs/temporal/blobs.'],
  ['electron/runs/temporal/protocol.ts', "import 'node:crypto';", 'may not import node:crypto.'],
  ['electron/outcomes/a.ts', "db.all('SELECT id FROM runs');", 'SQL on the table runs'],
  ['electron/runs/local/sql.ts', 'db.run(`UPDATE run_values SET a = 1`);', 'SQL on the table run_values'],
  ['renderer/chat/A.tsx', "import '../app/actions'; <p />;", 'renderer/chat may not import renderer/app,'],
  ['renderer/window/a.ts', "import '../chat/A';", 'renderer/window may not import renderer/chat,'],
  ['renderer/api/a.ts', "import '../ui/Button';", 'renderer/api may not import renderer/ui,'],
];

test('each wrong import is refused once, with its place and its reason', () => {
  const { status, lines } = lint(Object.fromEntries(REFUSED.map(([file, code]) => [file, code])));
  expect(status).toBe(1);
  for (const [file, , reason] of REFUSED) {
    expect(lines.filter((line) => line.startsWith(`${file}:1: `))).toEqual([expect.stringContaining(reason)]);
  }
  expect(lines).toHaveLength(REFUSED.length);
});

test('what the rules allow passes', () => {
  const allowed = {
    'electron/publish/a.ts': "import '../catalog'; import 'node:fs'; // import '../cli' FROM runs",
    'electron/network/a.ts': "import 'undici';",
    'electron/serve/a.ts': "import { createServer } from 'node:http';",
    'electron/tools/a.ts': 'const a: { fetch: typeof fetch } = { fetch: http.fetch };',
    'electron/base/a.test.ts': "import '../cli/main';",
    'electron/runs/start.ts': "import '.'; import './local/a'; import './temporal'; import '../store/database';",
    'electron/runs/core/a.ts': "import '#shared/json'; import type { A } from '../../tools/tool'; import './b';",
    'electron/runs/store/a.ts': "import '../core/a'; db.all('SELECT id FROM runs');",
    'electron/runs/temporal/workflow/a.ts':
      "import '@temporalio/workflow'; import '../protocol'; import '../../core/a';",
    'electron/store/migrations/009-a.ts': "export default 'ALTER TABLE steps ADD a TEXT';",
    'renderer/chat/a.ts': "import '../programs/a'; import '../ui/Button';",
    'renderer/programs/a.ts': "import '../chat/a';",
  };
  expect(lint(allowed)).toEqual({ status: 0, lines: [] });
});
