import type { Fault, MockRequest } from '../request';

/** A part of a request's body. */
export type Sent = MockRequest['body'];

/** Refuses with the first of the complaints that there is. */
export function refusal(...complaints: (string | false | undefined)[]): Fault | undefined {
  const message = complaints.find(Boolean);
  return message ? { status: 400, code: 'invalid_request_error', message } : undefined;
}
