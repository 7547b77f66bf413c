import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { z } from 'zod';
import { ROOT } from './environment';

/** Keeps a file in resources/schemas in step with the shape that validation uses. `UPDATE_SCHEMAS=1` rewrites it. */
export function expectEditorSchema(name: string, shape: z.ZodType) {
  const path = join(ROOT, 'resources/schemas', `${name}.schema.json`);
  const schema = JSON.stringify(z.toJSONSchema(shape, { unrepresentable: 'any' }), null, 2);
  if (process.env.UPDATE_SCHEMAS) writeFileSync(path, schema);
  const shipped = JSON.parse(readFileSync(path, 'utf8'));
  expect(shipped).toEqual(JSON.parse(schema));
  return shipped;
}
