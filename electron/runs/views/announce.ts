import type { Platform } from '../../foundation/platform';
import type { StepWait } from '../core/records';

type Notice = Parameters<Platform['notify']>[0];

/** Requests that are sent side by side begin to wait within this time, and are told of once. */
const TOGETHER_MS = 5_000;
/** Calls that are made at once may all begin to wait at once. The inbox has those beyond this many. */
const MOST_TOGETHER = 3;

function noticeOf(program: string, wait: StepWait): Notice | undefined {
  if (wait.kind === 'question') return { title: `${program} needs you`, body: wait.question.prompt };
  if (wait.kind === 'consent' && wait.cap) {
    return { title: `${wait.cap.program} has reached its spending cap`, body: wait.preview.text };
  }
  if (wait.kind === 'consent') return { title: `${program} asks for consent`, body: wait.preview.title };
  if (wait.kind === 'sign_in') return { title: `${program} needs a sign-in`, body: wait.reason };
  return wait.kind === 'uncertain' ? { title: `${program} needs a decision`, body: wait.reason } : undefined;
}

/** Tells the user of a wait that needs a person. */
export function createAnnouncer(platform: Platform): (program: string, wait: StepWait) => void {
  let last: (Notice & { since: number; count: number }) | undefined;
  return (program, wait) => {
    const notice = noticeOf(program, wait);
    if (!notice) return;
    const together = last?.title === notice.title && wait.since - last.since < TOGETHER_MS ? last : undefined;
    const count = (together?.count ?? 0) + 1;
    if (count > MOST_TOGETHER || (together?.body === notice.body && sharesACard(wait))) return;
    last = { ...notice, since: together?.since ?? wait.since, count };
    platform.notify(notice);
  };
}

const sharesACard = (wait: StepWait): boolean =>
  wait.kind === 'sign_in' || (wait.kind === 'consent' && (wait.preview.kind === 'request' || wait.cap !== undefined));
