import type { ReactNode } from 'react';
import type { Endpoint, SavedTrigger, WebhookRule } from '#shared/contract/triggers';
import { Button } from '../ui/Button';
import { Code } from '../ui/Code';
import { CopyButton } from '../ui/CopyButton';
import { Dialog } from '../ui/Dialog';
import { Notice } from '../ui/Notice';
import { Section } from '../ui/Page';

function CopyableLine({ text, label }: { text: string; label: string }): ReactNode {
  return (
    <div className="flex items-center gap-2 rounded-md border bg-sunken py-1 pr-1 pl-3">
      <code className="min-w-0 flex-1 select-all font-mono text-xs wrap-anywhere">{text}</code>
      <CopyButton text={text} label={label} />
    </div>
  );
}

const sendingScript = (url: string, variable: string): string => `body='{"hello": "world"}'
id=$(openssl rand -hex 8)
time=$(date -u +%Y-%m-%dT%H:%M:%SZ)
signature=$(printf '%s\\n%s\\n%s' "$time" "$id" "$body" |
  openssl dgst -sha256 -hmac "$${variable}" -r | cut -c1-64)
curl '${url}' --data-binary "$body" \\
  -H "x-colossus-delivery-id: $id" -H "x-colossus-timestamp: $time" \\
  -H "x-colossus-signature: $signature"`;

export function WebhookSections({ endpoint, rule }: { endpoint: Endpoint; rule: WebhookRule }): ReactNode {
  const variable = rule.secretReference?.replace('env:', '') ?? 'SECRET';
  const script = sendingScript(endpoint.url, variable);
  return (
    <>
      <Section title="Address">
        <CopyableLine text={endpoint.url} label="Copy the address" />
        {endpoint.problem && (
          <Notice tone="warning" title="Requests cannot arrive" className="mt-2">
            {endpoint.problem}
          </Notice>
        )}
      </Section>
      <Section
        title={`Send a request, with the secret in $${variable}`}
        action={<CopyButton text={script} label="Copy the script" />}
      >
        <Code text={script} language="sh" />
      </Section>
    </>
  );
}

export function SecretDialog({
  saved: { trigger, secret = '' },
  onClose,
}: {
  saved: SavedTrigger;
  onClose(): void;
}): ReactNode {
  const done = (
    <Button variant="primary" onClick={onClose}>
      Done
    </Button>
  );
  return (
    <Dialog
      wide
      title={`The secret of ${trigger.id}`}
      description="Copy it now: it is shown only once. Whoever holds it can start this program on your computer."
      footer={done}
      onClose={onClose}
    >
      <CopyableLine text={secret} label="Copy the secret" />
    </Dialog>
  );
}
