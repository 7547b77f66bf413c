// A built source holds the program's bundle beside the files that it was made from.
import { decodeText, encodeText } from '../../text';
import type { BuildOptions, ProgramSource } from '../format';
import { BUILT_FOLDER, withoutBuilt } from '../source-paths';
import type { Bundle, TypeScriptPort } from './port';

const CODE = `${BUILT_FOLDER}program.js`;
const MAP = `${CODE}.map`;

/** What the bundle of a test imports in place of the program's file. */
export const PROGRAM_MODULE = 'repertoire:program';

/** In a bundle's map, a file of a package is named `node_modules/NAME@VERSION/PATH`. An author's file has its key. */
export const PACKAGE_FILES = 'node_modules/';

type Bundler = Pick<TypeScriptPort, 'bundle'>;

export async function build(port: Bundler, source: ProgramSource, options: BuildOptions): Promise<ProgramSource> {
  const authored = withoutBuilt(source);
  const { code, map } = await port.bundle(authored, source.entry, options);
  return { ...authored, files: new Map(authored.files).set(CODE, encodeText(code)).set(MAP, encodeText(map)) };
}

/** The bundle that the source holds. Only a source that was never built needs the bundler. */
export async function bundleOf(port: Bundler, source: ProgramSource, options: BuildOptions): Promise<Bundle> {
  const [code, map] = [source.files.get(CODE), source.files.get(MAP)];
  return code && map ? { code: decodeText(code), map: decodeText(map) } : port.bundle(source, source.entry, options);
}
