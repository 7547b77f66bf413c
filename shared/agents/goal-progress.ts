import { Failure } from '../failure';
import type { Brief } from './goal-brief';
import type { Judgement } from './goal-judge';

const ROUNDS_WITHOUT_PROGRESS = 3;
const ROUNDS_WITHOUT_TOOLS = 2;

/** Absent or 0 is unlimited. Each is checked between phases, so the last phase may pass it. */
export type Budget = {
  maxRounds?: number;
  maxTokens?: number;
  maxElapsedMs?: number;
  /** Counts only requests whose price is known. */
  maxCostUsd?: number;
};

export type Spent = { rounds: number; tokens: number; elapsedMs: number; costUsd: number };

export type Ending = {
  status:
    | 'achieved'
    | 'blocked'
    | 'impossible'
    | 'waiting_external'
    | 'waiting_user'
    | 'failed'
    | 'stalled'
    | 'budget_exhausted';
  reason: string;
};

export type GoalProgress = {
  /** The latest working round's answer. */
  text: string;
  /** What the judge last said. */
  feedback: string;
  open: string[];
  /** The positions of the items that have ever been ticked. One that comes and goes is progress only once. */
  everTicked: number[];
  questions: { question: string; options: string[] }[];
  roundsWithoutProgress: number;
  roundsWithoutTools: number;
};

export function startingProgress({ checklist }: Brief): GoalProgress {
  const streaks = { roundsWithoutProgress: 0, roundsWithoutTools: 0 };
  return { text: '', feedback: '', open: checklist, everTicked: [], questions: [], ...streaks };
}

export function advance(before: GoalProgress, brief: Brief, judgement: Judgement, usedTools: boolean): GoalProgress {
  const { verdict, reason, checklist, question, options } = judgement;
  const newlyTicked = [...checklist.keys()].filter((item) => checklist[item] && !before.everTicked.includes(item));
  const asked = verdict === 'needs_user' ? [{ question: question || reason, options: options ?? [] }] : [];
  return {
    text: before.text,
    feedback: reason,
    open: brief.checklist.filter((_, item) => !checklist[item]),
    everTicked: [...before.everTicked, ...newlyTicked],
    questions: [...before.questions, ...asked],
    roundsWithoutProgress: newlyTicked.length > 0 ? 0 : before.roundsWithoutProgress + 1,
    roundsWithoutTools: usedTools ? 0 : before.roundsWithoutTools + 1,
  };
}

/** How the goal ends after this judgement, if it does. */
export function endingAfter(judgement: Judgement, progress: GoalProgress): Ending | undefined {
  const { verdict, reason, question, can_continue } = judgement;
  if (verdict === 'met' && progress.open.length === 0) return { status: 'achieved', reason };
  if (verdict === 'blocked' || verdict === 'impossible' || verdict === 'waiting_external') {
    return { status: verdict, reason };
  }
  if (verdict === 'needs_user' && !can_continue) return { status: 'waiting_user', reason: question || reason };
  const stalled = (how: string): Ending => ({ status: 'stalled', reason: `${how} ${reason}` });
  if (progress.roundsWithoutProgress >= ROUNDS_WITHOUT_PROGRESS) {
    return stalled(`${ROUNDS_WITHOUT_PROGRESS} rounds in a row completed nothing new.`);
  }
  if (progress.roundsWithoutTools >= ROUNDS_WITHOUT_TOOLS) {
    return stalled(`${ROUNDS_WITHOUT_TOOLS} rounds in a row used no tool.`);
  }
  return undefined;
}

export function endingByBudget(budget: Budget, spent: Spent, { feedback }: GoalProgress): Ending | undefined {
  const { maxRounds, maxTokens, maxElapsedMs, maxCostUsd } = budget;
  const exhausted = [
    maxRounds && spent.rounds >= maxRounds && `${maxRounds} ${maxRounds === 1 ? 'round' : 'rounds'}`,
    maxTokens && spent.tokens >= maxTokens && `${maxTokens} tokens`,
    maxElapsedMs && spent.elapsedMs >= maxElapsedMs && `${maxElapsedMs / 1000} s`,
    maxCostUsd && spent.costUsd >= maxCostUsd && `$${maxCostUsd}`,
  ].find(Boolean);
  if (!exhausted) return undefined;
  return { status: 'budget_exhausted', reason: `The budget of ${exhausted} is spent. ${feedback}`.trim() };
}

export function checkLimits(limits: Record<string, number | undefined>): void {
  for (const [name, limit] of Object.entries(limits)) {
    if (limit !== undefined && !(Number.isFinite(limit) && limit >= 0)) {
      throw new Failure('invalid_arguments', `${name} must be a number that is not negative.`);
    }
  }
}
