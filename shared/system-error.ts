/** What Node adds to an error of the operating system. */
type SystemError = Error & {
  code: string;
  syscall: string;
  path?: string;
  dest?: string;
  address?: string;
  port?: number;
  hostname?: string;
};

type Explanations = Record<string, (subject: string) => string>;

const denied = (path: string): string => `${path} may not be used by you: permission is denied`;
const full = (path: string): string => `${path} cannot be written, since its disk is full`;
const tooManyOpen = (path: string): string => `${path} cannot be opened, since too many files are open`;

const OF_FILES: Explanations = {
  ENOENT: (path) => `${path} does not exist`,
  ENOTDIR: (path) => `${path} has a file where a folder is needed`,
  EISDIR: (path) => `${path} is a folder, not a file`,
  ENAMETOOLONG: (path) => `${path} is too long a path, or has too long a name in it`,
  ELOOP: (path) => `${path} goes through a link that leads back to itself`,
  EEXIST: (path) => `${path} already exists`,
  ENOTEMPTY: (path) => `${path} is a folder that is not empty`,
  EACCES: denied,
  EPERM: denied,
  EROFS: (path) => `${path} is on a read-only disk`,
  ENOSPC: full,
  EDQUOT: full,
  EMFILE: tooManyOpen,
  ENFILE: tooManyOpen,
  EBUSY: (path) => `${path} is in use by another program`,
  E2BIG: (path) => `${path} cannot be started with arguments this long`,
};

const unknownHost = (host: string): string => `${host} is not a name that can be found`;
const unreachable = (address: string): string => `${address} cannot be reached from this network`;

const OF_ADDRESSES: Explanations = {
  EADDRINUSE: (address) => `${address} is in use by another program`,
  EADDRNOTAVAIL: (address) => `${address} is not an address of this computer`,
  ECONNREFUSED: (address) => `${address} refused the connection`,
  ECONNRESET: (address) => `${address} broke off the connection`,
  ETIMEDOUT: (address) => `${address} did not answer in time`,
  ENOTFOUND: unknownHost,
  EAI_AGAIN: unknownHost,
  EHOSTUNREACH: unreachable,
  ENETUNREACH: unreachable,
};

const LONGEST_PATH = 400;

export function isSystemError(error: unknown): error is SystemError {
  return error instanceof Error && 'syscall' in error && 'code' in error && typeof error.code === 'string';
}

export const isFileError = (error: unknown): error is SystemError =>
  isSystemError(error) && !(error.code in OF_ADDRESSES) && error.address === undefined;

/** The system's refusal in plain words that name the path or address. Like Node's own, they end with no full stop. */
export function describeSystemError(error: SystemError, subject = subjectOf(error)): string {
  const { code, message } = error;
  const explain = OF_FILES[code] ?? OF_ADDRESSES[code];
  if (explain) return explain(subject);
  return `${subject} cannot be used: ${/\bE\w+: ([^,]+)/.exec(message)?.[1] ?? `the system reports ${code}`}`;
}

function subjectOf({ code, path, dest, address, port, hostname }: SystemError): string {
  // Of a move, only the absence is about where it starts.
  const file = code === 'ENOENT' ? path : (dest ?? path);
  if (file !== undefined) return shortened(file);
  const place = hostname ?? (address && port ? `${address}:${port}` : address);
  return place ?? (code in OF_ADDRESSES ? 'The server' : 'The file');
}

function shortened(path: string): string {
  if (path === '') return 'An empty path';
  return path.length > LONGEST_PATH ? `${path.slice(0, LONGEST_PATH / 2)}…${path.slice(-LONGEST_PATH / 2)}` : path;
}
