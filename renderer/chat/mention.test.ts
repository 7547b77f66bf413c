import { expect, it } from 'vitest';
import { mentionAt } from './mention';

it.each([
  ['/', { start: 0, query: '' }],
  ['/rel', { start: 0, query: 'rel' }],
  ['try @csv', { start: 4, query: 'csv' }],
  ['line\n@名前', { start: 5, query: '名前' }],
  ['/usr/bin', undefined],
  ['see /etc', undefined],
  ['ada@example', undefined],
  ['@csv done', undefined],
])('finds what is being typed in %j', (text, expected) => expect(mentionAt(text, text.length)).toEqual(expected));
