/** A model's reply that holds a whole package, whose one test expects `expected` for the task "hi". */
export function packageReply(name: string, { work = 'return task.upper()', expected = 'HI', files = {} } = {}) {
  return JSON.stringify({
    project_metadata: { name, summary: 'Says a text aloud, in capitals.', tags: ['text'] },
    readme: `# ${name}\n`,
    files: {
      '__init__.py': `from .workflow import ${name}\n`,
      'workflow.py': `from .steps.work import work\n\ndef ${name}(task):\n    return work(task)\n`,
      'steps/work.py': `def work(task):\n    ${work}\n`,
      'tests/test_workflow.py': `from workflows.${name} import ${name}\n\ndef test_it():\n    assert ${name}("hi") == "${expected}"\n`,
      ...files,
    },
  });
}

/** The same for a TypeScript program, whose one field is `text`. */
export function programReply(
  name: string,
  { work = 'return text.toUpperCase();', expected = 'HI', head = '', files = {} } = {},
) {
  return JSON.stringify({
    name,
    files: {
      [`${name}.program.ts`]: `${head}/** Says a text aloud, in capitals. */\nexport default async function ({ text }: { text: string }) {\n  ${work}\n}\n`,
      [`${name}.test.ts`]: `import { expect, test } from 'repertoire/test';\nimport program from './${name}.program';\n\ntest('says it', async () => {\n  expect(await program({ text: 'hi' })).toBe('${expected}');\n});\n`,
      ...files,
    },
  });
}
