import { clsx } from 'clsx';
import { CopyX } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { holdWords } from '#shared/consent-words';
import type { Hold, Preview } from '#shared/contract/runs';
import { revealed } from '#shared/text';
import { useAction } from '../../api/action';
import { api } from '../../api/client';
import { CodeFrame } from '../../ui/Code';
import { difference, type Piece } from '../../ui/diff/difference';
import { Notice } from '../../ui/Notice';
import { useIsDeleted } from '../continuing/continuations';
import { openStep } from '../selection';
import { Choice, Choices } from './Choices';
import { Frame, PreviewBlock, type WaitProps } from './Frame';
import { requestParts } from './request-parts';

/** Previews that say all of an effect. For the others, such as a write's diff, the arguments are compared. */
const SELF_CONTAINED: Preview['kind'][] = ['request', 'command', 'url'];

/** A request's body is laid out as on any other card. */
function readable({ kind, text }: Preview): string {
  if (kind !== 'request') return text;
  const { method, url, headers, body } = requestParts(text);
  return [`${method} ${url}`, headers, body && `\n${body}`].filter(Boolean).join('\n');
}

/** A new effect that may do again what an earlier run did. No grant covers it, so none is offered. */
export function HeldCard({ wait, held, from }: WaitProps<'consent'> & { held: Hold }): ReactNode {
  const { runId: id, key, preview } = wait;
  const { earlier, step } = held;
  const consent = useAction(api.runs.consent.mutationOptions());
  const areAlike = earlier.kind === preview.kind && SELF_CONTAINED.includes(preview.kind);
  const [before, after] = areAlike
    ? [readable(earlier), readable(preview)]
    : [held.arguments?.earlier, held.arguments?.now];
  const marked = useMemo(
    () =>
      before === undefined || after === undefined ? undefined : [...difference(revealed(before), revealed(after))],
    [before, after],
  );
  const isDeleted = useIsDeleted(step?.runId);
  const link = step && !isDeleted && (
    <button
      type="button"
      className="rounded-sm text-faint hover:text-fg"
      onClick={() => openStep(step.runId, step.number)}
    >
      Open the step
    </button>
  );
  return (
    <Frame icon={CopyX} title={`Held back: ${preview.title}`} from={from}>
      <p className="text-muted">{holdWords(held)}</p>
      <div className="@container">
        <div className="grid @xl:grid-cols-2 grid-cols-1 gap-3">
          <Part name="Earlier" action={link}>
            {!marked && <p className="wrap-anywhere">{revealed(earlier.title)}</p>}
            {marked ? <Marked pieces={marked} side="removed" /> : <PreviewBlock preview={earlier} />}
          </Part>
          <Part name="Now">
            {!marked && <p className="wrap-anywhere">{revealed(preview.title)}</p>}
            {marked ? <Marked pieces={marked} side="added" /> : <PreviewBlock preview={preview} />}
          </Part>
        </div>
      </div>
      {marked && !areAlike && (
        <Part name="What it will do">
          <PreviewBlock preview={preview} />
        </Part>
      )}
      {wait.noUndo && <Notice tone="warning">{revealed(wait.noUndo)}</Notice>}
      <Choices>
        <Choice disabled={consent.isPending} onClick={() => consent.mutate({ id, key, decision: 'once' })}>
          Allow once
        </Choice>
        <Choice disabled={consent.isPending} onClick={() => consent.mutate({ id, key, decision: 'deny' })}>
          Deny
        </Choice>
      </Choices>
    </Frame>
  );
}

function Part({ name, action, children }: { name: string; action?: ReactNode; children: ReactNode }): ReactNode {
  return (
    <section aria-label={name} className="min-w-0 space-y-1.5">
      <div className="flex justify-between text-xs">
        <span className="font-medium">{name}</span>
        {action}
      </div>
      {children}
    </section>
  );
}

const MARKS = { removed: { tag: 'del', look: 'bg-danger/15' }, added: { tag: 'ins', look: 'bg-success/20' } } as const;

/** One of the two texts, with the words that the other lacks marked. */
function Marked({ pieces, side }: { pieces: Piece[]; side: keyof typeof MARKS }): ReactNode {
  const { tag: Mark, look } = MARKS[side];
  return (
    <CodeFrame className="max-h-80 px-3 py-2">
      <code className="whitespace-pre-wrap wrap-anywhere">
        {pieces.map(({ kind, text }, position) =>
          kind === side ? (
            <Mark key={position} className={clsx('rounded-xs font-semibold no-underline', look)}>
              {text}
            </Mark>
          ) : (
            kind === 'same' && text
          ),
        )}
      </code>
    </CodeFrame>
  );
}
