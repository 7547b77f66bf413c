// A system call filter that forbids new user namespaces, for a bubblewrap that is too old to do so itself. Inside one,
// a process would get capabilities again, and with them reach much more of the kernel.

type Instruction = [code: number, ifTrue: number, ifFalse: number, operand: number];

/** The numbers of the calls for each kind of program that a 64-bit machine runs, as in linux/audit.h and unistd.h. */
const ARCHITECTURES = [
  { name: 'x64', audit: 0xc000003e, clone: 56, unshare: 272 },
  { name: 'ia32', audit: 0x40000003, clone: 120, unshare: 310 },
  { name: 'arm64', audit: 0xc00000b7, clone: 220, unshare: 97 },
  { name: 'arm', audit: 0x40000028, clone: 120, unshare: 337 },
];
const CLONE3 = 435;
/** Marks a call of the x32 interface, which is otherwise numbered as on x64. */
const X32 = 0x40000000;
const CLONE_NEWUSER = 0x10000000;

/** Offsets in `struct seccomp_data`. */
const [CALL, ARCHITECTURE, FIRST_ARGUMENT] = [0, 4, 16];
const [LOAD, AND, IF_EQUAL, IF_ANY_BIT, RETURN] = [0x20, 0x54, 0x15, 0x45, 0x06];
const [ALLOW, NOT_PERMITTED, NO_SUCH_CALL] = [0x7fff0000, 0x00050001, 0x00050026];

export const canFilter = ARCHITECTURES.some(({ name }) => name === process.arch);

/** A jump gives the number of instructions to skip. */
const rulesFor = ({ clone, unshare }: { clone: number; unshare: number }): Instruction[] => [
  [LOAD, 0, 0, CALL],
  [AND, 0, 0, ~X32 >>> 0],
  // A filter cannot read the flags of clone3. Told that there is no such call, the C library uses clone.
  [IF_EQUAL, 0, 1, CLONE3],
  [RETURN, 0, 0, NO_SUCH_CALL],
  [IF_EQUAL, 1, 0, clone],
  [IF_EQUAL, 0, 3, unshare],
  [LOAD, 0, 0, FIRST_ARGUMENT],
  [IF_ANY_BIT, 0, 1, CLONE_NEWUSER],
  [RETURN, 0, 0, NOT_PERMITTED],
  [RETURN, 0, 0, ALLOW],
];

/** Classic BPF, as `bwrap --seccomp` reads it. */
export function userNamespaceFilter(): Buffer {
  const program: Instruction[] = [
    [LOAD, 0, 0, ARCHITECTURE],
    ...ARCHITECTURES.flatMap((architecture): Instruction[] => {
      const rules = rulesFor(architecture);
      return [[IF_EQUAL, 0, rules.length, architecture.audit], ...rules];
    }),
    [RETURN, 0, 0, NO_SUCH_CALL],
  ];
  return Buffer.concat(program.map(encode));
}

function encode([code, ifTrue, ifFalse, operand]: Instruction): Buffer {
  const bytes = Buffer.from([code, 0, ifTrue, ifFalse, 0, 0, 0, 0]);
  bytes.writeUInt32LE(operand, 4);
  return bytes;
}
