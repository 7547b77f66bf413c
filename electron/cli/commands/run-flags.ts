import type { Command } from 'commander';
import type { RunOptions } from '#shared/run-options';
import { revealed } from '#shared/text';
import type { Session } from '../session';

/** The run options as Commander gives them. */
export interface RunFlags {
  defaultModel?: boolean;
  unconfined?: boolean;
}

export const addRunFlags = (command: Command): Command =>
  command
    .option('--default-model', 'use the default model where a program names one that is not connected')
    .option('--unconfined', 'consent to run with no sandbox, on a system that has none');

export const runOptionsFrom = ({ defaultModel, unconfined }: RunFlags): RunOptions => ({
  useDefaultModel: defaultModel,
  unconfined,
});

/** For what does not stop a run from starting. */
export const warnerOf =
  (session: Session) =>
  (message: string): void =>
    session.progress(`Warning: ${revealed(message)}\n`);
