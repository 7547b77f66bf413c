// The calls that the test runner (guest/testing) makes to the host. The program's own calls never leave the guest.

export type TestOutcome = { name: string; status: 'passed' | 'failed' | 'skipped'; problems: string[] };

export type RunnerCalls = {
  /** Answered in the next turn, so once all else waits. The clock then shows `time`. */
  idle: { time: number };
  /** So that the host can name the test if the whole guest is stopped. */
  started: { name: string };
  ended: TestOutcome;
};

export type RunnerResult = {
  ranProgram: boolean;
  /** Whether a test or a group is marked `.only`. */
  hasOnly: boolean;
};
