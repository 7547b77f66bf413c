// `repertoire/test`
export { expect } from './expect';
export type { Expectation } from './matchers';
export { type Answer, mock, type Spy } from './mock';
export type { SentRequest } from './requests';
export { afterAll, afterEach, beforeAll, beforeEach, describe, it, test } from './suite';
