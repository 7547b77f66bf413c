// Holds the source in the working folder to layers.mjs. Biome cannot: it matches the text of an import, and
// `../store` is a different folder from each depth.
import { readdirSync, readFileSync } from 'node:fs';
import { sep } from 'node:path';
import { HTTP_CLIENTS, MIGRATIONS, ORDERS, OWN_FILES, PORTABLE, TABLES } from './layers.mjs';
import { moduleOf, readSource } from './read-source.mjs';

const FILES = ['electron', 'renderer']
  .flatMap((root) => readdirSync(root, { recursive: true }).map((path) => `${root}/${path.replaceAll(sep, '/')}`))
  .filter((file) => /\.tsx?$/.test(file) && !/\.test\.tsx?$|\/tests\//.test(file))
  .sort();
const MODULES = new Set(FILES.map(moduleOf));

const besideTheClient = (name) => `${name} would ignore the user's proxy and certificates. Use Foundation.http.`;

const isIn = (path, ...places) => places.some((place) => `${path}/`.startsWith(`${place}/`));

/** The part of an ordered folder that a module belongs to. Its `rank` is -1 when the order leaves it out. */
function partOf(folder, module) {
  const ranks = ORDERS[folder].map((rank) => (rank.names ? rank : { names: [rank] }));
  const rankOf = (name) => ranks.findIndex(({ names }) => names.map(moduleOf).includes(name));
  const [name = 'index'] = module.split('/').slice(folder.split('/').length);
  const isOwnFile = MODULES.has(`${folder}/${name}`) && rankOf(OWN_FILES) !== -1;
  const rank = rankOf(isOwnFile ? OWN_FILES : name);
  return { path: `${folder}/${name}`, rank, mutual: isOwnFile || ranks[rank]?.mutual };
}

function* placeProblems(module) {
  for (const folder of Object.keys(ORDERS).filter((ordered) => isIn(module, ordered))) {
    const { path, rank } = partOf(folder, module);
    if (rank === -1) yield `${path} has no place in the order of ${folder}.`;
  }
}

function* importProblems(module, { target, typeOnly, dynamic }) {
  if (target === undefined) return yield 'This import cannot be checked. Name the module in a plain string.';
  const owners = HTTP_CLIENTS.find(({ names }) => names.test(target))?.owners;
  if (owners && !typeOnly && !isIn(module, ...owners)) return yield besideTheClient(target);
  const group = PORTABLE.find(({ files }) => isIn(module, ...files));
  if (group) {
    if (dynamic) return yield 'Portable code may not have a dynamic import.';
    if (isIn(target, ...group.types) && !typeOnly) return yield `Portable code may take only types from ${target}.`;
    if (!isIn(target, ...group.files, ...group.imports, ...group.types))
      return yield `Portable code may not import ${target}.`;
  }
  for (const folder of Object.keys(ORDERS).filter((ordered) => isIn(module, ordered) && isIn(target, ordered))) {
    const [from, to] = [partOf(folder, module), partOf(folder, target)];
    if (from.path === to.path || from.rank === -1) continue;
    if (to.rank > from.rank) yield `${from.path} may not import ${to.path}, which is above it.`;
    if (to.rank === from.rank && !from.mutual) yield `${from.path} and ${to.path} may not import each other.`;
  }
}

function* tableProblems(module, { name }) {
  const owner = TABLES.find(({ names }) => names.test(name))?.owner;
  if (owner && !isIn(module, owner, MIGRATIONS)) yield `SQL on the table ${name} belongs in ${owner}.`;
}

function* problemsOf(file) {
  const [module, text] = [moduleOf(file), readFileSync(file, 'utf8')];
  const { imports, tables, fetches } = readSource(file, text);
  const at = (offset, messages) =>
    [...messages].map((message) => `${file}:${text.slice(0, offset).split('\n').length}: ${message}`);
  yield* at(0, placeProblems(module));
  for (const found of imports) yield* at(found.offset, importProblems(module, found));
  if (isIn(module, 'electron')) for (const offset of fetches) yield* at(offset, [besideTheClient('fetch')]);
  for (const found of tables) yield* at(found.offset, tableProblems(module, found));
}

const problems = FILES.flatMap((file) => [...problemsOf(file)]);
if (problems.length > 0) {
  console.error(`${problems.join('\n')}\n\nThe rules are in scripts/lint/layers.mjs.`);
  process.exitCode = 1;
}
