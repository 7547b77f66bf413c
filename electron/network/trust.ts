import { X509Certificate } from 'node:crypto';
import { readFileSync } from 'node:fs';
import tls from 'node:tls';
import { causeOf } from '#shared/failure';
import { isSystemError } from '#shared/system-error';

/** Node reads the first only as it starts, which the desktop app forbids, and ignores the second. */
const FILE_VARIABLES = ['NODE_EXTRA_CA_CERTS', 'SSL_CERT_FILE'];

const PEM = /-----BEGIN ([A-Z0-9 ]*CERTIFICATE)-----[^-]+-----END \1-----/g;

/** Node has this from 22.15 on, and so has the desktop app. */
const { getCACertificates } = tls as { getCACertificates?(store: 'default' | 'system'): string[] };

/** The authorities whose certificates are believed, besides those that Node comes with. */
export interface Trust {
  /** Undefined where the runtime cannot read the system's store. */
  system?: string[];
  files: { variable: string; path: string; certificates: string[] }[];
  /** Why a file was left out. That stops only the requests that needed it. */
  problems: string[];
}

/** A file holds any number as PEM, or one as DER, which is how Windows exports it. */
function certificatesIn(bytes: Buffer): string[] {
  return (String(bytes).match(PEM) ?? [bytes]).map((each) => String(new X509Certificate(each)));
}

export function readTrust(env: NodeJS.ProcessEnv): Trust {
  const trust: Trust = { system: getCACertificates?.('system'), files: [], problems: [] };
  for (const variable of FILE_VARIABLES) {
    const path = env[variable];
    if (!path) continue;
    try {
      trust.files.push({ variable, path, certificates: certificatesIn(readFileSync(path)) });
    } catch (error) {
      const cause = isSystemError(error) ? causeOf(error) : 'it is not a file of certificates';
      trust.problems.push(`${variable} names ${path}, but ${cause}`);
    }
  }
  return trust;
}

export function secureContextOf({ system = [], files }: Trust): tls.SecureContext {
  const added = [...system, ...files.flatMap(({ certificates }) => certificates)];
  const usual = getCACertificates?.('default') ?? tls.rootCertificates;
  return tls.createSecureContext(added.length > 0 ? { ca: [...new Set([...usual, ...added])] } : {});
}

/** What to do about a certificate that no known authority has signed. */
export function trustRemedy({ system, problems }: Trust): string {
  if (problems.length > 0) return problems.join('. ');
  const where = system ? "add its certificate to the system's store, or name" : 'name';
  return `If your company has its own certificate authority, ${where} its PEM file in NODE_EXTRA_CA_CERTS`;
}
