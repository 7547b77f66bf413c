import { Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { looksSecret } from '#shared/tools/secrets';
import { Button } from '../../ui/Button';
import { Checkbox, Input } from '../../ui/Input';

/** An environment variable or a header. `secret` is set once the person has chosen. */
export type Variable = { id: string; name: string; value: string; secret?: boolean };

export const isSecret = ({ name, value, secret }: Variable): boolean => secret ?? looksSecret(name.trim(), value);

const WORDS = {
  variable: { legend: 'Environment variables', example: 'API_TOKEN' },
  header: { legend: 'Headers', example: 'Authorization' },
};

type VariableFieldsProps = { noun: keyof typeof WORDS; variables: Variable[]; onChange(variables: Variable[]): void };

export function VariableFields({ noun, variables, onChange }: VariableFieldsProps): ReactNode {
  const { legend, example } = WORDS[noun];
  const update = (id: string, change: Partial<Variable>): void =>
    onChange(variables.map((variable) => (variable.id === id ? { ...variable, ...change } : variable)));
  return (
    <fieldset className="space-y-2">
      <legend className="mb-0 font-medium">{legend}</legend>
      <p className="text-faint text-xs">A secret is hidden in runs, and never shown again.</p>
      {variables.map((variable, index) => {
        const { id, name, value } = variable;
        const which = `${noun} ${index + 1}`;
        return (
          <div key={id} className="flex items-center gap-2">
            <Input
              autoFocus={name === ''}
              required
              aria-label={`Name of ${which}`}
              placeholder={example}
              className="font-mono text-xs"
              value={name}
              onChange={(event) => update(id, { name: event.target.value })}
            />
            <Input
              type={isSecret(variable) ? 'password' : 'text'}
              aria-label={`Value of ${which}`}
              placeholder="Value"
              className="font-mono text-xs"
              value={value}
              onChange={(event) => update(id, { value: event.target.value })}
            />
            <Checkbox
              aria-label={`Keep ${which} secret`}
              className="ml-1 shrink-0 text-muted"
              checked={isSecret(variable)}
              onChange={(event) => update(id, { secret: event.target.checked })}
            >
              Secret
            </Checkbox>
            <Button
              variant="ghost"
              icon={X}
              aria-label={`Remove ${which}`}
              onClick={() => onChange(variables.filter((other) => other.id !== id))}
            />
          </div>
        );
      })}
      <Button
        size="sm"
        icon={Plus}
        onClick={() => onChange([...variables, { id: crypto.randomUUID(), name: '', value: '' }])}
      >
        Add {noun}
      </Button>
    </fieldset>
  );
}
