import { Failure } from '#shared/failure';
import type { Json } from '#shared/json';
import { describeIssues, type SchemaIssue } from '#shared/schema';
import type { Mask } from './mask';
import { PLACEHOLDER_IN_ANY_FORM } from './placeholder';
import { textsIn } from './text';

/** One issue for each field that holds a secret. None of them quotes it. */
export function secretIssues(value: Json, mask: Mask): SchemaIssue[] {
  if (mask.redact(value) === value) return [];
  return [...textsIn(value)].flatMap(({ text, path }) => {
    const found = mask.hidden.find((secret) => text.includes(secret.text));
    if (!found) return [];
    const message = `This holds a saved key (${found.name}). Take it out, since what you enter here is stored.`;
    return { path: mask.redact(path), message };
  });
}

export function refuseSecrets(value: Json, mask: Mask): void {
  const issues = secretIssues(value, mask);
  if (issues.length > 0) throw new Failure('invalid_input', describeIssues(issues), { data: issues });
}

/** For whatever would pass a placeholder on as if it were the secret. `receiver` begins a sentence. */
export function refusePlaceholders(value: Json, receiver: string): void {
  for (const { text } of textsIn(value)) {
    const [placeholder] = text.match(PLACEHOLDER_IN_ANY_FORM) ?? [];
    if (!placeholder) continue;
    const cause = `${receiver} cannot take ${placeholder}, which stands for a hidden secret.`;
    throw new Failure('hidden_secret', `${cause} It can only be written back to the file that it was read from.`);
  }
}
