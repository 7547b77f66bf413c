/** What a call may change in the working folder, as its tool tells beforehand. All paths are real ones. */
export type Touches =
  /** These paths, and the folders that it has to make above them. */
  | { kind: 'write'; paths: string[] }
  /** The same for one path. With `text`, which is exactly what it adds, the file need not be read again. */
  | { kind: 'append'; paths: [string]; text?: string }
  | { kind: 'move'; from: string; to: string }
  /** Anything in `folder` but what is `hidden` from it. */
  | { kind: 'command'; folder: string; hidden: string[] };
