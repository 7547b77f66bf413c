import clsx from 'clsx';
import { FileText, Upload, X } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import { EVAL_LIMITS } from '#shared/contract/evals';
import { messageOf } from '#shared/failure';
import { asText, isJsonObject, type JsonSchema } from '#shared/json';
import { Button } from '../../ui/Button';
import { Code } from '../../ui/Code';
import { FieldError } from '../../ui/Field';
import { decode } from '../../ui/files/decode';
import { useDropTarget } from '../../ui/form/files/drops';
import { type Offer, sift } from '../../ui/form/files/offers';

/** `id` stands for the text, which may be too long to compare at each key press. */
export type CasesFile = { id: string; name: string; text: string };

const ONE_FILE = { many: false, accept: [] };

/** A case with the fields that this program requires. */
function exampleFor(schema?: JsonSchema): string {
  const required = isJsonObject(schema) && Array.isArray(schema.required) ? schema.required : [];
  return `# For example
- name: The first case
  input: { ${required.map((field) => `${asText(field)}: …`).join(', ') || '…'} }
  contains: Text that must be in the output
  judge: It is polite, and promises nothing.`;
}

async function read(file: File): Promise<CasesFile> {
  const most = EVAL_LIMITS.casesFileBytes;
  if (file.size > most) throw new Error(`${file.name} is larger than the limit of ${most / 2 ** 20} MB.`);
  const { text, isOld } = decode(new Uint8Array(await file.arrayBuffer()), false, 'windows-1252');
  if (isOld) throw new Error(`${file.name} is not Unicode text. Save it as UTF-8.`);
  return { id: crypto.randomUUID(), name: file.name, text };
}

type CasesFileFieldProps = { file: CasesFile | null; inputSchema?: JsonSchema; onChange(file: CasesFile | null): void };

export function CasesFileField({ file, inputSchema, onChange }: CasesFileFieldProps): ReactNode {
  const field = useRef<HTMLDivElement>(null);
  const input = useRef<HTMLInputElement>(null);
  const [refusal, setRefusal] = useState<string>();
  const drag = useDropTarget(field, ONE_FILE, take);
  const pick = (): void => input.current?.click();

  function take(offers: Offer[]): void {
    const { taken, refusal: refused } = sift(ONE_FILE, offers);
    setRefusal(refused);
    if (taken[0]) read(taken[0]).then(onChange, (error) => setRefusal(messageOf(error)));
  }

  const box = clsx('flex w-full items-center gap-2 rounded-lg border', drag && 'border-accent! bg-accent/8');
  return (
    <div ref={field}>
      {file ? (
        <div className={clsx(box, 'h-10 pr-2 pl-3')}>
          <FileText className="text-muted" />
          <span className="flex-1 truncate font-medium">{file.name}</span>
          <Button size="sm" variant="ghost" onClick={pick}>
            Replace
          </Button>
          <Button
            size="sm"
            variant="ghost"
            icon={X}
            aria-label={`Remove ${file.name}`}
            onClick={() => onChange(null)}
          />
        </div>
      ) : (
        <button
          type="button"
          className={clsx(box, 'h-13 justify-center border-line-strong border-dashed text-muted hover:bg-hover')}
          onClick={pick}
        >
          <Upload className="size-3.5" />
          <span>
            <span className="font-medium text-accent-fg">Choose a file of cases</span>, or drop it
          </span>
        </button>
      )}
      <FieldError message={refusal} />
      {!file && <Code text={exampleFor(inputSchema)} language="yaml" className="mt-2" />}
      <input
        ref={input}
        hidden
        type="file"
        onChange={({ currentTarget: chooser }) => {
          take([...(chooser.files ?? [])].map((chosen) => ({ file: chosen })));
          // Or choosing the same file again, once it is mended, would be no change.
          chooser.value = '';
        }}
      />
    </div>
  );
}
