import { expect, mock, test } from 'repertoire/test';
import linkCheck from './link_check.program';
import { anchorsIn, linksIn, resolve } from './links';

function holding(files: Record<string, string>): void {
  const paths = Object.keys(files);
  mock.grep(paths.filter((path) => path.endsWith('.md')));
  mock.readText((path) => files[path] ?? '');
  mock.list((folder) => {
    const start = folder === '.' ? '' : `${folder}/`;
    const names = paths.filter((path) => path.startsWith(start)).map((path) => path.slice(start.length).split('/')[0]);
    return names.map((name = '') => ({
      name,
      kind: name.includes('.') ? 'file' : 'directory',
      size: 0,
      modified: new Date(),
    }));
  });
}

test('says where each broken link is, and why', async () => {
  holding({
    'README.md': '[Use](docs/use.md#first-steps) [Web](https://example.com)\n![Logo](logo.png)',
    'docs/use.md': '# First steps\n[Back](../readme.md)\n[Later](#later)',
  });
  expect(await linkCheck()).toBe(`**3 broken links.** Checked 4 links in 2 Markdown files.

| Where | Link | Problem |
| --- | --- | --- |
| README.md:2 | logo.png | logo.png does not exist |
| docs/use.md:2 | ../readme.md | readme.md is spelled README.md |
| docs/use.md:3 | #later | No such heading |

Not checked: 1 link to the web or out of this folder.`);
});

test('says when there is nothing to check', async () => {
  holding({ 'a.txt': '' });
  expect(await linkCheck()).toBe('There are no Markdown files in this folder.');
});

test.each([
  ['[a](a.md "Title") [![b](b.png)](<c d.md>) [e](e_(1).md)', ['a.md', 'b.png', 'c d.md', 'e_(1).md']],
  ['[a]: a.md\n[^1]: Footnote\n[Note]: these are words', ['a.md']],
  ['<img alt="A" src="a.png"> <a href=\'b.md\'>', ['a.png', 'b.md']],
  ['`[a](a.md)` <!-- [b](b.md) --> [`c`](c.md) \\[d\\](d.md)', ['c.md']],
  ['````md\r\n```\r\n[a](a.md)\r\n```\r\n````\r\n[b](b.md)\r\n~~~\r\n[c](c.md)', ['b.md']],
])('finds the links in %j', (page, addresses) => {
  expect(linksIn(page).map(({ address }) => address)).toEqual(addresses);
});

test.each([
  ['## What’s `new_in<T>` 2.0? ##', ['whats-new_int-20']],
  ['# [Été](a.md) & _more_\n# 茶', ['été--more', '茶']],
  ['# Use\nUse\n---\n```\n# Code\n```\n<a id="Own"></a>', ['use', 'use-1', 'own']],
])('finds the anchors in %j', (page, anchors) => {
  expect([...anchorsIn(page)]).toEqual(anchors);
});

test.each([
  ['a%20b+c.md?raw=1#%C3%89', { names: ['docs', 'a b+c.md'], anchor: 'é' }],
  ['/100%.md', { names: ['100%.md'], anchor: '' }],
  ['../../other.md', undefined],
  ['mailto:ada@example.com', undefined],
])('follows %s', (address, target) => {
  expect(resolve(address, 'docs/use.md')).toEqual(target);
});
