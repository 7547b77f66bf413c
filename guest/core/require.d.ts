/** The build makes each file that is required a script of its own, which is parsed only when it is first asked for. */
declare function require<Exports>(relativePath: string): Exports;
