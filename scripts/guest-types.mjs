// The declarations of `repertoire/program` and `repertoire/test`, each as one file that imports nothing. They are the
// source's own, with its generics and comments, so every export in guest/library and guest/testing states its type.
import { existsSync, readFileSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { parse } from '@babel/parser';
import { traverseFast } from '@babel/types';
import { isolatedDeclarationSync } from 'rolldown/experimental';

const ENTRIES = { program: 'guest/library/index.ts', test: 'guest/testing/index.ts' };

export async function writeGuestTypes() {
  await mkdir('out/types', { recursive: true });
  const modules = [];
  for (const [name, entry] of Object.entries(ENTRIES)) {
    const { declarations, values } = declarationsOf(resolve(entry));
    await writeFile(`out/types/${name}.d.ts`, `// Generated from ${entry}.\n\n${declarations}\n`);
    await writeFile(`out/types/${name}.js`, refusal(name, values));
    const body = declarations.replace(/^declare /gm, '').replace(/^(?=.)/gm, '  ');
    modules.push(`declare module 'repertoire/${name}' {\n${body}\n}\n`);
  }
  // For a project that has not installed us.
  const header = '// Written by `repertoire workflows types`. Run that again after you update Repertoire.\n';
  await writeFile('out/types/repertoire.d.ts', [header, ...modules].join('\n'));
}

/** What Node gets in its place. Without the exports, Node would stop at a missing name before it came to our words. */
function refusal(name, values) {
  const message =
    `repertoire/${name} works only inside Repertoire. Run a program with \`repertoire run NAME.program.ts\`, ` +
    'and its tests with `repertoire workflows test NAME.program.ts`.';
  return `export let ${values.join(', ')};\nthrow new Error(${JSON.stringify(message)});\n`;
}

function fileOf(specifier, importer) {
  const path = specifier.startsWith('#') ? resolve(specifier.slice(1)) : resolve(dirname(importer), specifier);
  return existsSync(`${path}.ts`) ? `${path}.ts` : resolve(path, 'index.ts');
}

/** A file's top-level names: the statements that declare each, or where it comes from. */
function readModule(file) {
  const { code, errors } = isolatedDeclarationSync(file, readFileSync(file, 'utf8'));
  if (errors.length > 0) throw new Error(`${file}: ${errors[0].message}\n${errors[0].codeframe ?? ''}`);
  const { program } = parse(code, { sourceType: 'module', plugins: [['typescript', { dts: true }]] });
  const names = new Map();
  for (const statement of program.body) {
    for (const { local, imported = local, exported = local } of statement.source ? statement.specifiers : []) {
      names.set(exported.name, { from: fileOf(statement.source.value, file), name: imported.name });
    }
    const node = statement.declaration ?? statement;
    const name = (node.declarations?.[0] ?? node).id?.name;
    if (!name) continue;
    const comment = statement.leadingComments?.at(-1);
    const text = `${comment ? `/*${comment.value}*/\n` : ''}${code.slice(node.start, node.end)}`;
    names.set(name, { statements: [...(names.get(name)?.statements ?? []), { node, text }] });
  }
  return names;
}

function declarationsOf(entry) {
  const modules = new Map();
  const namesOf = (file) => modules.get(file) ?? modules.set(file, readModule(file)).get(file);
  const taken = new Map();

  function take(file, name) {
    const found = namesOf(file).get(name);
    if (!found || taken.get(name) === found) return;
    if (found.from) return take(found.from, found.name);
    if (taken.has(name)) throw new Error(`The types of ${entry} need two things named ${name}. Rename one.`);
    taken.set(name, found);
    for (const { node } of found.statements) {
      traverseFast(node, ({ typeName, exprName, expression }) =>
        take(file, (typeName ?? exprName ?? expression)?.name),
      );
    }
  }

  const exported = [...namesOf(entry).keys()];
  for (const name of exported) take(entry, name);
  const texts = [...taken.values()].flatMap(({ statements }) => statements.map(({ text }) => text));
  const isType = (name) => /^TS(Interface|TypeAlias)/.test(taken.get(name).statements[0].node.type);
  const listed = exported.map((name) => (isType(name) ? `type ${name}` : name));
  return {
    declarations: [...texts, `export { ${listed.join(', ')} };`].join('\n\n').replaceAll('\t', '  '),
    values: exported.filter((name) => !isType(name)),
  };
}
