import { Failure } from '../../failure';
import type { Snapshot } from '../format';
import { ignores, LEGACY_ENTRY, WORKFLOW } from './layout';
import type { Bundle } from './port';

/** Python dependencies are imported side by side, so one interpreter can hold only one revision of each. */
export function bundle(root: Snapshot): Bundle {
  const programs = new Map([[root.name, root]]);
  for (const program of programs.values()) {
    if (program.format !== root.format) continue;
    for (const dependency of program.dependencies.values()) {
      checkImportable(dependency, programs.get(dependency.name), root);
      programs.set(dependency.name, dependency);
    }
  }
  const all = [...programs.values()];
  const files = all
    .filter(({ format }) => format === root.format)
    .flatMap(({ name, source }) =>
      [...source.files]
        .filter(([path]) => !ignores(path))
        .map(([path, bytes]) => [`workflows/${name}/${path}`, bytes] as const),
    );
  const children = all.filter(({ format }) => format !== root.format).map(({ name }) => name);
  return { name: root.name, files: new Map(files), children };
}

function checkImportable({ name, digest, format, source }: Snapshot, seen: Snapshot | undefined, root: Snapshot): void {
  if (seen && seen.digest !== digest) {
    const message = `${root.name} needs two revisions of ${name}. Publish the programs that use ${name} again, so that they agree.`;
    throw new Failure('dependency_conflict', message);
  }
  if (format === root.format && !source.files.has(WORKFLOW)) {
    const message = `${name} is in the ${LEGACY_ENTRY} form, which cannot be imported. Publish it again as a package.`;
    throw new Failure('legacy_dependency', message);
  }
}
