import { expect, test } from 'vitest';
import { runCli } from '#test/cli';
import { tempFolder } from '#test/files';

const GREETING = `apiVersion: colossus.dev/v1alpha1
kind: Workflow
metadata: { name: greeting, version: 1.0.0, description: Greet someone }
inputs: { type: object }
outputs: { type: object }
capabilities: [workflow.execute, filesystem.read]
maxConcurrency: 1
stepBudget: 5
steps:
  - { id: who, type: wait_for_input, prompt: Who?, schema: { type: string } }
  - { id: greet, type: tool, tool: echo, arguments: { message: { $from: /steps/who } } }
  - id: reading
    type: condition
    expression: exists(/inputs/file)
    then: [{ id: read, type: tool, tool: filesystem.read, arguments: { path: { $from: /inputs/file } } }]
    otherwise: []
`;

test('a workflow is run, shown and answered in the words of Colossus, within its leading --config', async () => {
  const cwd = tempFolder({ 'greeting.yaml': GREETING, 'config.yaml': 'sandbox: { backend: native }' });
  const options = { home: tempFolder(), cwd };
  const workflow = (...args) => runCli(['--config', 'config.yaml', 'workflow', ...args, '--json'], options);
  expect((await workflow('register', 'greeting.yaml')).exit).toBe(0);

  const { run_id } = (await workflow('run', 'greeting', '1.0.0')).json;
  expect(await workflow('status', run_id)).toMatchObject({ exit: 3, json: { status: 'waiting' } });
  expect((await workflow('input', run_id, '"Ada"')).json.output).toMatchObject({ greet: { text: 'Ada' } });

  const bounded = await workflow('run', 'greeting', '1.0.0', '--inputs', '{"file": "config.yaml"}');
  expect((await workflow('input', bounded.json.run_id, '"Bo"')).json.error).toContain('profile');
});
