import type { Obstacle } from '#shared/contract/catalog';
import { Failure } from '#shared/failure';
import { LIMITS } from '#shared/limits';
import { type Access, accessBeyond, accessInWords } from '#shared/needs';

const AUTHORIZE = 'Review it, then authorize it.';

export const obstacles = {
  missingCheckout: (folder: string): Obstacle => ({
    code: 'missing_source',
    message: `Its checkout is missing from ${folder}.`,
    remedy: 'Relocate the source to where its folder is now, or unbind it.',
  }),
  missingRepository: (folder: string): Obstacle => ({
    code: 'missing_source',
    message: `Its repository is missing from ${folder}.`,
    remedy: 'Put the folder back, or publish the program again.',
  }),
  invalid: (error: string): Obstacle => ({
    code: 'invalid',
    message: `It is not valid: ${error}`,
    remedy: 'Fix the program, then refresh.',
  }),
  noPython: (error: string): Obstacle => ({
    code: 'no_python',
    message: 'Reading and running it takes Python.',
    remedy: error,
  }),
  revoked: {
    code: 'revoked',
    message: 'Its authorization was revoked.',
    remedy: AUTHORIZE,
  } satisfies Obstacle,
  unauthorized: {
    code: 'unauthorized',
    message: 'It is not authorized.',
    remedy: AUTHORIZE,
  } satisfies Obstacle,
  widened: (added: Access): Obstacle => ({
    code: 'widened',
    message: `Its ${added.abilities.length > 0 ? 'abilities have' : 'reach has'} widened since it was authorized: it now asks for ${accessInWords(added)}.`,
    remedy: AUTHORIZE,
  }),
  ambiguous: (name: string, paths: string[]): Obstacle => ({
    code: 'ambiguous',
    message: `The name ${name} is ambiguous between ${paths.slice(0, 3).join(' and ')}${paths.length > 3 ? ' and more' : ''}.`,
    remedy: 'Rename or revoke all but one.',
  }),
  missingDependency: (reference: string, cause?: Obstacle): Obstacle => ({
    code: 'missing_dependency',
    message: `It calls ${reference}, which is ${cause ? 'not usable' : 'not in the catalog'}.`,
    remedy: cause ? `Make ${reference} usable first.` : `Publish ${reference}, or bind the checkout that holds it.`,
  }),
  cycleOrTooDeep: {
    code: 'missing_dependency',
    message: `Its calls form a cycle, or nest past the depth limit of ${LIMITS.childDepth} programs.`,
    remedy: 'Remove one of the calls.',
  } satisfies Obstacle,
};

/** What is asked for beyond `granted`, as an obstacle. */
export function widening(asked: Access, granted: Access | null | undefined): Obstacle | undefined {
  const added = accessBeyond(asked, granted);
  return added && obstacles.widened(added);
}

export function refusal(name: string, obstacle: Obstacle): Failure {
  const { code, message, remedy } = obstacle;
  return new Failure(code, `${name} cannot be used. ${message} ${remedy}`, { data: obstacle });
}
