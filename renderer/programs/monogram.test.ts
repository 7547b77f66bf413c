import { expect, it } from 'vitest';
import { monogramOf } from './monogram';

it.each([
  ['release_notes', 'RN'],
  ['repo-preflight-check', 'RP'],
  ['supportTriage', 'ST'],
  ['greet', 'G'],
  ['_2024 итоги', '2И'],
  ['re\u0301sume\u0301', 'R'],
  ['週報_作成', '週'],
  ['🎉', '#'],
])('%s has the initials %s', (name, initials) => {
  expect(monogramOf(name).initials).toBe(initials);
});
