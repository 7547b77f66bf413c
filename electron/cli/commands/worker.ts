import type { Command } from 'commander';
import type { Session } from '../session';

export function addWorkerCommand(_program: Command, _session: Session): void {}
