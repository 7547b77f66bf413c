// Which code may import which. `npm run lint` holds every source file but the tests to this page.

/** Parts of one rank that never import each other. */
const apart = (...names) => ({ names });
/** Parts of one rank that may import each other. */
const together = (...names) => ({ names, mutual: true });

/** Stands for the files that lie directly in the folder. */
export const OWN_FILES = '*';

/** The parts of each folder, from low to high. A part imports only those before it, and every part must be listed. */
export const ORDERS = {
  electron: [
    'base',
    'store',
    'network',
    'foundation',
    'files',
    'sandbox',
    'python',
    'typescript',
    'formats',
    'oauth',
    'connections',
    'changes',
    'tools',
    'models',
    'catalog',
    'publish',
    'sources',
    'runs',
    'recordings',
    'transfers',
    'outcomes',
    'evals',
    'chat',
    'author',
    'triggers',
    'backup',
    'storage',
    'system',
    'host.ts',
    'api',
    'serve',
    'mcp',
    'library',
    'cli',
    'shell',
  ],
  'electron/catalog': [
    'reference.ts',
    'records.ts',
    'authorizations.ts',
    'reading',
    'published',
    'scanning',
    'entries',
    'pinning',
    'index.ts',
  ],
  'electron/runs': ['core', 'store', 'views', apart('local', 'temporal'), OWN_FILES, 'continuing'],
  renderer: [
    'formats.ts',
    'styles.css',
    'api',
    'ui',
    'window',
    together('authoring', 'chat', 'compare', 'outcomes', 'programs', 'runs', 'settings', 'triggers'),
    'app',
    'main.tsx',
  ],
};

/**
 * Code that also runs in Temporal's sandbox, which has no Node and cannot load a module later. Each group imports only
 * its own `files`, its `imports`, and types from `types`.
 */
export const PORTABLE = [
  { files: ['electron/runs/core'], imports: ['shared'], types: ['electron/tools/tool'] },
  {
    files: ['workflow', 'activities', 'packing', 'pages', 'payloads', 'protocol'].map(
      (name) => `electron/runs/temporal/${name}`,
    ),
    imports: ['shared', 'electron/runs/core', '@temporalio/workflow', '@temporalio/common'],
    types: ['electron/tools/tool'],
  },
];

/** Modules that can send a request, and the only folders that may import each. All others use `Foundation.http`. */
export const HTTP_CLIENTS = [
  { names: /^((node:)?(https|http2)|undici|socks|isomorphic-git\/http)(\/|$)/, owners: ['electron/network'] },
  // The last three only listen with it.
  {
    names: /^(node:)?http$/,
    owners: ['electron/network', 'electron/oauth', 'electron/serve', 'electron/triggers/webhooks'],
  },
];

/** Tables that only their owners, and the migrations, may name in SQL. `run_causes` belongs to the triggers. */
export const TABLES = [{ names: /^(runs|steps|run_(?!causes)\w+|grants|mirrors)$/, owner: 'electron/runs/store' }];
export const MIGRATIONS = 'electron/store/migrations';
