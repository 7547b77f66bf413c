import type { Format } from '../format';
import { bundle } from './bundle';
import { adaptInput, describe, type PythonPackage } from './definition';
import { drive } from './driver';
import { FORMAT_ID, ignores, MANIFEST } from './layout';
import { ENTRY_POINT_GROUP, pin } from './manifest';
import type { PythonPort } from './port';
import { template } from './template';
import { validate } from './validate';

export function createPythonFormat(port: PythonPort): Format<PythonPackage> {
  return {
    id: FORMAT_ID,
    label: 'Python',
    layout: { kind: 'folder', marker: MANIFEST, ignores },
    recognizes: (text) => text.includes(ENTRY_POINT_GROUP),
    validate: (source, options) => validate(port, source, options?.historical ?? false),
    describe,
    adaptInput,
    drive: (context, program, input) => drive(port, context, program, input),
    test: async ({ snapshot }, options) => port.test(bundle(snapshot), options),
    pin,
    template,
  };
}
