import { isJsonObject } from '../../json';
import { createCodeDriver } from '../code/driver';
import type { CodePort, Format } from '../format';
import { pythonWriter } from './author';
import { bundle } from './bundle';
import type { PythonPackage } from './definition';
import { FORMAT_ID, ignores, MANIFEST } from './layout';
import { ENTRY_POINT_GROUP, pin } from './manifest';
import type { PythonPort } from './port';
import { template } from './template';
import { validate } from './validate';

export function createPythonFormat(port: PythonPort): Format<PythonPackage> {
  const code: CodePort<PythonPackage> = {
    async start({ definition, snapshot, files, unconfined }, input, signal) {
      const process = await port.start(bundle(snapshot), { signal, files, unconfined });
      process.send({
        type: 'start',
        legacy: definition.legacy,
        task: isJsonObject(input) ? (input.task ?? null) : null,
      });
      return process;
    },
  };
  return {
    id: FORMAT_ID,
    label: 'Python package',
    layout: { kind: 'folder', marker: MANIFEST, ignores },
    recognizes: (text) => text.includes(ENTRY_POINT_GROUP),
    validate: (source, options) => validate(port, source, options),
    code,
    needsSandbox: true,
    ...createCodeDriver(code),
    test: async ({ snapshot }, options) => port.test(bundle(snapshot), options),
    pin,
    template,
    writer: pythonWriter,
  };
}
