import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Failure as HostFailure } from '#shared/failure';
import { createProcessDefinitionV1 as createDefinition } from '#shared/formats/process/create';
import { installationAt } from '../base/installation';
import type * as Api from './api';
import { openHost } from './host';
import { createCompiler } from './oaf';
import { createValidator } from './validate';

const { resources } = installationAt(dirname(dirname(fileURLToPath(import.meta.url))));

export const Failure: typeof Api.Failure = HostFailure;
export const validate: typeof Api.validate = createValidator(resources);
export const compileOaf: typeof Api.compileOaf = createCompiler(resources);
export const createProcessDefinitionV1: typeof Api.createProcessDefinitionV1 = createDefinition;
export const createHost: typeof Api.createHost = (options = {}) => openHost(resources, options);
