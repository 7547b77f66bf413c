import { expect, test } from 'vitest';
import { userNamespaceFilter } from './seccomp';

const ANSWERS = { 2147418112: 'allowed', 327681: 'EPERM', 327718: 'ENOSYS' };
const [NEW_USER, THREAD] = [0x10000000, 0x3d0f00];

/** Runs the filter as the kernel would, since a machine can make the calls of only its own processor. */
function answer(architecture, call, flags) {
  const filter = userNamespaceFilter();
  const data = { 0: call, 4: architecture, 16: flags };
  let value = 0;
  for (let at = 0; ; at += 8) {
    const [code, operand] = [filter.readUInt16LE(at), filter.readUInt32LE(at + 4)];
    if (code === 0x06) return ANSWERS[operand];
    if (code === 0x20) value = data[operand];
    else if (code === 0x54) value &= operand;
    else at += 8 * filter[at + ({ 21: value === operand, 69: value & operand }[code] ? 2 : 3)];
  }
}

// The numbers are those that libseccomp gives.
test.each([
  ['x86_64', 0xc000003e, 56, 272, 435],
  ['x32', 0xc000003e, 0x40000038, 0x40000110, 0x400001b3],
  ['x86', 0x40000003, 120, 310, 435],
  ['aarch64', 0xc00000b7, 220, 97, 435],
  ['arm', 0x40000028, 120, 337, 435],
])('on %s the filter refuses user namespaces, and nothing else', (_name, architecture, clone, unshare, clone3) => {
  const calls = Array.from({ length: 512 }, (_, number) => number | (clone & 0x40000000));
  const refusals = (flags) =>
    Object.fromEntries(
      calls.map((call) => [call, answer(architecture, call, flags)]).filter(([, given]) => given !== 'allowed'),
    );
  expect(refusals(THREAD)).toEqual({ [clone3]: 'ENOSYS' });
  expect(refusals(THREAD | NEW_USER)).toEqual({ [clone]: 'EPERM', [unshare]: 'EPERM', [clone3]: 'ENOSYS' });
});

test('a kind of program that the filter does not know can make no call', () => {
  expect(answer(0xc00000f3, 0, 0)).toBe('ENOSYS');
});
