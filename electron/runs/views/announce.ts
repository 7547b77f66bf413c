import type { Platform } from '../../foundation/platform';
import type { StepWait } from '../core/records';

/** Tells the user of a wait that needs a person. */
export function createAnnouncer(platform: Platform): (program: string, wait: StepWait) => void {
  return (program, wait) => {
    if (wait.kind === 'question') platform.notify({ title: `${program} needs you`, body: wait.question.prompt });
    if (wait.kind === 'consent') platform.notify({ title: `${program} asks for consent`, body: wait.preview.title });
    if (wait.kind === 'uncertain') platform.notify({ title: `${program} needs a decision`, body: wait.reason });
  };
}
