import { Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '../../ui/Button';
import { Input } from '../../ui/Input';

export type Secret = { id: string; name: string; value: string };

type SecretFieldsProps = { noun: string; secrets: Secret[]; onChange(secrets: Secret[]): void };

export function SecretFields({ noun, secrets, onChange }: SecretFieldsProps): ReactNode {
  const update = (id: string, change: Partial<Secret>): void =>
    onChange(secrets.map((secret) => (secret.id === id ? { ...secret, ...change } : secret)));
  return (
    <fieldset className="space-y-2">
      <legend className="mb-0 font-medium">Secrets</legend>
      <p className="text-faint text-xs">They are kept with the model keys, and never shown again.</p>
      {secrets.map(({ id, name, value }, index) => (
        <div key={id} className="flex items-center gap-2">
          <Input
            autoFocus
            required
            aria-label={`Name of secret ${index + 1}`}
            placeholder="Name"
            className="font-mono text-xs"
            value={name}
            onChange={(event) => update(id, { name: event.target.value })}
          />
          <Input
            type="password"
            aria-label={`Value of secret ${index + 1}`}
            placeholder="Value"
            className="font-mono text-xs"
            value={value}
            onChange={(event) => update(id, { value: event.target.value })}
          />
          <Button
            variant="ghost"
            icon={X}
            aria-label={`Remove secret ${index + 1}`}
            onClick={() => onChange(secrets.filter((secret) => secret.id !== id))}
          />
        </div>
      ))}
      <Button
        size="sm"
        icon={Plus}
        onClick={() => onChange([...secrets, { id: crypto.randomUUID(), name: '', value: '' }])}
      >
        Add {noun}
      </Button>
    </fieldset>
  );
}
