/** A program that reads, asks a model about each item at once, waits for a person, and then changes things. */
export const TRIAGE = `import { approve, connection, llm } from 'repertoire/program';

interface Input {
  /** Owner and name, such as acme/site */
  repo: string;
  limit?: number;
}

/** Label the newest issues. */
export default async function ({ repo, limit = 20 }: Input) {
  const github = connection('github');
  const issues = await (await github.fetch(\`/repos/\${repo}/issues?per_page=\${limit}\`)).json();
  const labels = await Promise.all(issues.map(({ title }) => llm(title, { choices: ['bug', 'question'] })));
  if (!(await approve('Apply these labels?', labels))) return 'Nothing changed.';
  for (const [index, { number }] of issues.entries()) {
    await github.fetch(\`/repos/\${repo}/issues/\${number}/labels\`, { method: 'POST', body: JSON.stringify([labels[index]]) });
  }
  return labels;
}
`;
