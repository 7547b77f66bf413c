import { Failure } from '../../failure';
import { encodeText } from '../../text';
import type { ProgramSource } from '../format';
import { testFileName } from '../scripted/index';

const workflowText = (name: string): string => `// Summarize a text in three sentences.
workflow "${name}" {
  state {
    text: string @required @description("The text to summarize")
    summary: string
  }

  agent Summarizer {
    instructions: "Summarize the text in at most three sentences."
    inputs: [text]
    outputs: [summary]
  }

  flow {
    start -> Summarizer
    Summarizer -> end
  }
}
`;

const TESTS = `tests:
  - name: keeps the summary
    input:
      text: The meeting moved to Friday, because the room is being painted.
    replies:
      Summarizer:
        - The meeting is on Friday.
    expect:
      output:
        summary: The meeting is on Friday.

  - name: needs a text
    input: {}
    expect:
      failure: required
`;

export function template(name: string): ProgramSource {
  if (!/^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_-]*$/u.test(name)) {
    throw new Failure('invalid_name', `"${name}" cannot name a workflow. Use letters, digits, _ and -.`);
  }
  const entry = `${name}.oaf`;
  const files = new Map([
    [entry, encodeText(workflowText(name))],
    [testFileName(entry), encodeText(TESTS)],
  ]);
  return { entry, files };
}
