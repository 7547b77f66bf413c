import { isNode, LineCounter, parseDocument } from 'yaml';
import { messageOf } from '../../failure';
import type { Json, JsonSchema } from '../../json';
import { inMiB, LIMITS } from '../../limits';
import { describeIssues, schemaIssues } from '../../schema';
import { decodeText } from '../../text';
import type { Diagnostic } from '../format';

export type ScriptedTest = {
  name: string;
  input?: Json;
  /** By graph node, in the order of its calls. */
  replies?: Record<string, Json[]>;
  expect: { output?: Json; failure?: string };
};

const TEST_FILE: JsonSchema = {
  type: 'object',
  required: ['tests'],
  additionalProperties: false,
  properties: {
    tests: {
      type: 'array',
      minItems: 1,
      items: {
        type: 'object',
        required: ['name', 'expect'],
        additionalProperties: false,
        properties: {
          name: { type: 'string', minLength: 1 },
          input: true,
          replies: { type: 'object', additionalProperties: { type: 'array' } },
          expect: {
            type: 'object',
            minProperties: 1,
            maxProperties: 1,
            additionalProperties: false,
            properties: { output: true, failure: { type: 'string' } },
          },
        },
      },
    },
  },
};

export function readTestFile(file: string, bytes: Uint8Array): { tests: ScriptedTest[]; diagnostics: Diagnostic[] } {
  const lineCounter = new LineCounter();
  const at = (offset: number, message: string): Diagnostic => {
    const { line, col } = lineCounter.linePos(offset);
    return { severity: 'error', file, line: line || 1, column: col || 1, code: 'test-file', message };
  };
  try {
    if (bytes.length > LIMITS.definitionBytes)
      throw new Error(`It is over the limit of ${inMiB(LIMITS.definitionBytes)}.`);
    const document = parseDocument(decodeText(bytes), { lineCounter, prettyErrors: false });
    const syntax = document.errors.map((error) => at(error.pos[0], error.message));
    if (syntax.length > 0) return { tests: [], diagnostics: syntax };

    const content = document.toJS();
    const offsetOf = (path: string[]): number => {
      const node = document.getIn(path, true);
      if (isNode(node)) return node.range?.[0] ?? 0;
      return path.length > 0 ? offsetOf(path.slice(0, -1)) : 0;
    };
    const diagnostics = schemaIssues(TEST_FILE, content).map((issue) =>
      at(offsetOf(issue.path), describeIssues([issue])),
    );
    return { tests: diagnostics.length > 0 ? [] : content.tests, diagnostics };
  } catch (error) {
    return { tests: [], diagnostics: [at(0, `The test file cannot be read. ${messageOf(error)}`)] };
  }
}
