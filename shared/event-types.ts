/** The app's own events, to which a program can subscribe. */
export const EVENT_TYPES = [
  'run.finished.v1',
  'run.completed.v1',
  'run.failed.v1',
  'run.cancelled.v1',
  'program.published.v1',
] as const;

export type EventType = (typeof EVENT_TYPES)[number];
