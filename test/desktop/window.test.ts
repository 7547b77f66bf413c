import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runCli } from '../cli';
import { tempFolder } from '../files';
import { colossus } from '../programs';
import { programPath, requestFor } from '../runs';
import { step } from '../workflows';
import { launch, PAGE } from './launch';

const ASKING = colossus('asking', [step.approval('ship')]);

test('the window gets its page and the host, and nothing else does', async () => {
  const app = await launch();
  expect(await app.call('system.info')).toMatchObject({ dataFolder: app.home, hasFolderDialog: true });
  expect(await app.does('fetch', 'app://repertoire/index.html')).toMatchObject({
    text: PAGE,
    headers: { 'content-type': 'text/html', 'content-security-policy': expect.stringContaining('default-src') },
  });
  expect(await app.does('fetch', 'app://repertoire/..%2Fprivate.txt')).toMatchObject({ status: 404 });
  await app.does('choose', 'Runs');
  const nothing = { navigated: false, opened: false, camera: false, served: false, commands: [] };
  expect(await app.does('stray', 'https://example.com/')).toEqual(nothing);
  await expect.poll(() => app.does('commands')).toEqual(['runs']);

  await app.does('minimize');
  expect(await (await launch({ home: app.home })).ended).toMatchObject({ code: 0 });
  await expect.poll(app.screen).toMatchObject({ windows: 1, focused: true });

  await app.does('closeWindow');
  expect(await app.ended).toMatchObject({ code: 0 });
});

test('a right click offers what applies to its target', async () => {
  const app = await launch();
  const offered = (target) => app.does('rightClick', target);
  expect(await offered({})).toEqual([]);
  expect(await offered({ selectionText: 'total' })).toEqual(['copy']);
  expect(await offered({ linkURL: 'file:///etc/passwd' })).toEqual([]);

  const linkURL = 'https://example.com/?a=1&b=2';
  expect(await offered({ linkURL, selectionText: 'see' })).toEqual(['Open Link', 'Copy Link', '-', 'copy']);
  for (const label of ['Open Link', 'Copy Link']) await app.does('choose', label);

  const editFlags = {
    canUndo: true,
    canRedo: false,
    canCut: false,
    canCopy: false,
    canPaste: true,
    canSelectAll: true,
  };
  const editing = ['undo', '(redo)', '-', '(cut)', '(copy)', 'paste', 'selectAll'];
  expect(await offered({ isEditable: true, editFlags })).toEqual(editing);
  const misspelt = { isEditable: true, editFlags, misspelledWord: 'teh', dictionarySuggestions: ['the', 'ten'] };
  expect(await offered(misspelt)).toEqual(['the', 'ten', 'Add to Dictionary', '-', ...editing]);
  for (const label of ['the', 'Add to Dictionary']) await app.does('choose', label);

  expect(await app.screen()).toMatchObject({ opened: [linkURL], clipboard: linkURL, corrected: 'the', learned: 'teh' });
});

test('on macOS a command reopens the window and arrives once, also after a crash or from a notification', async () => {
  const app = await launch({ platform: 'darwin', signed: true });
  await app.does('closeWindow');
  await app.does('choose', 'Settings…');
  await expect.poll(() => app.does('commands')).toEqual(['settings']);
  await app.does('choose', 'New Chat');
  await expect.poll(() => app.does('commands')).toEqual(['settings', 'new-chat']);

  await app.does('crashPage');
  await app.does('choose', 'Runs');
  await expect.poll(() => app.does('commands')).toEqual(['runs']);

  await app.does('minimize');
  await app.call('runs.start', requestFor(ASKING));
  await expect.poll(app.screen).toMatchObject({ notifications: ['asking needs you'] });
  await app.does('closeWindow');
  await app.does('clickNotification');
  await expect.poll(() => app.does('commands')).toEqual(['inbox']);

  await app.does('closeWindow');
  await app.does('clickDock');
  expect(await app.screen()).toMatchObject({ windows: 1 });
});

test.each([
  ['linux', 1, { notifications: ['asking needs you'] }],
  ['darwin', 1, { notifications: [], bounces: 1 }],
  ['win32', 'Needs you: 1', { notifications: ['asking needs you'], appId: 'app.repertoire.desktop' }],
])('on %s the icon shows what waits, until it is dealt with', async (platform, badge, announced) => {
  const app = await launch({ platform });
  await app.does('minimize');
  const { id } = await app.call('runs.start', requestFor(ASKING));
  await expect.poll(app.screen).toMatchObject({ badge, ...announced });
  await app.call('runs.cancel', { id });
  await expect.poll(app.screen).toMatchObject({ badge: undefined });
});

test('the badge counts what waited before, follows the command line with no window open, and goes with the app', async () => {
  const home = tempFolder();
  const ask = () => runCli(['run', programPath(ASKING)], { home, cwd: tempFolder() });
  await ask();
  const app = await launch({ platform: 'darwin', home });
  await expect.poll(app.screen).toMatchObject({ badge: 1 });
  await app.does('closeWindow');
  await ask();
  await expect.poll(app.screen).toMatchObject({ badge: 2, windows: 0 });
  expect(await app.quit()).toMatchObject({ code: 0, badge: undefined });
});

test('a data folder that cannot be made is reported in a dialog, on Linux too', async () => {
  const app = await launch({ home: join(tempFolder({ file: '' }), 'file/data') });
  expect(await app.ended).toMatchObject({ code: 1, dialogs: [expect.stringMatching(/could not start\n.*file\/data/)] });
});
