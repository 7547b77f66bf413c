import { expect, test } from 'vitest';
import { Failure, messageOf, toFailureRecord } from './failure';

const refused = (code: string, more: object) =>
  Object.assign(new Error(`${code}: odd trouble, rename`), { code, syscall: 'rename', ...more });

test.each([
  [refused('ENOENT', { path: '/a', dest: '/b' }), 'not_found', '/a does not exist.'],
  [refused('ENOTEMPTY', { path: '/a', dest: '/b' }), 'file_error', '/b is a folder that is not empty.'],
  [refused('EIO', { path: '/a' }), 'file_error', '/a cannot be used: odd trouble.'],
  [new Failure('command_failed', 'cat: ENOENT'), 'command_failed', 'cat: ENOENT'],
])('%s is recorded in plain words', (error, code, message) => {
  expect(toFailureRecord(error)).toEqual({ code, message });
});

test('a refused connection is told plainly, also inside another error', () => {
  const cause = refused('ECONNREFUSED', { address: '127.0.0.1', port: 9 });
  expect(messageOf(new AggregateError([cause]))).toBe('127.0.0.1:9 refused the connection');
  expect(messageOf(new Error(`No model: ${cause.message}`, { cause }))).toBe(
    'No model: 127.0.0.1:9 refused the connection',
  );
});
