import { Failure } from '../../failure';
import { encodeText } from '../../text';
import type { ProgramSource } from '../format';
import { testFileName } from '../scripted';
import type { ProcessDefinitionInputV1 } from './definition';
import { PROCESS_SUFFIX } from './names';

const definition = (name: string): ProcessDefinitionInputV1 => ({
  processId: `process:${name}`,
  version: '1',
  name: 'Approve a request, then wait until it is done',
  stages: [
    {
      schemaVersion: 1,
      stageId: 'approve',
      name: 'Approve the request',
      kind: 'gate',
      gateType: 'approval',
      gateDefinitionId: 'request',
      expiresInMs: 86_400_000,
      dependsOn: [],
    },
    {
      schemaVersion: 1,
      stageId: 'done',
      name: 'Wait until it is done',
      kind: 'await_signal',
      signalType: 'request.done',
      dependsOn: [{ stageId: 'approve', outcomes: ['approved'] }],
    },
  ],
});

const TESTS = `tests:
  - name: completes once approved and done
    replies:
      approve: [true]
      done: [{by: the night shift}]
    expect:
      output:
        results: {done: {by: the night shift}}
  - name: fails when nobody decides
    expect:
      failure: expired
`;

export function template(name: string): ProgramSource {
  if (!/^[\p{L}\p{N}][\p{L}\p{M}\p{N}_.-]{0,63}$/u.test(name))
    throw new Failure(
      'invalid_name',
      `"${name}" cannot name a process. Use up to 64 letters, digits, "_", "." and "-".`,
    );
  const entry = name + PROCESS_SUFFIX;
  const files = new Map([
    [entry, encodeText(`${JSON.stringify(definition(name), null, 2)}\n`)],
    [testFileName(entry), encodeText(TESTS)],
  ]);
  return { entry, files };
}
