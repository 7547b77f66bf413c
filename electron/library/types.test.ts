import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '#test/environment';
import { tempFolder } from '#test/files';
import { libraryTypes } from '../../scripts/library-types.mjs';

const generated = libraryTypes();
const released = readFileSync(join(ROOT, 'test/fixtures/library/api-0.1.0.d.ts'), 'utf8');
const namesIn = (pattern) => [...new Set([...released.matchAll(pattern)].map(([, name]) => name))];

test('the declarations import nothing, and keep their comments', () => {
  expect(generated).not.toMatch(/\bimport\b|[:<|] ?any\b/);
  expect(generated).toMatch(/runs none of it.*\*\/\nexport declare function validate/);
  // This one is written on a zod schema in the contract.
  expect(generated).toMatch(/\*\/\n +useDefaultModel\?: boolean;/);
});

test('code that was written against 0.1.0 can still read and build each type, and call each function', () => {
  const types = namesIn(/^export (?:type|interface) (\w+)/gm);
  const values = namesIn(/^export declare \w+ (\w+)/gm);
  expect([types.length, values.length]).toEqual([23, 5]);
  const check = [
    "import type * as Old from './old.js';",
    "import type * as New from './new.js';",
    'type Fits<A extends B, B> = A;',
    'type AnyJson = Fits<null | boolean | number | string | New.Json[] | New.JsonObject, New.Json>;',
    ...types.map((name) => `type ${name} = [Fits<Old.${name}, New.${name}>, Fits<New.${name}, Old.${name}>];`),
    // Assignability alone would let an optional field go.
    ...types.map((name) => `type ${name}Keys = Fits<keyof Old.${name}, keyof New.${name}>;`),
    ...values.map((name) => `type ${name} = Fits<typeof New.${name}, typeof Old.${name}>;`),
  ];
  const compilerOptions = {
    ...{ strict: true, noEmit: true, module: 'nodenext', lib: ['es2022'] },
    ...{ types: ['node'], typeRoots: [join(ROOT, 'node_modules/@types')] },
  };
  const cwd = tempFolder({
    'tsconfig.json': JSON.stringify({ compilerOptions }),
    'new.d.ts': generated,
    'old.d.ts': released
      // Json may gain kinds of value, and then does so in every type that holds it.
      .replace(/^export type Json = .*/m, "export type Json = import('./new.js').Json;")
      // No function returns a `ProgramFiles`, so it may gain formats.
      .replace(/format: (?=['"]python['"] \|)/, "format: import('./new.js').ProgramFiles['format'] | "),
    'check.ts': check.join('\n'),
  });
  const tsc = spawnSync(process.execPath, [join(ROOT, 'node_modules/typescript7/bin/tsc')], { cwd, encoding: 'utf8' });
  expect([tsc.stdout, tsc.status]).toEqual(['', 0]);
});
