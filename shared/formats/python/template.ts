import { Failure } from '../../failure';
import { encodeText } from '../../text';
import type { ProgramSource } from '../format';
import { MANAGED_NAMES } from './library';
import { ENTRY_POINT_GROUP, isPackageName, NAME_RULE } from './manifest';

const KEYWORDS = new Set(
  `and as assert async await break class continue def del elif else except finally for from global if import in is
   lambda nonlocal not or pass raise return try while with yield`.split(/\s+/),
);

export function template(name: string): ProgramSource {
  if (!isPackageName(name)) throw new Failure('invalid_name', `"${name}" cannot name a Python program. ${NAME_RULE}`);
  if (KEYWORDS.has(name) || MANAGED_NAMES.has(name)) {
    throw new Failure('invalid_name', `"${name}" already has a meaning in Python programs. Choose another name.`);
  }
  const files = Object.entries(templateFiles(name)).map(([path, text]) => [path, encodeText(text)] as const);
  return { entry: name, files: new Map(files) };
}

const templateFiles = (name: string): Record<string, string> => ({
  'pyproject.toml': `[project]
name = "${name}"
version = "0.1.0"
description = "Turn lines of text into a Markdown checklist."
keywords = []

[project.entry-points."${ENTRY_POINT_GROUP}"]
${name} = "workflows.${name}:${name}"
`,
  'README.md': `# ${name}

## Purpose

Turns a few lines of text into a Markdown checklist.

## Input

One item on each line. A task with no items is refused.

## Output

The checklist, as Markdown. No file is written.

## Effects

None: no model, tool, file or network.

## Failure and cancellation

Nothing is left behind, so running it again is harmless.

## Dependencies

None.

## Tests

They check the checklist and the refusal of a blank task. Nothing is mocked.

## Usage

\`repertoire run ${name} --task "Water the plants"\` gives \`- [ ] Water the plants\`.
`,
  '__init__.py': `from .workflow import ${name}

__all__ = ["${name}"]
`,
  'workflow.py': `from openprogram import Agent

from .steps.checklist import format_as_checklist


class Program(Agent):
    method_options = {"run": {"input": {"task": {"placeholder": "One item on each line"}}}}

    def run(self, task: str) -> str:
        """What should go on the checklist?"""
        return format_as_checklist(task)


${name} = Program().run
`,
  'steps/__init__.py': '',
  'steps/checklist.py': `from openprogram import ProgramError


def format_as_checklist(text: str) -> str:
    items = [line.strip() for line in text.splitlines() if line.strip()]
    if not items:
        raise ProgramError("Give at least one item.")
    return "\\n".join(f"- [ ] {item}" for item in items)
`,
  'tests/test_workflow.py': `from openprogram import ProgramError
from openprogram.agentic_programming.testing import raises
from workflows.${name} import ${name} as program


def test_each_line_becomes_an_item():
    assert program("Pack\\n\\n  Leave ") == "- [ ] Pack\\n- [ ] Leave"


def test_a_blank_task_is_refused():
    with raises(ProgramError, match="at least one item"):
        program("  ")
`,
});
