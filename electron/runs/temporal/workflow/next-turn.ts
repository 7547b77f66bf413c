import { condition, sleep, workflowInfo } from '@temporalio/workflow';

/** A workflow task must end within seconds, so a long replay takes a real break this often. */
const TURNS_PER_TASK = 500;

let task = 0;
let turns = 0;

/** Resolves when all promise callbacks have run, and leaves nothing in the history. */
export function nextTurn(): Promise<void> {
  const { historyLength } = workflowInfo();
  turns = historyLength === task ? turns + 1 : 0;
  task = historyLength;
  if (turns >= TURNS_PER_TASK) return sleep(1);
  // A condition is tried at once, and then again whenever the workflow has come to rest.
  let tries = 0;
  return condition(() => tries++ > 0);
}
