import { z } from 'zod';
import { diagnose, readDocument } from '../declarative/problems';
import { anyJson, shapeProblems } from '../declarative/shape';
import { parseYaml } from '../declarative/yaml';
import { type Diagnostic, hasErrors } from '../format';

const testShape = z.strictObject({
  name: z.string().min(1),
  input: anyJson.optional(),
  /** By graph node, or by what a program that is code calls, in the order of its calls. */
  replies: z.record(z.string(), z.array(anyJson)).optional(),
  expect: z
    .strictObject({ output: anyJson.optional(), failure: z.string().optional() })
    .refine((outcomes) => Object.keys(outcomes).length === 1, 'must hold either output or failure'),
});

const fileShape = z.strictObject({ tests: z.array(testShape).min(1) });

export type ScriptedTest = z.infer<typeof testShape>;

export function readTestFile(file: string, bytes: Uint8Array): { tests: ScriptedTest[]; diagnostics: Diagnostic[] } {
  const document = readDocument(file, bytes, parseYaml);
  const diagnostics = diagnose(document, document.value === undefined ? [] : shapeProblems(fileShape, document.value));
  return { tests: hasErrors(diagnostics) ? [] : (document.value as z.infer<typeof fileShape>).tests, diagnostics };
}
