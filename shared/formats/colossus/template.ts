import { Failure } from '../../failure';
import { encodeText } from '../../text';
import type { ProgramSource } from '../format';
import { testFileName } from '../scripted';

const workflow = (name: string): string => `apiVersion: colossus.dev/v1alpha1
kind: Workflow
metadata:
  name: "${name}"
  version: 0.1.0
  description: List what is in a folder
inputs:
  type: object
  required: [folder]
  properties:
    folder: {type: string, title: Folder, default: .}
outputs:
  type: object
  required: [report]
capabilities: [filesystem.list]
maxConcurrency: 1
stepBudget: 10
steps:
  - id: listing
    type: tool
    tool: filesystem.list
    arguments:
      path: {$from: /inputs/folder}
  - id: report
    type: emit
    value: {$from: /steps/listing/text}
`;

const TESTS = `tests:
  - name: reports the listing
    input: {folder: docs}
    replies:
      listing: [guide.md]
    expect:
      output: {report: guide.md}
`;

export function template(name: string): ProgramSource {
  if (!/^[a-z0-9][a-z0-9.-]*$/.test(name) || name.endsWith('.test')) {
    const rule = 'Start with a lowercase letter or digit, then use those, "." and "-", and do not end in ".test".';
    throw new Failure('invalid_name', `"${name}" cannot name a Colossus workflow. ${rule}`);
  }
  const entry = `${name}.yaml`;
  return {
    entry,
    files: new Map([
      [entry, encodeText(workflow(name))],
      [testFileName(entry), encodeText(TESTS)],
    ]),
  };
}
