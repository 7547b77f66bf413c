import { expect, test } from 'vitest';
import { PLACE } from '#test/scripted-model';
import { calls, offer, smallModel } from '#test/small-model';
import { type AgentOptions, agent, type ModelReply, type ToolOffer } from '.';
import { searchTools } from './tool-search';
import { resultsIn } from './trim';

const numbered = (count: number, description = '') =>
  Array.from({ length: count }, (_, n) => offer(`mcp__big__thing_${n}`, description));
const TRACKER = [
  offer('mcp__tracker__createIssue', 'Open a ticket in a project.'),
  offer('mcp__tracker__list_issues', 'List the tickets of a project.'),
  offer('mcp__tracker__delete_project', 'Remove a project with all its issues.'),
  offer('mcp__tracker__translate', '文章を翻訳する'),
];
const MANY = [offer('read'), ...TRACKER, ...numbered(140)];
const searching = (query: string) => calls('search_tools', { query });

async function run(tools: ToolOffer[], script: ModelReply[], options: Partial<AgentOptions> = {}, bytes?: number) {
  const model = smallModel({ tools, bytes, reply: () => script.shift() ?? 'Done' });
  await agent(model.context, PLACE, { prompt: 'Go', tools: 'all', maxRounds: 50, ...options });
  return {
    ...model,
    offered: model.answered().map((request) => request.tools?.map(({ name }) => name) ?? []),
    results: resultsIn(model.answered().at(-1)?.messages ?? []).map(({ text }) => text),
    called: model.steps.flatMap(({ tool }) => tool ?? []).slice(1),
  };
}

test.each([
  ['create an issue', 'createIssue'],
  ['List issue', 'list_issues'],
  ['remove projects', 'delete_project'],
  ['mcp__tracker__list_issues', 'list_issues'],
  ['翻訳', 'translate'],
])('a search for "%s" finds %s first', (query, name) => {
  expect(searchTools(MANY, query)[0]).toBe(`mcp__tracker__${name}`);
});

test('a few tools are all offered, with no search', async () => {
  const tools = [offer('read'), ...numbered(20)];
  expect((await run(tools, [])).offered).toEqual([tools.map(({ name }) => name)]);
});

test('of many, the built-in and the named are at hand, and those found are offered from then on', async () => {
  const own = { ...offer('own'), call: async () => '' };
  const script = [searching('翻訳'), calls('mcp__tracker__translate', {})];
  const { offered, called, labels } = await run(MANY, script, { tools: ['all', 'mcp__big__thing_7', own] });
  const atHand = ['mcp__big__thing_7', 'own', 'read', 'search_tools'];
  expect(offered).toEqual([atHand, ...Array(2).fill([...atHand, 'mcp__tracker__translate'])]);
  expect(called).toEqual(['mcp__tracker__translate']);
  expect(labels()).toContain('Search for tools: 翻訳');
});

test('a denied tool is neither found, listed nor called, and any other can be called unfound', async () => {
  const [denied, other] = ['mcp__tracker__delete_project', 'mcp__big__thing_3'];
  const script = [searching(denied), searching('zebra'), calls(denied, {}), calls(other, {})];
  const { offered, called, results } = await run(MANY, script, { deny: [denied] });
  expect(results[1]).toContain('mcp__tracker__list_issues');
  expect([results.slice(0, 2), offered].flat(2).join()).not.toContain(denied);
  expect([called, offered.at(-1)?.at(-1)]).toEqual([[other], other]);
});

test('the arguments of a tool that is called unfound are mended too', async () => {
  const order = { ...offer('mcp__big__order'), parameters: { properties: { count: { type: 'integer' } } } };
  const script = [calls(order.name, { count: '5' })];
  const model = smallModel({ tools: [...MANY, order], reply: () => script.shift() ?? 'Done', result: (args) => args });
  await agent(model.context, PLACE, { prompt: 'Go', tools: 'all' });
  expect(JSON.parse(resultsIn(model.answered()[1].messages)[0].text)).toEqual({ count: 5 });
});

test.each<[Partial<AgentOptions>, string[]]>([
  [{ deny: ['raed', 'read', 'bash'] }, ['denies raed']],
  [{ deny: ['mcp__tracker__delete'], allow: ['Read'] }, ['denies mcp__tracker__delete', 'allows Read']],
  [{ deny: 'read, bsah' as never, allow: ['web_search'] }, ['denies bsah', 'allows web_search']],
  [{ tools: ['all', 'web_search', 'read'] }, ['offers web_search']],
  [{ tools: ['read'], allow: ['read', 'bash'], deny: ['mcp__other__thing'] }, []],
])('the names in %j that match no tool are warned of', async (options, warnings) => {
  const noted = (await run(MANY, [], options)).steps.flatMap(({ value }) => value ?? []);
  expect(noted.map((text) => /(\w+) "(.*?)"/.exec(text)?.slice(1).join(' '))).toEqual(warnings);
});

test('no request offers more than 128, however many are named or found', async () => {
  const tools = numbered(200);
  const script = [130, 150, 170, 190].map((n) => searching(`${n} ${n + 1} ${n + 2} ${n + 3}`));
  const { offered } = await run(tools, script, { tools: tools.map(({ name }) => name) });
  expect(offered.map(({ length }) => length)).toEqual([122, 126, 128, 128, 128]);
  expect(offered.at(-1)).toContain('mcp__big__thing_190');
});

test("a program's own search_tools stays its own", async () => {
  const own = { ...offer('search_tools'), call: async () => 'Mine' };
  const { offered, results } = await run(MANY, [searching('issue')], { tools: ['all', own] });
  expect([offered[0], results]).toEqual([['search_tools', 'read', 'search_tools_'], ['Mine']]);
});

test('tools whose descriptions do not fit a small model are left to the search', async () => {
  const tools = [offer('read'), ...numbered(15, 'Long. '.repeat(500))];
  const { offered, labels } = await run(tools, [searching('thing_9')], {}, 10_000);
  expect(offered[0]).toEqual(['read', 'search_tools']);
  expect(offered[1]).toContain('mcp__big__thing_9');
  expect(labels()).toContain('Offer fewer tools');
});
