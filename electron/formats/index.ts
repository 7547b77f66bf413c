import { Failure } from '#shared/failure';
import { colossusFormat } from '#shared/formats/colossus/index';
import type { Format } from '#shared/formats/format';
import { createOafFormat } from '#shared/formats/oaf/index';
import { processFormat } from '#shared/formats/process/index';
import { createPythonFormat } from '#shared/formats/python/index';
import type { PythonPort } from '#shared/formats/python/port';
import type { Foundation } from '../foundation';

export interface Formats {
  all: readonly Format[];
  get(id: string): Format;
}

/** The registry: the one place outside their folders that names the formats. */
export function createFormats({ python, env }: Pick<Foundation, 'env'> & { python: PythonPort }): Formats {
  return registryOf([createPythonFormat(python), createOafFormat({ env }), colossusFormat, processFormat]);
}

export function registryOf(all: Format[]): Formats {
  return {
    all,
    get(id) {
      const format = all.find((candidate) => candidate.id === id);
      if (format) return format;
      const known = all.map((candidate) => candidate.id).join(', ');
      throw new Failure('unknown_format', `There is no format "${id}". The formats are ${known}.`);
    },
  };
}
