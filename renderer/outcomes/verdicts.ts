import { CircleMinus, type LucideIcon, PencilLine, ThumbsDown, ThumbsUp } from 'lucide-react';
import type { Binding, Verdict } from '#shared/contract/outcomes';
import type { Tone } from '../ui/Badge';
import { shortHash } from '../ui/format';

type VerdictInfo = { label: string; hint: string; icon: LucideIcon; tone: Tone; fill: string };

export const VERDICT_INFO: Record<Verdict, VerdictInfo> = {
  positive: { label: 'Positive', hint: 'It did the job', icon: ThumbsUp, tone: 'success', fill: 'bg-success/80' },
  corrected: { label: 'Corrected', hint: 'It needed fixing', icon: PencilLine, tone: 'accent', fill: 'bg-accent/80' },
  negative: { label: 'Negative', hint: 'It was wrong', icon: ThumbsDown, tone: 'danger', fill: 'bg-danger/80' },
  inconclusive: {
    label: 'Inconclusive',
    hint: 'Nobody can tell yet',
    icon: CircleMinus,
    tone: 'neutral',
    fill: 'bg-faint/60',
  },
};

/** Such as `Revision 3f2a9c1`, `openai/gpt-4o`, or a handler with both. */
export function describeBinding({ handler, digest, revision, models }: Binding): string {
  const code = digest && (revision ? `Revision ${shortHash(revision)}` : `Unpublished ${shortHash(digest)}`);
  return [handler, models && (models.join(' + ') || 'No model'), code].filter(Boolean).join(' · ');
}
