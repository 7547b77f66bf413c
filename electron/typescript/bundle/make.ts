import type { Plugin } from 'esbuild';
import type { ProgramSource } from '#shared/formats/format';
import { PROGRAM_MODULE } from '#shared/formats/typescript/built';
import { PROGRAM_LIBRARY, TEST_LIBRARY } from '#shared/formats/typescript/exports';
import { resolveImport } from '#shared/formats/typescript/modules';
import type { Bundle } from '#shared/formats/typescript/port';
import { loadEsbuild, OPTIONS } from './esbuild';

export async function makeBundle(source: ProgramSource, file: string): Promise<Bundle> {
  const plugin: Plugin = {
    name: 'repertoire',
    setup(build) {
      build.onResolve({ filter: /^/ }, ({ path, importer, kind }) => {
        if (kind === 'entry-point') return { path: file, namespace: 'source' };
        if (path === PROGRAM_LIBRARY || path === TEST_LIBRARY) return { external: true };
        const key = resolveImport(source, importer, path);
        if (key === source.entry && file !== key) return { path: PROGRAM_MODULE, external: true };
        return key ? { path: key, namespace: 'source' } : { errors: [{ text: `There is no ${path}.` }] };
      });
      build.onLoad({ filter: /^/ }, ({ path }) => ({ contents: source.files.get(path), loader: 'default' }));
    },
  };
  const { outputFiles } = await loadEsbuild().build({ ...OPTIONS, entryPoints: ['entry'], plugins: [plugin] });
  const [map = '', code = ''] = outputFiles.map(({ text }) => text);
  return { code, map: map.replaceAll('"source:', '"') };
}
