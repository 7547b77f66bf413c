import type { Ability } from '../abilities';
import type { RunFiles } from '../files';
import type { Json, JsonObject, JsonSchema } from '../json';
import type { RunContext } from '../run-context';
import type { RunOptions } from '../run-options';

/** A program's bytes. */
export interface ProgramSource {
  /** The name of its folder, or of its main file, without any directory. */
  entry: string;
  /** By POSIX path, relative to its folder or to that of its main file. A file that lies above begins with `../`. */
  files: ReadonlyMap<string, Uint8Array>;
  /** Where the main file lies, such as `src/programs`, from as far up as the program reaches. Absent when it stays put. */
  folder?: string;
}

/** A program frozen together with everything that it can call. */
export interface Snapshot {
  name: string;
  format: string;
  /** The content digest of `source`, without what was built from it. */
  digest: string;
  /** The content digest of all of `source`, once its format has built it. */
  built?: string;
  /** The commit, when these bytes are a published revision. */
  revision?: string;
  source: ProgramSource;
  /** By the reference that the program's description gives. */
  dependencies: ReadonlyMap<string, Snapshot>;
}

export type Diagnostic = {
  severity: 'error' | 'warning';
  /** A key of `ProgramSource.files`, or the path at which a missing file belongs. */
  file: string;
  line: number;
  column: number;
  code: string;
  /** What is wrong, then what to do about it. */
  message: string;
};

export interface ValidateOptions {
  /** The source is an old revision, which may use forms that are now refused. */
  historical?: boolean;
  /** It is only to be run, so it needs no tests yet: that run may become its first. */
  mayLackTests?: boolean;
  /** Nobody will read the warnings, so work that can find nothing else may be left out. */
  errorsOnly?: boolean;
}

export interface Validation<Definition> {
  diagnostics: Diagnostic[];
  /** Present exactly when there is no error. */
  definition?: Definition;
  /** The public name, when it can be told, even for a broken program. */
  name?: string;
  /** The format's own digest, where it has one. */
  digest?: string;
  /** More fields for `workflows validate --json`. */
  report?: JsonObject;
}

export type Graph = {
  nodes: { id: string; label: string; kind: string; detail?: string }[];
  edges: { from: string; to: string; label?: string }[];
};

/** The label of the edge from a node to the one that undoes it. */
export const UNDOING_EDGE = 'on cancel';

export type ModelChoice = { provider?: string; name: string };

export type Description = {
  name: string;
  version?: string;
  summary: string;
  tags: string[];
  /** Markdown. */
  readme?: string;
  /** What a run accepts. `x-multiline`, `x-placeholder` and `examples` are hints for the form. */
  inputSchema: JsonSchema;
  /** What the form asks for, where that is less than a run accepts. */
  formSchema?: JsonSchema;
  /** Its own; the catalog adds those of its dependencies. */
  abilities: Ability[];
  /** Other programs, as `NAME` or `NAME@VERSION`. */
  dependencies: string[];
  /** The connections that it names, which are all that it can use. Sorted, and absent when there are none. */
  connections?: string[];
  /** The MCP servers that it names literally. It may reach others, by names that it computes. */
  servers?: string[];
  /** The packages that building it installs, as `NAME@VERSION`. Sorted, and absent when there are none. */
  packages?: string[];
  /** Models that the program asks for by name. */
  models?: ModelChoice[];
  /** The signals that it is known to ask for. */
  signals?: { type: string; correlationKey?: string }[];
  graph?: Graph;
  hasTests: boolean;
};

/** How programs of a format lie on disk. */
export type Layout = FolderLayout | FileLayout;

export interface FolderLayout {
  kind: 'folder';
  /** The file that makes its folder a candidate. */
  marker: string;
  /** Whether a file or folder at this relative path is no part of the program. */
  ignores(path: string): boolean;
}

export interface FileLayout {
  kind: 'file';
  /** Whether a file of this name is a candidate. */
  matches(fileName: string): boolean;
  /** The names of the files beside the main one that belong to the program, where they exist. */
  companionsOf(entry: string): string[];
  /** Whether a file of this name is a companion of every program in its folder. */
  isShared?(fileName: string): boolean;
  /** Present when the program also holds what it imports. */
  imports?: ImportRules;
}

export interface ImportRules {
  /** Whether a file at this path is of a kind that a program can hold. */
  accepts(path: string): boolean;
  /** Whether it is a lock file, which a tool writes and nobody reads line by line. */
  isLock(path: string): boolean;
  /** Takes every file that the program needs, beginning with its main file and companions. */
  follow(entry: string, finder: FileFinder): Promise<void>;
}

export type Position = Pick<Diagnostic, 'file' | 'line' | 'column'>;

/** `text` is empty for a file that is no text. */
export type TakenFile = { key: string; text: string };

/** The files around a program. Paths are relative to the folder of its main file. */
export interface FileFinder {
  /** The way to each folder from its own to the top of its source: ``, `../`, `../../` and so on. */
  upwards: string[];
  /** Makes the first of these that exists a file of the program. A refusal is reported at `importedAt`. */
  take(paths: string[], importedAt?: () => Position): Promise<TakenFile | undefined>;
}

export interface Program<Definition> extends RunOptions {
  definition: Definition;
  snapshot: Snapshot;
  /** Those that its run holds. Absent in a run from before `http_request`, whose replay must not find that tool. */
  connections?: string[];
  /** For a code port. Absent where the driver runs apart from the bytes, as in Temporal's sandbox. */
  files?: RunFiles;
}

/** A program of any language, running confined, which exchanges JSON messages with its driver. */
export interface CodeProcess {
  send(message: Json): void;
  /** Once the process has ended or broken the protocol, always rejects with the `Failure` that says so. */
  receive(): Promise<Json>;
  /** Tells the program that its run is cancelled, and ends the process if it does not stop by itself. */
  cancel(): void;
  /** Ends the process, and resolves with the last of what it printed. */
  close(): Promise<string>;
}

/** All that either engine needs to know about a language. */
export interface CodePort<Definition = unknown> {
  /** Calls the program's entry point with `input`. Aborting ends the process. */
  start(program: Program<Definition>, input: Json, signal: AbortSignal): Promise<CodeProcess>;
}

export type TestReport = {
  passed: boolean;
  /** False when the tests passed without running any of the program, and so say nothing about it. */
  ranProgram: boolean;
  output: string;
  sandboxed: boolean;
};

export interface TestOptions {
  onOutput(text: string): void;
  signal?: AbortSignal;
}

export interface BuildOptions extends Partial<TestOptions> {
  /** Where Repertoire chooses the versions of packages, it chooses anew. */
  upgrade?: boolean;
}

/** The part of a format that a run needs. It reads no source, so it also runs in Temporal's sandbox. */
export interface Driver<Definition = unknown> {
  describe(definition: Definition): Description;
  /** Fits input that was made for any program to this one; it is then checked against `inputSchema`. */
  adaptInput?(input: Json, definition: Definition): Json;
  drive(context: RunContext, program: Program<Definition>, input: Json): Promise<Json>;
}

/** A model's draft. Its files are text by path, laid over those of the revision that it changes. Null removes one. */
export type Written = { name: string; files: Record<string, string | null> };

/** What the author agent needs to know of a language. Like a driver, it does no I/O. */
export interface Writer {
  /** The id of its format. */
  readonly format: string;
  /** As in "a Python package". */
  readonly product: string;
  /** The model's guide: the shape of a reply, the rules and the library. */
  instructions(): string;
  /** Throws `invalid_output` when the reply makes no draft. `current` holds the text files of a program being revised. */
  read(reply: string, current?: Record<string, string>): Written;
}

/** All that the product knows about a format. `Definition` is the parsed program, as plain JSON data. */
export interface Format<Definition = unknown> extends Driver<Definition> {
  readonly id: string;
  readonly label: string;
  readonly layout: Layout;
  /** Present when its programs are code. */
  readonly code?: CodePort<Definition>;
  /** Present when the author agent can write its programs. */
  readonly writer?: Writer;
  /** Its programs run as processes, in the system's sandbox. */
  readonly needsSandbox?: boolean;
  /** Whether discovery should list a candidate, given its marker or main file. A broken program still counts. */
  recognizes(text: string): boolean;
  /** Never runs the program. */
  validate(source: ProgramSource, options?: ValidateOptions): Promise<Validation<Definition>>;
  /** Runs the author's tests, with no effect outside them. */
  test(program: Program<Definition>, options: TestOptions): Promise<TestReport>;
  /** Adds, under `BUILT_FOLDER`, what is made from the source and runs in its place. It may install packages. */
  build?(source: ProgramSource, options: BuildOptions): Promise<ProgramSource>;
  /** Installs what this machine lacks to run what was built. Its code port would too, but with nobody watching. */
  install?(program: Program<Definition>, options: BuildOptions): Promise<void>;
  /** Writes dependency revisions into the source, for a format that has a place for them. */
  pin?(source: ProgramSource, revisions: ReadonlyMap<string, string>): ProgramSource;
  /** A small program that passes its own tests. Throws a `Failure` for a name that the format refuses. */
  template(name: string): ProgramSource;
}

export const hasErrors = (diagnostics: Diagnostic[]): boolean => diagnostics.some((d) => d.severity === 'error');
