import type { Command } from 'commander';
import type { Session } from '../session';

export function addTriggerCommands(_program: Command, _session: Session): void {}
